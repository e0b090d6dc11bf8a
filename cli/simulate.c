#include <math.h>

#include "cli/commands.h"
#include "cli/process.h"
#include "io/output.h"
#include "io/results/tables.h"

static topotip_experiment experiment_from(const options *o, topotip_model model) {
    topotip_experiment experiment = topotip_default_experiment(model);
    experiment.sampler = o->sampler;
    experiment.seed = o->seed;
    experiment.points = o->points > 0 ? o->points : experiment.points;
    experiment.frames = o->frames > 0 ? o->frames : experiment.frames;
    experiment.from = isnan(o->from) ? experiment.from : o->from;
    experiment.to = isnan(o->to) ? experiment.to : o->to;
    return experiment;
}

int simulate_command(const options *o, topotip_error *error) {
    static const char *const models[] = {"rvp", "double-well", "dorsogna", NULL};
    int model;
    if (!parse_choice("the model", o->operands[0], models, &model, error))
        return BAD_USAGE;
    if (!check_file(o->run.output, o->run.force, NULL, error))
        return FAILED;
    const topotip_experiment experiment = experiment_from(o, (topotip_model)model);
    topotip_simulation *simulation;
    const topotip_status status = topotip_simulate(&experiment, &simulation, error);
    if (status != TOPOTIP_OK)
        return exit_status(status);
    if (o->run.output)
        finish_uninterrupted();
    const bool written = write_file(o->run.output, write_simulation, simulation, error);
    topotip_simulation_free(simulation);
    if (written && o->run.output && !o->quiet)
        fprintf(stderr, "Wrote %zu frames of %zu points to %s\n", experiment.frames,
                experiment.points, o->run.output);
    return written ? DONE : FAILED;
}
