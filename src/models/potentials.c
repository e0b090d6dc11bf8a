#include "models/potentials.h"

#include <math.h>

#include "base/error.h"
#include "base/numbers.h"
#include "base/work.h"

static const double RVP_TEMPERATURE = 0.001, WELL_TEMPERATURE = 0.04;

enum { BURN_IN = 2000, THINNING = 100 };

/* A standard normal above `bound`. Far into the tail, proposals are exponential (Robert, 1995). */
static double normal_above(double bound, tt_random *random) {
    if (bound < 0) {
        double z;
        do
            z = tt_normal(random);
        while (z <= bound);
        return z;
    }
    const double rate = (bound + sqrt(bound * bound + 4)) / 2;
    for (;;) {
        const double z = bound - log(tt_uniform(random)) / rate;
        if (tt_uniform(random) < exp(-tt_square(z - rate) / 2))
            return z;
    }
}

/* The squared radius is normal, with mean -h and variance T, and cut off at 0. */
static void draw_oscillator(double h, tt_random *random, double *point) {
    const double spread = sqrt(RVP_TEMPERATURE);
    const double radius = sqrt(spread * (normal_above(h / spread, random) - h / spread));
    const double angle = 2 * TT_PI * tt_uniform(random);
    point[0] = radius * cos(angle);
    point[1] = radius * sin(angle);
}

/* x by rejection, from the interval outside which the density is below exp(-40) of its peak. */
static void draw_double_well(double h, tt_random *random, double *point) {
    const double least = tt_square(fmin(h, 0)), reach = sqrt(least + 40 * WELL_TEMPERATURE);
    const double inner = sqrt(fmax(h - reach, 0)), outer = sqrt(h + reach);
    double x;
    do
        x = inner + (outer - inner) * tt_uniform(random);
    while (log(tt_uniform(random)) * WELL_TEMPERATURE > least - tt_square(x * x - h));
    point[0] = tt_uniform(random) < 0.5 ? -x : x;
    point[1] = sqrt(WELL_TEMPERATURE / 2) * tt_normal(random);
}

/* V / T. */
static double energy(topotip_model model, double h, double x, double y) {
    const double r2 = x * x + y * y;
    return model == TOPOTIP_MODEL_RVP ? (r2 * r2 / 2 + h * r2) / RVP_TEMPERATURE
                                      : (tt_square(x * x - h) + y * y) / WELL_TEMPERATURE;
}

/* One random-walk chain. Its step is drawn from two decades, since small steps alone would
 * neither go round the ring nor cross between the wells. A point repeats where every step between
 * two samples was refused. */
static topotip_status run_metropolis(const topotip_experiment *experiment, double h,
                                     tt_random *random, double *points) {
    double x = 0, y = 0, current = energy(experiment->model, h, x, y);
    const double longest = 2 * sqrt(fmax(fabs(h), 1));
    for (size_t i = 0; i < experiment->points; i++) {
        TT_TRY(tt_check_cancel(experiment->cancel));
        const int moves = i == 0 ? BURN_IN : THINNING;
        for (int move = 0; move < moves; move++) {
            const double step = longest * pow(10, -2 * tt_square(tt_uniform(random)));
            const double trial_x = x + step * tt_normal(random);
            const double trial_y = y + step * tt_normal(random);
            const double trial = energy(experiment->model, h, trial_x, trial_y);
            if (log(tt_uniform(random)) < current - trial) {
                x = trial_x;
                y = trial_y;
                current = trial;
            }
        }
        points[2 * i] = x;
        points[2 * i + 1] = y;
    }
    return TOPOTIP_OK;
}

topotip_status tt_sample_potential(const topotip_experiment *experiment, double h,
                                   tt_random *random, double *points) {
    if (experiment->sampler == TOPOTIP_SAMPLER_METROPOLIS)
        return run_metropolis(experiment, h, random, points);
    for (size_t i = 0; i < experiment->points; i++) {
        TT_TRY(tt_check_cancel_at(experiment->cancel, i));
        if (experiment->model == TOPOTIP_MODEL_RVP)
            draw_oscillator(h, random, points + 2 * i);
        else
            draw_double_well(h, random, points + 2 * i);
    }
    return TOPOTIP_OK;
}
