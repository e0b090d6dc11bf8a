#include "topotip/settings.h"

#include <math.h>

#include "base/error.h"

const char *topotip_version(void) {
    return TOPOTIP_VERSION;
}

topotip_settings topotip_default_settings(void) {
    return (topotip_settings){
        .cycles = 10,
        .threshold = INFINITY,
        .dimensions = TOPOTIP_H1,
        .ties = TOPOTIP_TIES_GEOMETRIC,
        .alpha = 0.5,
        .beta = 1,
        .gamma = 0.5,
        .eps_points = 0.003,
        .eps_cycles = 0.01,
        .max_iterations = 2000,
        .geodesic = TOPOTIP_EMBED_MDS,
        .groups = 1,
        .cpu = TOPOTIP_CPU_AVX512,
    };
}

static topotip_status check_the_rest(const topotip_settings *settings, topotip_error *error) {
    const double eps[] = {settings->eps_points, settings->eps_cycles};
    for (size_t i = 0; i < 2; i++)
        if (eps[i] > 0 && eps[i] < 1e-6)
            return TT_FAIL(error, TOPOTIP_BAD_SETTING,
                           "eps-%s is %g, but must be at least 1e-06, or 0 for exact transport",
                           i ? "cycles" : "points", eps[i]);
    if (settings->cycles == 0)
        return TT_FAIL(error, TOPOTIP_BAD_SETTING, "cycles is 0, but must be at least 1");
    if (!(settings->threshold > 0))
        return TT_FAIL(error, TOPOTIP_BAD_SETTING, "threshold is %g, but must be positive",
                       settings->threshold);
    if (settings->incidence == TOPOTIP_INCIDENCE_HARMONIC && settings->dimensions != TOPOTIP_H1)
        return TT_FAIL(error, TOPOTIP_BAD_SETTING,
                       "harmonic incidence is a flow along edges, so it is defined for dimension 1 "
                       "alone; use binary incidence with the other dimensions");
    return TOPOTIP_OK;
}

topotip_status topotip_check_settings(const topotip_settings *settings, topotip_error *error) {
    const struct {
        const char *name;
        double value, least, most;
    } ranges[] = {
        {"alpha", settings->alpha, 0, 1},
        {"beta", settings->beta, 0, 1e6},
        {"gamma", settings->gamma, 0, 1},
        {"eps-points", settings->eps_points, 0, 1e6},
        {"eps-cycles", settings->eps_cycles, 0, 1e6},
        {"dimensions", settings->dimensions, 1, TOPOTIP_H0 | TOPOTIP_H1 | TOPOTIP_H2},
        {"incidence", settings->incidence, 0, TOPOTIP_INCIDENCE_HARMONIC},
        {"kernel", settings->kernel, 0, TOPOTIP_KERNEL_SQUARED},
        {"max-iterations", (double)settings->max_iterations, 1, 1e9},
        {"groups", (double)settings->groups, 1, 1e5},
        {"threads", (double)settings->threads, 0, 4096},
        {"ties", settings->ties, 0, TOPOTIP_TIES_INDEX},
        {"geodesic", settings->geodesic, 0, TOPOTIP_EMBED_LIFTED},
        {"match", settings->match, 0, TOPOTIP_MATCH_ID},
        {"pace", settings->pace, 0, TOPOTIP_PACE_NEIGHBOURS},
        {"field", settings->field, 0, TOPOTIP_FIELD_GEOM},
        {"cpu", settings->cpu, 0, TOPOTIP_CPU_AVX512},
    };
    for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++)
        if (!(ranges[i].value >= ranges[i].least && ranges[i].value <= ranges[i].most))
            return TT_FAIL(error, TOPOTIP_BAD_SETTING, "%s is %g, but must be between %g and %g",
                           ranges[i].name, ranges[i].value, ranges[i].least, ranges[i].most);
    return check_the_rest(settings, error);
}
