#include "render/flame/palette.h"

#include "base/number.h"

/// The two ends of a range of shades.
struct hue {
    uint32_t low, high;
};

static const struct hue plain_hues[] = {
    [PALETTE_RED] = {0xe05a5a, 0xff8c8c},    [PALETTE_GREEN] = {0x46c846, 0x78f078},
    [PALETTE_BLUE] = {0x7878dc, 0xa5a5ff},   [PALETTE_AQUA] = {0x46b9b9, 0x73e1e1},
    [PALETTE_YELLOW] = {0xbebe37, 0xe6e64b}, [PALETTE_PURPLE] = {0xcd69cd, 0xff96ff},
    [PALETTE_ORANGE] = {0xdc7800, 0xffa01e},
};

/// async-profiler's, but for the last three, which it does not tell from others.
static const struct hue type_hues[FRAME_TYPES] = {
    [FRAME_INTERPRETED] = {0xb2e1b2, 0xc6f5c6}, [FRAME_JIT] = {0x50e150, 0x6eff6e},
    [FRAME_INLINED] = {0x50cccc, 0x6eeaea},     [FRAME_NATIVE] = {0xe15a5a, 0xff8282},
    [FRAME_CPP] = {0xc8c83c, 0xe6e646},         [FRAME_KERNEL] = {0xe17d00, 0xff9b00},
    [FRAME_C1] = {0xcce880, 0xe0fc94},          [FRAME_WAKER] = {0x82a0f0, 0xa0beff},
    [FRAME_LEADING] = {0xb4bccd, 0xc8d0e1},     [FRAME_CLASS] = {0xc88ce6, 0xe1aaff},
};

const char *frame_type_title(enum frame_type type)
{
    static const char *const titles[FRAME_TYPES] = {
        [FRAME_JIT] = "JIT-compiled",      [FRAME_INLINED] = "inlined",
        [FRAME_KERNEL] = "kernel",         [FRAME_INTERPRETED] = "interpreted",
        [FRAME_C1] = "C1-compiled",        [FRAME_WAKER] = "waker",
        [FRAME_NATIVE] = "native",         [FRAME_CPP] = "C++ or Rust",
        [FRAME_LEADING] = "thread or CPU", [FRAME_CLASS] = "class",
    };
    return titles[type];
}

/// A number from 0 to 255 for each channel.
struct shade {
    uint32_t parts[3];
};

static struct shade shade_of(struct span name, bool by_prefix)
{
    if (!by_prefix) {
        uint64_t hash = hash_bytes(name);
        return (struct shade){{hash & 0xff, hash >> 8 & 0xff, hash >> 16 & 0xff}};
    }
    // Each character counts half as much as the one before.
    uint32_t level = 0;
    for (size_t i = 0; i < MIN(name.size, 4); i++)
        level += ((unsigned char)name.data[i] * 37U & 0xff) >> (i + 1);
    return (struct shade){{level, level, level}};
}

uint32_t name_shade(struct span name, bool by_prefix)
{
    struct shade shade = shade_of(name, by_prefix);
    return shade.parts[0] << 16 | shade.parts[1] << 8 | shade.parts[2];
}

static uint32_t mix(struct hue hue, struct shade shade)
{
    uint32_t color = 0;
    for (int channel = 0, shift = 16; channel < 3; channel++, shift -= 8) {
        uint32_t low = hue.low >> shift & 0xff, high = hue.high >> shift & 0xff;
        color |= (low * (255 - shade.parts[channel]) + high * shade.parts[channel]) / 255 << shift;
    }
    return color;
}

static enum palette language_hue(enum palette palette, struct span name, enum frame_type type)
{
    if (type == FRAME_KERNEL)
        return PALETTE_ORANGE;
    if (type == FRAME_INLINED)
        return PALETTE_AQUA;
    // perf's maps spell a Java method "Ljava/util/Map:::get".
    bool is_mapped_java = span_starts_with(name, SPAN("L")) && span_find(name, '/');
    if (type == FRAME_JIT || type == FRAME_C1 || type == FRAME_INTERPRETED || is_mapped_java ||
        (palette == PALETTE_JS && span_search(name, SPAN(".js"))))
        return PALETTE_GREEN;
    if (type == FRAME_CPP)
        return PALETTE_YELLOW;
    return palette == PALETTE_JS && span_find(name, ':') ? PALETTE_AQUA : PALETTE_RED;
}

uint32_t frame_color(struct coloring coloring, struct span name, enum frame_type type)
{
    if (span_is(name, "-") || span_is(name, "--"))
        return 0xb4b4b4;
    struct shade shade = shade_of(name, coloring.by_prefix),
                 even = {{shade.parts[0], shade.parts[0], shade.parts[0]}};
    switch (coloring.palette) {
    case PALETTE_AUTO:
    case PALETTE_HOT:
        return mix((struct hue){0xe65a14, 0xffdc37}, shade);
    case PALETTE_MEM:
        return mix((struct hue){0x00be00, 0x00f0b4}, shade);
    case PALETTE_IO:
        return mix((struct hue){0x6e6ed2, 0xa0a0f5},
                   (struct shade){{shade.parts[0], shade.parts[0], shade.parts[1]}});
    case PALETTE_TYPES:
        return mix(type_hues[type], even);
    case PALETTE_JAVA:
    case PALETTE_JS:
        return mix(plain_hues[language_hue(coloring.palette, name, type)], even);
    default:
        return mix(plain_hues[coloring.palette], even);
    }
}

uint32_t frame_type_color(enum frame_type type)
{
    return mix(type_hues[type], (struct shade){{128, 128, 128}});
}

uint32_t change_color(int64_t before, int64_t after)
{
    enum { UNCHANGED = 0xe4e4e4, FAINTEST = 30 };
    if (before == after)
        return UNCHANGED;
    if (!before || !after)
        return after ? 0xffa81e : 0x3cc8c8;
    uint32_t level = FAINTEST + (uint32_t)scale_rounded(MAX(before, after) - MIN(before, after),
                                                        255 - FAINTEST, MAX(before, after));
    return mix((struct hue){UNCHANGED, after > before ? 0xff5a48 : 0x5a96ff},
               (struct shade){{level, level, level}});
}
