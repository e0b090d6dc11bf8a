#include <math.h>

#include "app/base/output.h"
#include "app/commands/commands.h"
#include "app/fmri/phantom.h"
#include "app/store/tables.h"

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

static topotip_status simulate_stroke(const options *o, const front_end *front,
                                      topotip_error *error) {
    const char *folder = o->run.output;
    if (!folder || !(o->lesion >= 0 && o->lesion <= 1) || o->points || o->frames ||
        !isnan(o->from) || !isnan(o->to)) {
        describe_failure(error,
                         "stroke needs -o DIR, and takes only --seed and a --lesion from 0 to 1");
        return TOPOTIP_BAD_SETTING;
    }
    announce_writing(front);
    if (!write_phantom(folder, o->lesion, o->seed, o->run.force, error))
        return TOPOTIP_CALLBACK_FAILED;
    say(front,
        "Wrote a phantom to %s. Its lesion is in region %d of the second scan, and phantom.json "
        "says where. There, try:\n"
        "  topotip fmri month3.nii.gz month12.nii.gz --atlas atlas.nii.gz -o recovery",
        folder, topotip_describe_phantom().lesioned_region);
    return TOPOTIP_OK;
}

topotip_status simulate_command(const options *o, const front_end *front, topotip_error *error) {
    static const char *const models[] = {"rvp", "double-well", "dorsogna", "stroke", NULL};
    int model;
    if (!parse_choice("the model", o->operands[0], models, &model, error))
        return TOPOTIP_BAD_SETTING;
    if (model > TOPOTIP_MODEL_DORSOGNA)
        return simulate_stroke(o, front, error);
    if (!check_file(o->run.output, o->run.force, NULL, error))
        return TOPOTIP_CALLBACK_FAILED;
    const topotip_experiment experiment = experiment_from(o, (topotip_model)model);
    topotip_simulation *simulation;
    const topotip_status status = topotip_simulate(&experiment, &simulation, error);
    if (status != TOPOTIP_OK)
        return status;
    if (o->run.output)
        announce_writing(front);
    const bool written =
        give_answer(o->run.output, front, write_simulation, simulation, error) == TOPOTIP_OK;
    topotip_simulation_free(simulation);
    if (written && o->run.output)
        say(front, "Wrote %zu frames of %zu points to %s", experiment.frames, experiment.points,
            o->run.output);
    return written ? TOPOTIP_OK : TOPOTIP_CALLBACK_FAILED;
}
