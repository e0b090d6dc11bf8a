#include "app/base/json.h"
#include "app/commands/commands.h"
#include "app/run/clouds.h"
#include "app/run/notices.h"

static topotip_status report_bars(const options *o, const input_series *input,
                                  const front_end *front, topotip_error *error) {
    announce_input(input, front);
    measured_cloud cloud = {0};
    topotip_status status = measure_clouds(input, 1, &o->run.settings, &cloud, error);
    if (status == TOPOTIP_OK) {
        json_t *json = homology_json(cloud.network, &cloud.names);
        if (o->input.landmarks > 0)
            json = set_json(json, "covering_radius", json_real(cloud.prepared->covering_radius));
        tell_of_cover(cloud.prepared->covering_radius, front->notices);
        status = give_answer(o->run.output, front, write_json, json, error);
        json_decref(json);
    }
    free_cloud(&cloud);
    return status;
}

topotip_status homology_command(const options *o, const front_end *front, topotip_error *error) {
    input_series input;
    topotip_status status = status_of_reading(read_cloud(o->operands[0], &o->input, &input, error));
    if (status == TOPOTIP_OK)
        status = status_of(check_file(o->run.output, o->run.force, &input.files, error));
    if (status == TOPOTIP_OK)
        status = report_bars(o, &input, front, error);
    free_series(&input);
    return status;
}
