#include "analysis/transform/renames.h"

#include "analysis/transform/name_style.h"
#include "model/sum.h"

struct rewriter {
    const substitution_list *substitutions;
    unsigned name_styles;
    byte_array texts[2]; ///< Each step reads one and writes the other.
};

static void rewriter_free(struct rewriter *rewriter)
{
    array_free(&rewriter->texts[0]);
    array_free(&rewriter->texts[1]);
}

static quern_error *rewrite(void *context, struct span name, struct span *renamed)
{
    struct rewriter *rewriter = context;
    for (size_t i = 0; i < rewriter->substitutions->count; i++) {
        TRY(substitution_apply(&rewriter->substitutions->items[i], name, &rewriter->texts[i % 2]));
        name = bytes_span(&rewriter->texts[i % 2]);
    }
    byte_array *styled = &rewriter->texts[rewriter->substitutions->count % 2];
    if (rewriter->name_styles)
        TRY(name_styles_apply(rewriter->name_styles, name, styled));
    *renamed = rewriter->name_styles ? bytes_span(styled) : name;
    return NULL;
}

quern_error *substitutions_add(substitution_list *list, const char *expression)
{
    TRY(array_push(list, (struct substitution){0}));
    return substitution_parse(&array_last(list), expression);
}

quern_error *renames_apply(const struct renames *renames, quern_profile *profile)
{
    SCOPED(rewriter_free) struct rewriter functions = {&renames->functions, renames->name_styles};
    SCOPED(rewriter_free) struct rewriter files = {&renames->files};
    return profile_rename(
        profile,
        (struct renamer){renames->functions.count || renames->name_styles ? rewrite : NULL,
                         &functions},
        (struct renamer){renames->files.count ? rewrite : NULL, &files});
}

static void substitutions_free(substitution_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        substitution_free(&list->items[i]);
    array_free(list);
}

void renames_free(struct renames *renames)
{
    substitutions_free(&renames->functions);
    substitutions_free(&renames->files);
}
