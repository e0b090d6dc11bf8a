#include <math.h>

#include "app/commands/commands.h"
#include "app/fmri/phantom.h"
#include "app/options/parse.h"
#include "app/store/tables.h"

static topotip_experiment experiment_from(const command_options *o, topotip_model model) {
    topotip_experiment experiment = topotip_default_experiment(model);
    experiment.sampler = o->sampler;
    experiment.seed = o->settings.seed;
    experiment.cancel = o->settings.cancel;
    if (o->points > 0)
        experiment.points = o->points;
    if (o->frames > 0)
        experiment.frames = o->frames;
    if (!isnan(o->from))
        experiment.from = o->from;
    if (!isnan(o->to))
        experiment.to = o->to;
    return experiment;
}

static bool simulate_stroke(const command_call *call, topotip_error *error) {
    const command_options *o = &call->options;
    if (!o->output || o->points > 0 || o->frames > 0 || !isnan(o->from) || !isnan(o->to))
        return BAD_SETTING(
            error,
            "stroke needs " EITHER("-o DIR", "topotip.simulate_stroke") ", and takes only " OPT(
                "seed") " and a " OPT("lesion") " from 0 to 1");
    announce_writing(&call->front);
    if (!write_phantom(o, error))
        return false;
    say(&call->front,
        "Wrote a phantom to %s. Its lesion is in region %d of the second scan, and phantom.json "
        "says where. There, try:\n"
        "  topotip fmri month3.nii.gz month12.nii.gz --atlas atlas.nii.gz -o recovery",
        o->output, topotip_describe_phantom().lesioned_region);
    return true;
}

static bool give_simulation(const command_call *call, const topotip_simulation *simulation,
                            topotip_error *error) {
    const char *output = call->options.output;
    if (output) {
        announce_writing(&call->front);
        /* A file may have been put there meanwhile. */
        if (!check_file(output, call->options.force, NULL, error) ||
            !write_file(output, write_simulation, simulation, error))
            return false;
        say(&call->front, "Wrote %zu frames of %zu points to %s", simulation->frame_count,
            simulation->frames[0].cloud.count, output);
    }
    return call->front.take_simulation(call->front.context, simulation, error);
}

bool simulate_command(const command_call *call, topotip_error *error) {
    /* In the order of topotip_model, and then the phantom. */
    static const char *const models[] = {"rvp", "double-well", "dorsogna", "stroke", NULL};
    const command_options *options = &call->options;
    int model;
    if (!parse_choice("the model", call->operands[0].name, models, &model, error))
        return false;
    if (model > TOPOTIP_MODEL_DORSOGNA)
        return simulate_stroke(call, error);
    const topotip_experiment experiment = experiment_from(options, (topotip_model)model);
    topotip_simulation *simulation = NULL;
    const bool ok = check_file(options->output, options->force, NULL, error) &&
                    topotip_simulate(&experiment, &simulation, error) == TOPOTIP_OK &&
                    give_simulation(call, simulation, error);
    topotip_simulation_free(simulation);
    return ok;
}
