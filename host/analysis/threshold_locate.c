/* Where the curvature of a round's points passes through 0. Only at a threshold is survival a
 * power of t, whichever power that is. */
#include <math.h>
#include <stddef.h>

#include "analysis/fit.h"
#include "analysis/threshold_parts.h"

enum { POINTS = CANDY_THRESHOLD_POINTS };

#define CLEAR 3.0 /* standard errors */
/* A parabola describes the curvature only this far from 0: it tends to ln 4 on one side, and to
 * minus infinity on the other. */
#define SMOOTH_BELOW (-1.5)
#define SMOOTH_ABOVE 1.0
#define WANTED_CURVATURE 0.45 /* at the ends of the next round's points, at this round's horizon   \
                               */

static candy_outcome side_of(const candy_threshold_point *point) {
    if (point->outcome != CANDY_UNDECIDED) return point->outcome;
    if (point->curvature > CLEAR * point->curvature_error) return CANDY_DIES_OUT;
    if (point->curvature < -CLEAR * point->curvature_error) return CANDY_GOES_ON;
    return CANDY_UNDECIDED;
}

/* The first change lies between the points `low` and `high`, and the next not before `end`. */
typedef struct bracket {
    int low, high, end;
} bracket;

static bracket find_bracket(const candy_threshold_point *points, candy_location *location) {
    bracket found = {-1, POINTS, POINTS};
    candy_outcome side = location->before;
    for (int i = 0; i < POINTS; i++) {
        const candy_outcome here = side_of(&points[i]);
        if (here == CANDY_UNDECIDED) continue;
        if (side == CANDY_UNDECIDED) side = location->before = here;
        if (here != side && ++location->changes == 1) found.high = i;
        if (location->changes == 0) found.low = i;
        if (location->changes >= 2 && found.end == POINTS) found.end = i;
        side = here;
    }
    return found;
}

static size_t smooth_samples(const candy_threshold_point *points, int count,
                             candy_sample *samples) {
    size_t used = 0;
    for (int i = 0; i < count; i++)
        if (points[i].curvature > SMOOTH_BELOW && points[i].curvature < SMOOTH_ABOVE)
            samples[used++] =
                (candy_sample){points[i].s, points[i].curvature, points[i].curvature_error};
    return used;
}

/* False unless the fit has a clear trend the right way, and changes sign among its samples. */
static bool fit_root(const candy_sample *samples, size_t count, candy_location *location) {
    const double sign = location->before == CANDY_GOES_ON ? 1 : -1;
    candy_fit fit;
    if (!candy_fit_samples(samples, count, 3, &fit)) return false;
    if (sign * fit.coefficient[1] < CLEAR * sqrt(fit.variance[1])) return false;
    double low = samples[0].x, high = samples[count - 1].x;
    const double step = (high - low) / 1000;
    if (sign * candy_fit_at(&fit, low).y > 0 || sign * candy_fit_at(&fit, high).y < 0) return false;
    for (int halving = 0; halving < 40; halving++) {
        const double middle = (low + high) / 2;
        *(sign * candy_fit_at(&fit, middle).y < 0 ? &low : &high) = middle;
    }
    const double gradient =
        sign * (candy_fit_at(&fit, low + step).y - candy_fit_at(&fit, low - step).y) / (2 * step);
    /* The lesser of the local and the mean gradient, so that noise never narrows the error much. */
    const double safe = fmin(gradient, 1.25 * sign * fit.coefficient[1]);
    location->value = low;
    location->error = candy_fit_at(&fit, low).error / safe;
    location->reach = fmax(WANTED_CURVATURE / safe, CLEAR * location->error);
    return true;
}

candy_location candy_threshold_locate(const candy_threshold_point *points, candy_outcome before) {
    candy_location location = {before, 0, NAN, NAN, NAN};
    const bracket found = find_bracket(points, &location);
    if (location.before == CANDY_UNDECIDED) return location;
    candy_sample samples[POINTS];
    if (fit_root(samples, smooth_samples(points, found.end, samples), &location)) return location;
    if (found.low < 0 || found.high == POINTS) return location;
    const double half = (points[found.high].s - points[found.low].s) / 2;
    location.value = points[found.low].s + half;
    location.error = half / 1.96;
    location.reach = 1.5 * half;
    return location;
}

static candy_estimate exponent(const candy_threshold_point *points, size_t offset, double value,
                               double error) {
    candy_sample samples[POINTS];
    size_t count = 0;
    for (int i = 0; i < POINTS; i++) {
        const candy_estimate *slope = (const void *)((const char *)&points[i].slopes + offset);
        if (slope->error > 0 && isfinite(points[i].curvature))
            samples[count++] = (candy_sample){points[i].s, slope->value, slope->error};
    }
    candy_fit fit;
    if (!candy_fit_samples(samples, count, 3, &fit) || value < samples[0].x ||
        value > samples[count - 1].x)
        return (candy_estimate){NAN, NAN};
    const candy_sample there = candy_fit_at(&fit, value);
    const double moved =
        (candy_fit_at(&fit, value + error).y - candy_fit_at(&fit, value - error).y) / 2;
    return (candy_estimate){there.y, hypot(there.error, moved)};
}

candy_slopes candy_threshold_exponents(const candy_threshold_point *points, double value,
                                       double error) {
    return (candy_slopes){points->slopes.from, points->slopes.to,
                          exponent(points, offsetof(candy_slopes, survival), value, error),
                          exponent(points, offsetof(candy_slopes, unstable), value, error),
                          exponent(points, offsetof(candy_slopes, square_radius), value, error)};
}
