#include "cli/commands.h"
#include "cli/terminal.h"
#include "io/json.h"

static int report_bars(const options *o, const input_series *input, topotip_error *error) {
    print_input(input, o->quiet);
    topotip_network *network;
    const topotip_status status =
        topotip_network_create(input->frames[0].cloud, &o->settings, &network, error);
    if (status != TOPOTIP_OK)
        return exit_status(status);
    json_t *json = homology_json(network, input->points);
    const bool written = write_file(o->output, write_json, json, error);
    json_decref(json);
    topotip_network_free(network);
    return written ? DONE : FAILED;
}

int homology_command(const options *o, topotip_error *error) {
    input_series input;
    const bool ready = read_cloud(o->operands[0], &o->input, &input, error) &&
                       check_file(o->output, o->force, &input.files, error);
    const int status = ready ? report_bars(o, &input, error) : FAILED;
    free_series(&input);
    return status;
}
