#include "query/load_runs.h"

#include "analysis/transform/reshape.h"
#include "model/derived.h"
#include "query/select.h"

struct run_loader {
    struct runs *runs;
    const struct request *request;
    enum side_id side;
};

static quern_error *take_run(void *context, size_t index, quern_profile *profile)
{
    const struct run_loader *loader = context;
    const struct request *request = loader->request;
    uint32_t event;
    TRY(derived_events_compute(profile));
    TRY(definitions_apply(&request->selection.definitions, profile));
    TRY(select_event(profile, &request->selection, &event));
    TRY(select_costs(profile, request, loader->side, &event));
    TRY(runs_add(loader->runs, index, profile));
    TRY(derived_events_drop(profile));
    // Every run of a sampler brings new stacks, but hardly a new function.
    return request->needs.only_rows ? profile_to_graph(profile) : NULL;
}

quern_error *load_runs(quern_profile *sum, struct runs *runs, const struct request *request,
                       enum side_id side, struct load_settings settings)
{
    runs->by = request->needs.rows;
    settings.take_input = take_run;
    settings.context = &(struct run_loader){runs, request, side};
    return load_inputs(sum, request->inputs[side], &settings);
}
