#include "topotip/models.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "models/potentials.h"
#include "models/swarm.h"

typedef struct simulation {
    topotip_simulation public;
    tt_arena arena;
} simulation;

topotip_experiment topotip_default_experiment(topotip_model model) {
    switch (model) {
    case TOPOTIP_MODEL_DOUBLE_WELL:
        return (topotip_experiment){model, .points = 300, .frames = 51, .from = 1, .to = -1};
    case TOPOTIP_MODEL_DORSOGNA:
        return (topotip_experiment){model, .points = 500, .frames = 61, .from = 1, .to = 60};
    default:
        return (topotip_experiment){model, .points = 200, .frames = 51, .from = -1, .to = 1};
    }
}

static topotip_status check_experiment(const topotip_experiment *e, topotip_error *error) {
    if (e->model > TOPOTIP_MODEL_DORSOGNA || e->sampler > TOPOTIP_SAMPLER_METROPOLIS)
        return TT_FAIL(error, TOPOTIP_BAD_SETTING, "unknown model or sampler");
    if (e->points == 0 || e->frames == 0)
        return TT_FAIL(error, TOPOTIP_BAD_SETTING, "points and frames must be at least 1");
    if ((double)e->points * (double)e->frames > 1e8)
        return TT_FAIL(error, TOPOTIP_TOO_LARGE,
                       "%zu frames of %zu points are past the limit of 100 million points in all",
                       e->frames, e->points);
    if (e->model != TOPOTIP_MODEL_DORSOGNA && !(fabs(e->from) <= 100 && fabs(e->to) <= 100))
        return TT_FAIL(error, TOPOTIP_BAD_SETTING,
                       "h runs from %g to %g, but must stay between -100 and 100", e->from, e->to);
    if (e->model == TOPOTIP_MODEL_DORSOGNA &&
        !(e->from >= 0 && e->from <= 1e5 && (e->frames == 1 || (e->from < e->to && e->to <= 1e5))))
        return TT_FAIL(error, TOPOTIP_BAD_SETTING,
                       "time runs from %g to %g, but must ascend between 0 and 100000", e->from,
                       e->to);
    return TOPOTIP_OK;
}

/* Weighting the ends, where adding steps would not, makes round values such as 0 exact. */
static double parameter_at(const topotip_experiment *e, size_t frame) {
    const double last = (double)(e->frames - 1), done = (double)frame;
    return frame == 0 ? e->from : (e->from * (last - done) + e->to * done) / last;
}

/* An unchanging h cannot serve as time, so there the frames are numbered. */
static double time_at(const topotip_experiment *e, size_t frame) {
    if (e->from == e->to && e->frames > 1)
        return (double)frame;
    const bool falling = e->to < e->from && e->model != TOPOTIP_MODEL_DORSOGNA;
    return falling ? 0 - parameter_at(e, frame) : parameter_at(e, frame);
}

static topotip_status generate(const topotip_experiment *e, simulation *s) {
    const bool swarming = e->model == TOPOTIP_MODEL_DORSOGNA;
    const size_t dimension = swarming ? 4 : 2, frame_size = e->points * dimension;
    topotip_frame *frames = TT_NEW(&s->arena, topotip_frame, e->frames);
    double *coordinates = TT_NEW(&s->arena, double, e->frames *frame_size);
    if (s->arena.failed)
        return TOPOTIP_NO_MEMORY;
    tt_swarm swarm;
    for (size_t i = 0; i < e->frames; i++, coordinates += frame_size) {
        tt_random random = tt_random_stream(e->seed, i);
        if (swarming) {
            if (i == 0)
                TT_TRY(tt_swarm_start(&swarm, e->points, &random, &s->arena));
            tt_swarm_advance(&swarm, parameter_at(e, i));
            memcpy(coordinates, swarm.particles, frame_size * sizeof(double));
        } else {
            tt_sample_potential(e, parameter_at(e, i), &random, coordinates);
        }
        frames[i] = (topotip_frame){
            time_at(e, i),
            {.coordinates = coordinates, .count = e->points, .dimension = dimension},
            NULL};
    }
    s->public = (topotip_simulation){e->frames, frames};
    return TOPOTIP_OK;
}

topotip_status topotip_simulate(const topotip_experiment *experiment, topotip_simulation **result,
                                topotip_error *error) {
    *result = NULL;
    TT_TRY(check_experiment(experiment, error));
    tt_arena arena = {0};
    simulation *s = TT_NEW(&arena, simulation, 1);
    if (!s)
        return tt_explain(TOPOTIP_NO_MEMORY, error);
    s->arena = arena;
    const topotip_status status = generate(experiment, s);
    if (status == TOPOTIP_OK)
        *result = &s->public;
    else
        tt_release(s->arena);
    return tt_explain(status, error);
}

void topotip_simulation_free(topotip_simulation *result) {
    if (result)
        tt_release(((simulation *)result)->arena);
}
