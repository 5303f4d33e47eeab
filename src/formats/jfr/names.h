// Java's names as quern shows them. Each function appends to `text`.
#pragma once

#include "base/array.h"

MUST_USE quern_error *jfr_method_name(byte_array *text, struct span class_name, struct span method);
/// Of a class or an array, as in Java source.
MUST_USE quern_error *jfr_type_name(byte_array *text, struct span class_name);
/// A guess, since JFR has no file names.
MUST_USE quern_error *jfr_source_path(byte_array *text, struct span class_name);
