#include "app/commands/commands.h"

topotip_status fmri_command(const options *o, const front_end *front, topotip_error *error) {
    if (!o->atlas.image) {
        describe_failure(error, "`fmri` needs --atlas, an image of the regions' labels");
        return TOPOTIP_BAD_SETTING;
    }
    fmri_job job = {0};
    topotip_status status = TOPOTIP_BAD_INPUT;
    if (read_images(o->operands, o->operand_count, o->atlas.image, o->input.memory_limit, &job,
                    error) &&
        prepare_fmri(&o->atlas, &o->input, &o->run, &job, error)) {
        if (front->saw_study)
            front->saw_study(front->context, &job.study);
        warn_of_study(&job.study, front->notices);
        status = run_series(&job.request, &job.input, front, error);
    }
    free_fmri(&job);
    return status;
}
