#include "formats/foreign.h"

#include "base/utf8.h"

struct foreign_kind {
    size_t offset;
    const char *magic;
    size_t magic_size;
    const char *title, *way_on;
};

#define MAGIC(bytes) bytes, sizeof(bytes) - 1
#define NAME_THE_SOURCE "name the profile that it was drawn from"

enum { TAR_MAGIC_AT = 257, DETECTION_SIZE = 512 };

static const struct foreign_kind kinds[] = {
    {0, MAGIC("\3757zXZ\0"), "compressed with xz", "pipe it in from 'xz -dc'"},
    {4, MAGIC("1AY&SY"), "compressed with bzip2", "pipe it in from 'bzip2 -dc'"},
    {0, MAGIC("\x04\x22\x4d\x18"), "compressed with lz4", "pipe it in from 'lz4 -dc'"},
    {0, MAGIC("PK\3\4"), "a zip archive", "unpack it, and name the profiles in it"},
    {0, MAGIC("7z\xbc\xaf\x27\x1c"), "a 7z archive", "unpack it, and name the profiles in it"},
    {TAR_MAGIC_AT, MAGIC("ustar"), "a tar archive", "unpack it, and name the profiles in it"},
    {0, MAGIC("\177ELF"), "a program or an object file",
     "run the program under a profiler, and name the file that the profiler writes"},
    {0, MAGIC("\4\10{"), "a Marshal dump of Ruby",
     "convert stackprof's with 'stackprof --json FILE'"},
    {0, MAGIC("SIMPLEPERF"), "a report of Android's simpleperf",
     "give its recording to report_sample.py, and pipe that in"},
    {0, MAGIC("go 1."), "a Go execution trace", "convert it with 'go tool trace -pprof=TYPE FILE'"},
    {0, MAGIC("<?xml"), "XML or an SVG picture", NAME_THE_SOURCE},
    {0, MAGIC("<svg"), "an SVG picture", NAME_THE_SOURCE},
    {0, MAGIC("<!DOCTYPE html"), "a web page", NAME_THE_SOURCE},
    {0, MAGIC("<!doctype html"), "a web page", NAME_THE_SOURCE},
    {0, MAGIC("<html"), "a web page", NAME_THE_SOURCE},
};

const struct foreign_kind *foreign_detect(struct input *input)
{
    struct span start = input_peek(input, DETECTION_SIZE);
    span_take(&start, SPAN(BYTE_ORDER_MARK));
    for (const struct foreign_kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++)
        if (start.size > kind->offset &&
            span_starts_with(span_from(start, kind->offset),
                             (struct span){kind->magic, kind->magic_size}))
            return kind;
    return NULL;
}

quern_error *error_foreign(const struct foreign_kind *kind)
{
    return error_new("the format is unknown: this is %s; %s", kind->title, kind->way_on);
}
