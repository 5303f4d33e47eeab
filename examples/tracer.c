// Builds two profiles in memory, as a tracer would, and merges them. It prints the result twice:
// first with the threads kept apart, and then with them added up.
#include <stdio.h>
#include <stdlib.h>

#include <quern/quern.h>

static void check(quern_error *error)
{
    if (error) {
        fprintf(stderr, "tracer: %s\n", quern_error_message(error));
        exit(1);
    }
}

static quern_profile *trace_thread(uint64_t thread, int64_t requests)
{
    const quern_function stack[] = {{.name = "serve"}, {.name = "parse", .file = "parse.c"}};
    quern_profile *profile;
    uint32_t serve, parse;
    check(quern_profile_new(&profile));
    check(quern_event_add(profile, "time", "nanoseconds"));
    check(quern_path_intern(profile, stack, 1, &serve));
    check(quern_path_intern(profile, stack, 2, &parse));
    check(quern_path_add(profile, serve, thread, 1, (int64_t[]){500}));
    check(quern_path_add(profile, parse, thread, requests, (int64_t[]){requests * 40}));
    return profile;
}

int main(void)
{
    quern_profile *all = trace_thread(1, 3), *second = trace_thread(2, 7);
    check(quern_profile_merge(all, second, QUERN_MERGE_BY_THREAD));
    check(quern_profile_write(all, "-", "folded", &(quern_write_options){.threads = true}));
    check(quern_profile_write(all, "-", "folded", NULL));
    quern_profile_free(second);
    quern_profile_free(all);
    return 0;
}
