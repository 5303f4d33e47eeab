// The bytes at some addresses of an ELF object, and a small object that holds only such bytes.
#pragma once

#include "symbols/binary.h"

/// At most `size` bytes. Empty if the binary has no code at `address`, or is for another processor
/// than x86-64 and AArch64.
struct span machine_code_at(const struct binary *binary, uint64_t address, uint64_t size);

struct code_piece {
    uint64_t address;
    struct span bytes;
};

/// ELF numbers its sections with 16 bits.
enum { MOST_CODE_PIECES = 1 << 14 };

/// Fills an empty `image` with an ELF file for the processor of `binary`. It has no symbols, and
/// a section for each piece, whose name is the piece's index in hexadecimal. Pieces may overlap.
MUST_USE quern_error *machine_code_image(const struct binary *binary,
                                         const struct code_piece *pieces, size_t count,
                                         byte_array *image);
