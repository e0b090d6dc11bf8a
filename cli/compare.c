#include "cli/commands.h"
#include "cli/process.h"
#include "cli/terminal.h"
#include "io/couplings.h"
#include "io/json.h"

typedef struct pair {
    input_series inputs[2];
    topotip_network *networks[2];
    topotip_reference *reference;
    topotip_transport *transport;
} pair;

static topotip_status solve(const options *o, pair *p, topotip_error *error) {
    const topotip_frame frames[2] = {p->inputs[0].frames[0], p->inputs[1].frames[0]};
    double scale;
    topotip_status status = topotip_series_scale(frames, 2, 0, &scale, error);
    for (size_t i = 0; i < 2 && status == TOPOTIP_OK; i++)
        status = topotip_network_create(frames[i].cloud, &o->settings, &p->networks[i], error);
    if (status == TOPOTIP_OK)
        status =
            topotip_reference_create(p->networks[0], scale, &o->settings, &p->reference, error);
    if (status == TOPOTIP_OK)
        status = topotip_transport_solve(p->reference, p->networks[1], o->output != NULL,
                                         &p->transport, error);
    return status;
}

static int report(const options *o, const pair *p, const output_folder *folder,
                  topotip_error *error) {
    json_t *json = comparison_json(p->transport, p->networks[1], p->inputs[1].points);
    const comparison content = {p->networks[0], p->networks[1], p->transport, json};
    if (o->output)
        finish_uninterrupted();
    const bool written = (!o->output || write_folder(folder, &content, error)) &&
                         write_file(NULL, write_json, json, error);
    json_decref(json);
    if (p->transport->stop != TOPOTIP_STOP_CONVERGED)
        fprintf(stderr, "Warning: the solve did not converge (%s).\n",
                topotip_stop_name(p->transport->stop));
    return written ? DONE : FAILED;
}

int compare_command(const options *o, topotip_error *error) {
    const output_folder folder = couplings_folder(o->output, o->force);
    pair p = {0};
    bool ready = true;
    for (size_t i = 0; i < 2 && ready; i++) {
        ready = read_cloud(o->operands[i], &o->input, &p.inputs[i], error) &&
                (!o->output || check_folder(&folder, &p.inputs[i].files, error));
        if (ready)
            print_input(&p.inputs[i], o->quiet);
    }
    int status = ready ? exit_status(solve(o, &p, error)) : FAILED;
    if (status == DONE)
        status = report(o, &p, &folder, error);
    topotip_transport_free(p.transport);
    topotip_reference_free(p.reference);
    for (size_t i = 0; i < 2; i++) {
        topotip_network_free(p.networks[i]);
        free_series(&p.inputs[i]);
    }
    return status;
}
