#include "topotip/models.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/work.h"
#include "models/potentials.h"
#include "models/swarm.h"

typedef struct simulation {
    topotip_simulation public;
    tt_arena arena;
} simulation;

topotip_experiment topotip_default_experiment(topotip_model model) {
    switch (model) {
    case TOPOTIP_MODEL_DOUBLE_WELL:
        return (topotip_experiment){
            .model = model, .points = 300, .frames = 51, .from = 1, .to = -1};
    case TOPOTIP_MODEL_DORSOGNA:
        return (topotip_experiment){
            .model = model, .points = 500, .frames = 61, .from = 1, .to = 60};
    default:
        return (topotip_experiment){
            .model = model, .points = 200, .frames = 51, .from = -1, .to = 1};
    }
}

static topotip_status check_experiment(const topotip_experiment *experiment, topotip_error *error) {
    if (experiment->model > TOPOTIP_MODEL_DORSOGNA ||
        experiment->sampler > TOPOTIP_SAMPLER_METROPOLIS)
        return TT_FAIL(error, TOPOTIP_BAD_SETTING, "unknown model or sampler");
    if (experiment->points == 0 || experiment->frames == 0)
        return TT_FAIL(error, TOPOTIP_BAD_SETTING, "points and frames must be at least 1");
    if ((double)experiment->points * (double)experiment->frames > 1e8)
        return TT_FAIL(error, TOPOTIP_TOO_LARGE,
                       "%zu frames of %zu points are past the limit of 100 million points in all",
                       experiment->frames, experiment->points);
    if (experiment->model != TOPOTIP_MODEL_DORSOGNA &&
        !(fabs(experiment->from) <= 100 && fabs(experiment->to) <= 100))
        return TT_FAIL(error, TOPOTIP_BAD_SETTING,
                       "h runs from %g to %g, but must stay between -100 and 100", experiment->from,
                       experiment->to);
    if (experiment->model == TOPOTIP_MODEL_DORSOGNA &&
        !(experiment->from >= 0 && experiment->from <= 1e5 &&
          (experiment->frames == 1 ||
           (experiment->from < experiment->to && experiment->to <= 1e5))))
        return TT_FAIL(error, TOPOTIP_BAD_SETTING,
                       "time runs from %g to %g, but must ascend between 0 and 100000",
                       experiment->from, experiment->to);
    return TOPOTIP_OK;
}

/* A weighted mean of the two ends hits round values such as 0 exactly, unlike from + frame
 * * step. */
static double parameter_at(const topotip_experiment *experiment, size_t frame) {
    const double last = (double)(experiment->frames - 1), done = (double)frame;
    return frame == 0 ? experiment->from
                      : (experiment->from * (last - done) + experiment->to * done) / last;
}

/* An unchanging h cannot serve as time, so there the frames are numbered. */
static double time_at(const topotip_experiment *experiment, size_t frame) {
    if (experiment->from == experiment->to && experiment->frames > 1)
        return (double)frame;
    const bool falling =
        experiment->to < experiment->from && experiment->model != TOPOTIP_MODEL_DORSOGNA;
    /* 0 - h, since -h would turn 0 into -0. */
    return falling ? 0 - parameter_at(experiment, frame) : parameter_at(experiment, frame);
}

static topotip_status generate(const topotip_experiment *experiment, simulation *owned) {
    const bool swarming = experiment->model == TOPOTIP_MODEL_DORSOGNA;
    const size_t dimension = swarming ? 4 : 2, frame_size = experiment->points * dimension;
    topotip_frame *frames = TT_NEW(&owned->arena, topotip_frame, experiment->frames);
    double *all_coordinates = TT_NEW(&owned->arena, double, experiment->frames *frame_size);
    if (owned->arena.failed)
        return TOPOTIP_NO_MEMORY;
    tt_swarm swarm;
    for (size_t i = 0; i < experiment->frames; i++) {
        TT_TRY(tt_check_cancel(experiment->cancel));
        double *coordinates = all_coordinates + i * frame_size;
        tt_random random = tt_random_stream(experiment->seed, i);
        if (swarming) {
            if (i == 0)
                TT_TRY(tt_swarm_start(&swarm, experiment->points, experiment->cancel, &random,
                                      &owned->arena));
            TT_TRY(tt_swarm_advance(&swarm, parameter_at(experiment, i)));
            memcpy(coordinates, swarm.particles, frame_size * sizeof(double));
        } else {
            TT_TRY(
                tt_sample_potential(experiment, parameter_at(experiment, i), &random, coordinates));
        }
        frames[i] = (topotip_frame){.time = time_at(experiment, i),
                                    .cloud = {.coordinates = coordinates,
                                              .count = experiment->points,
                                              .dimension = dimension}};
    }
    owned->public = (topotip_simulation){experiment->frames, frames};
    return TOPOTIP_OK;
}

topotip_status topotip_simulate(const topotip_experiment *experiment, topotip_simulation **result,
                                topotip_error *error) {
    *result = NULL;
    TT_TRY(check_experiment(experiment, error));
    tt_arena arena = {0};
    simulation *owned = TT_NEW(&arena, simulation, 1);
    if (!owned)
        return tt_explain(TOPOTIP_NO_MEMORY, error);
    owned->arena = arena;
    const topotip_status status = generate(experiment, owned);
    if (status == TOPOTIP_OK)
        *result = &owned->public;
    else
        tt_release(owned->arena);
    return tt_explain(status, error);
}

void topotip_simulation_free(topotip_simulation *result) {
    if (result)
        tt_release(((simulation *)result)->arena);
}
