#include "analysis/compare/matching.h"

#include "base/number.h"
#include "symbols/name_suffixes.h"

enum { WHOLE = 99 };

/// How many of the last parts of the file's and the object's path count.
static const struct looseness {
    int file_parts, object_parts;
} steps[] = {{WHOLE, WHOLE}, {4, 1}, {3, 1}, {2, 1}, {1, 3}, {1, 2},
             {1, 1},         {2, 0}, {1, 0}, {0, 1}, {0, 0}};

static struct span last_parts(struct span path, int parts)
{
    struct span head = parts == WHOLE ? SPAN("") : path;
    for (; parts && head.size; parts--)
        head.size -= MIN(span_base_name(head).size + 1, head.size);
    path = span_from(path, head.size);
    span_take(&path, SPAN("/"));
    return path;
}

/// Without compilers' suffixes, addresses, line numbers and thread ids.
static quern_error *append_stable_name(byte_array *key, struct span name)
{
    for (name = symbol_without_suffixes(name); name.size;) {
        struct span rest = name;
        uint64_t number;
        bool varies = span_take(&rest, SPAN("0x"))
                          ? span_take_hex(&rest, &number)
                          : (span_take(&rest, SPAN(":")) || span_take(&rest, SPAN("tid=")) ||
                             span_take(&rest, SPAN("Lambda$"))) &&
                                span_take_u64(&rest, &number);
        TRY(array_push(key, name.data[0]));
        name = varies ? rest : span_from(name, 1);
    }
    return NULL;
}

struct side {
    const struct breakdown *breakdown;
    index_array open; ///< Rows without a partner.
    index_array keys; ///< Theirs, in this round.
};

struct matcher {
    struct side sides[2];
    uint32_t *partners;

    byte_array key;
};

static void matcher_free(struct matcher *matcher)
{
    for (size_t i = 0; i < 2; i++) {
        array_free(&matcher->sides[i].open);
        array_free(&matcher->sides[i].keys);
    }
    array_free(&matcher->key);
}

static quern_error *make_keys(struct matcher *matcher, struct side *side, struct looseness step,
                              bool is_stable, struct pool *keys)
{
    byte_array *key = &matcher->key;
    bool is_named_by_path = side->breakdown->kind == BY_FILE || side->breakdown->kind == BY_OBJECT;
    TRY(array_resize(&side->keys, side->open.count));
    for (size_t i = 0; i < side->open.count; i++) {
        const struct breakdown_row *row = &side->breakdown->rows.items[side->open.items[i]];
        struct span file = last_parts(row->file, step.file_parts),
                    object = last_parts(row->object, step.object_parts);
        key->count = 0;
        if (!is_named_by_path || (!file.size && !object.size))
            TRY(is_stable ? append_stable_name(key, row->name) : bytes_append(key, row->name));
        const struct span parts[] = {file, object, {(const char *)&row->line, sizeof row->line}};
        for (size_t part = 0; part < COUNT_OF(parts); part++) {
            TRY(array_push(key, '\0'));
            TRY(bytes_append(key, parts[part]));
        }
        TRY(pool_intern(keys, bytes_span(key), &side->keys.items[i]));
    }
    return NULL;
}

static quern_error *match_round(struct matcher *matcher, struct looseness step, bool is_stable)
{
    SCOPED(pool_free) struct pool keys = {0};
    SCOPED_ARENA(scratch);
    struct holders {
        uint32_t counts[2], rows[2];
    } * holders;
    for (size_t i = 0; i < 2; i++)
        TRY(make_keys(matcher, &matcher->sides[i], step, is_stable, &keys));
    TRY(arena_new(&scratch, &holders, pool_count(&keys)));
    for (size_t i = 0; i < 2; i++) {
        const struct side *side = &matcher->sides[i];
        for (size_t j = 0; j < side->open.count; j++) {
            holders[side->keys.items[j]].counts[i]++;
            holders[side->keys.items[j]].rows[i] = side->open.items[j];
        }
    }
    for (size_t i = 0; i < 2; i++) {
        struct side *side = &matcher->sides[i];
        size_t still_open = 0;
        for (size_t j = 0; j < side->open.count; j++) {
            const struct holders *found = &holders[side->keys.items[j]];
            if (found->counts[0] == 1 && found->counts[1] == 1)
                matcher->partners[found->rows[0]] = found->rows[1];
            else
                side->open.items[still_open++] = side->open.items[j];
        }
        side->open.count = still_open;
    }
    return NULL;
}

quern_error *match_rows(const struct breakdown *base, const struct breakdown *now,
                        struct arena *arena, uint32_t **partners)
{
    TRY(arena_new_indexes(arena, partners, base->rows.count));
    SCOPED(matcher_free) struct matcher matcher = {{{base}, {now}}, *partners};
    for (size_t i = 0; i < 2; i++)
        for (uint32_t row = 0; row < matcher.sides[i].breakdown->rows.count; row++)
            TRY(array_push(&matcher.sides[i].open, row));
    for (size_t round = 0;
         round < 2 * COUNT_OF(steps) && matcher.sides[0].open.count && matcher.sides[1].open.count;
         round++)
        TRY(match_round(&matcher, steps[round / 2], round % 2));
    return NULL;
}
