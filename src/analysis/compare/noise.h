// How far the mean of some noisy runs may be from the truth. docs/comparing.md gives the method.
#pragma once

#include <stdbool.h>
#include <stddef.h>

/// The chance that a 95% interval is wrong.
#define USUAL_ALPHA 0.05

/// One cost in each run: first the base's runs, and then the new ones.
struct series {
    const long double *costs;
    size_t counts[2];
};

struct noise_model {
    double sample_cost; ///< 0 for an event that is not sampled.
    double lone_noise;  ///< That is assumed of a side with one run.
    double z, t;        ///< The quantiles of the normal and of Student's distribution.
};

/// Sets `z` and `t` for an interval that is wrong with the chance `alpha`.
void noise_set_level(struct noise_model *model, double alpha, size_t runs);

struct change {
    long double means[2];
    long double lower, upper; ///< Of the new mean, given the base's.
    bool is_exact;            ///< No run differs from another of its side, and none could.
    double deviation;         ///< Among the runs of a side, as a logarithm.
};

struct change change_of(struct series series, const struct noise_model *model);

static inline bool change_is_real(const struct change *change)
{
    return change->means[0] < change->lower || change->means[0] > change->upper;
}

/// How many runs a side would put the whole interval on one side of `limit`, if the means and the
/// noise stayed; 0 if `most` would not.
size_t runs_to_settle(const struct change *change, double sample_cost, long double limit,
                      size_t most);
