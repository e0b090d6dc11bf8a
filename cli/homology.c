#include "cli/commands.h"
#include "cli/terminal.h"
#include "io/json.h"
#include "io/output.h"
#include "io/results/clouds.h"

static int report_bars(const options *o, const input_series *input, topotip_error *error) {
    print_input(input, o->quiet);
    described_cloud cloud;
    int status = exit_status(describe_cloud(input, NULL, &o->run.settings, &cloud, error));
    if (status == DONE) {
        json_t *json = homology_json(cloud.network, &cloud.names);
        status = write_file(o->run.output, write_json, json, error) ? DONE : FAILED;
        json_decref(json);
    }
    free_cloud(&cloud);
    return status;
}

int homology_command(const options *o, topotip_error *error) {
    input_series input;
    const bool ready = read_cloud(o->operands[0], &o->input, &input, error) &&
                       check_file(o->run.output, o->run.force, &input.files, error);
    const int status = ready ? report_bars(o, &input, error) : FAILED;
    free_series(&input);
    return status;
}
