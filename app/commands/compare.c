#include <math.h>

#include "app/base/json.h"
#include "app/commands/commands.h"
#include "app/run/clouds.h"
#include "app/run/notices.h"
#include "app/store/couplings.h"

typedef struct pair {
    input_series inputs[2];
    measured_cloud clouds[2];
    topotip_transport *transport;
    output_folder folder;
} pair;

static topotip_status report(const options *o, const front_end *front, pair *p,
                             topotip_error *error) {
    json_t *json = comparison_json(p->transport, p->clouds[1].network, &p->clouds[1].names);
    const double radius =
        fmax(p->clouds[0].prepared->covering_radius, p->clouds[1].prepared->covering_radius);
    if (o->input.landmarks > 0)
        json = set_json(json, "covering_radius", json_real(radius));
    tell_of_cover(radius, front->notices);
    const comparison content = {p->clouds[0].network, p->clouds[1].network, p->transport, json};
    if (o->run.output)
        announce_writing(front);
    const bool written = (!o->run.output || write_couplings(&p->folder, &content, error)) &&
                         give_answer(NULL, front, write_json, json, error) == TOPOTIP_OK;
    json_decref(json);
    warn_of_stop(p->transport, front->notices);
    return written ? TOPOTIP_OK : TOPOTIP_CALLBACK_FAILED;
}

static topotip_status compare(const options *o, const front_end *front, pair *p,
                              topotip_error *error) {
    const run_request *request = &o->run;
    for (size_t i = 0; i < 2; i++) {
        if (!read_cloud(o->operands[i], &o->input, &p->inputs[i], error))
            return TOPOTIP_BAD_INPUT;
        announce_input(&p->inputs[i], front);
    }
    const path_list files[] = {p->inputs[0].files, p->inputs[1].files};
    if (request->output &&
        !claim_couplings_folder(request->output, request->force, files, &p->folder, error))
        return TOPOTIP_CALLBACK_FAILED;
    topotip_status status = measure_clouds(p->inputs, 2, &request->settings, p->clouds, error);
    if (status == TOPOTIP_OK)
        status = compare_clouds(p->clouds, &request->settings, request->output != NULL,
                                &p->transport, error);
    return status == TOPOTIP_OK ? report(o, front, p, error) : status;
}

topotip_status compare_command(const options *o, const front_end *front, topotip_error *error) {
    pair p = {0};
    const topotip_status status = compare(o, front, &p, error);
    release_folder(&p.folder, false);
    topotip_transport_free(p.transport);
    for (size_t i = 0; i < 2; i++) {
        free_cloud(&p.clouds[i]);
        free_series(&p.inputs[i]);
    }
    return status;
}
