#include "app/commands/notices.h"
#include "app/commands/pipeline.h"
#include "app/store/cloud_json.h"

static bool give_homology(const command_call *call, const measured_cloud *cloud,
                          topotip_error *error) {
    const command_options *options = &call->options;
    tell_of_cover(NULL, cloud->prepared->covering_radius, &call->front);
    if (options->output) {
        announce_writing(&call->front);
        /* A file may have been put there meanwhile. */
        if (!check_file(options->output, options->force, NULL, error) ||
            !write_json_file(options->output, homology_json(cloud), error))
            return false;
    }
    return call->front.take_homology(call->front.context, cloud, error);
}

bool homology_command(const command_call *call, topotip_error *error) {
    const command_options *options = &call->options;
    input_series input;
    measured_cloud cloud = {0};
    bool ok = load_one_cloud(call, 0, &input, error) &&
              check_file(options->output, options->force, input_files(&input), error);
    if (ok) {
        announce_input(&input, &call->front);
        ok = measure_cloud(&input, &cloud, error) && give_homology(call, &cloud, error);
    }
    free_cloud(&cloud);
    free_series(&input);
    return ok;
}
