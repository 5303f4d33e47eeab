// Text from a profile that stays text in Markdown, also on a site that links to users and issues.
#pragma once

#include "io/output.h"

/// As code, in which blanks keep their width.
void markdown_code(struct output *output, struct span text);
/// As prose. Only a word that a site would act on becomes code.
void markdown_text(struct output *output, struct span text);
