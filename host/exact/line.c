#include "exact/line.h"

static int64_t start_sites(const candy_study *study) {
    if (study->start == CANDY_START_PATTERN) return (int64_t)study->pattern->size[0];
    return study->block ? study->block : study->kappa;
}

uint8_t candy_line_colour(const candy_study *study, int64_t site) {
    const int64_t sites = start_sites(study);
    const int64_t first =
        study->geometry == CANDY_SPREAD ? 0 : ((int64_t)study->size[0] - sites) / 2;
    if (site >= first && site < first + sites)
        return study->start == CANDY_START_PATTERN ? study->pattern->colours[site - first] : 0;
    const int64_t period = study->background ? (int64_t)study->background->size[0] : 2;
    const int64_t phase = (site % period + period) % period;
    return study->background ? study->background->colours[phase] : (uint8_t)phase;
}

/* How many sites of the start's colour at `site` follow one another from there. */
static int64_t run_from(const candy_study *study, int64_t site, int64_t direction) {
    int64_t length = 1;
    while (candy_line_colour(study, site + length * direction) == candy_line_colour(study, site))
        length++;
    return length;
}

candy_span candy_line_first_span(const candy_study *study) {
    if (study->geometry != CANDY_SPREAD) return (candy_span){0, study->size[0]};
    /* Such a block is refused whatever its neighbours add, so spare the scan. */
    if (study->start == CANDY_START_BLOCK && study->block > CANDY_SPAN_MAX)
        return (candy_span){0, study->block};
    candy_span span = {0, 0};
    for (int64_t site = 1 - run_from(study, 0, -1), length; site < start_sites(study);
         site += length) {
        length = run_from(study, site, +1);
        if (length < study->kappa) continue;
        if (span.sites == 0) span.first = site;
        span.sites = (uint64_t)(site + length - span.first);
    }
    return span;
}

candy_span candy_line_widen(const candy_study *study, candy_span span) {
    if (study->geometry != CANDY_SPREAD || span.sites == 0) return span;
    const int64_t left = run_from(study, span.first - 1, -1);
    const int64_t right = run_from(study, span.first + (int64_t)span.sites, +1);
    return (candy_span){span.first - left, span.sites + (uint64_t)(left + right)};
}

static uint64_t bits(uint32_t from, uint32_t count) {
    return (((uint64_t)1 << count) - 1) << from;
}

uint64_t candy_line_unstable(const candy_study *study, const uint8_t *colours, uint32_t sites) {
    uint64_t unstable = 0;
    uint32_t first_run = 0, run = 0;
    for (uint32_t x = 0; x < sites; x++) {
        run = x > 0 && colours[x] == colours[x - 1] ? run + 1 : 1;
        if (run == x + 1) first_run = run;
        if (run >= study->kappa) unstable |= bits(x + 1 - run, run);
    }
    if (study->geometry == CANDY_BOX_PERIODIC && first_run < sites &&
        colours[0] == colours[sites - 1] && first_run + run >= study->kappa)
        unstable |= bits(0, first_run) | bits(sites - run, run);
    return unstable;
}
