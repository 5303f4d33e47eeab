#include "analysis/compare/noise.h"

#include <math.h>

#include "base/array.h"

enum { BISECTIONS = 80, WIDEST_LOGARITHM = 20 };

/// The chance that Student's variable lies within ±t; with no degrees of freedom, a normal one.
static double chance_within(double t, size_t freedom)
{
    if (!freedom)
        return erf(t / M_SQRT2);
    bool is_odd = freedom % 2;
    double angle = atan(t / sqrt((double)freedom)), cosine = cos(angle), sum = 0,
           term = is_odd ? cosine : 1;
    for (size_t i = is_odd; i + 2 <= freedom; i += 2) {
        sum += term;
        term *= cosine * cosine * (double)(i + 1) / (double)(i + 2);
    }
    return is_odd ? M_2_PI * (angle + sin(angle) * sum) : sin(angle) * sum;
}

static double quantile(double alpha, size_t freedom)
{
    double low = 0, high = 1e9;
    for (int step = 0; step < BISECTIONS; step++) {
        double middle = (low + high) / 2;
        *(chance_within(middle, freedom) < 1 - alpha ? &low : &high) = middle;
    }
    return (low + high) / 2;
}

void noise_set_level(struct noise_model *model, double alpha, size_t runs)
{
    model->z = quantile(alpha, 0);
    model->t = quantile(alpha, runs - 2);
}

/// Costs are shifted by a sample, so that 0 has a logarithm.
static long double shift_of(double sample_cost)
{
    return MAX(sample_cost, 1);
}

/// They are measured from the first run, so that equal runs give exactly 0.
static double squared_distances(const long double *costs, size_t count, long double shift)
{
    double mean = 0, sum = 0;
    for (size_t run = 0; run < count; run++)
        mean += log1p((double)((costs[run] - costs[0]) / (costs[0] + shift))) / (double)count;
    for (size_t run = 0; run < count; run++)
        sum += pow(log1p((double)((costs[run] - costs[0]) / (costs[0] + shift))) - mean, 2);
    return sum;
}

/// The larger of the noise that sampling must have, and that which the runs show.
static double half_width(const struct change *change, const size_t counts[2],
                         const struct noise_model *model)
{
    double least = 0, share = 0;
    for (size_t side = 0; side < 2; side++) {
        double count = (double)counts[side];
        least += model->sample_cost /
                 (count * (double)(change->means[side] + shift_of(model->sample_cost)));
        least += counts[side] == 1 ? pow(model->lone_noise, 2) : 0;
        share += 1 / count;
    }
    return MIN(MAX(model->z * sqrt(least), model->t * change->deviation * sqrt(share)),
               WIDEST_LOGARITHM);
}

struct change change_of(struct series series, const struct noise_model *model)
{
    struct change change = {0};
    long double shift = shift_of(model->sample_cost);
    size_t freedom = series.counts[0] + series.counts[1] - 2;
    double squares = 0;
    for (size_t side = 0; side < 2; series.costs += series.counts[side++]) {
        long double excess = 0;
        for (size_t run = 0; run < series.counts[side]; run++)
            excess += series.costs[run] - series.costs[0];
        change.means[side] = series.costs[0] + excess / series.counts[side];
        squares += squared_distances(series.costs, series.counts[side], shift);
    }
    change.deviation = freedom ? sqrt(squares / (double)freedom) : 0;
    double half = half_width(&change, series.counts, model);
    change.is_exact = half == 0;
    change.lower = MAX(change.means[1] + (change.means[1] + shift) * expm1(-half), 0);
    change.upper = change.means[1] + (change.means[1] + shift) * expm1(half);
    return change;
}

size_t runs_to_settle(const struct change *change, double sample_cost, long double limit,
                      size_t most)
{
    struct noise_model model = {sample_cost};
    long double shift = shift_of(sample_cost);
    double distance = fabs((double)logl((change->means[1] + shift) / (limit + shift)));
    for (size_t runs = 2; runs <= most; runs++) {
        noise_set_level(&model, USUAL_ALPHA, 2 * runs);
        if (half_width(change, (size_t[]){runs, runs}, &model) < distance)
            return runs;
    }
    return 0;
}
