#include "app/commands/notices.h"
#include "app/commands/pipeline.h"
#include "app/store/couplings.h"

static bool load_both(const command_call *call, input_series inputs[2], topotip_error *error) {
    for (size_t i = 0; i < 2; i++) {
        if (!load_one_cloud(call, i, &inputs[i], error))
            return false;
        announce_input(&inputs[i], &call->front);
    }
    return true;
}

static bool give_comparison(const command_call *call, const comparison *pair, output_folder *folder,
                            topotip_error *error) {
    const front_end *front = &call->front;
    tell_of_cover(NULL, covering_radius_of(pair), front);
    if (pair->transport->stop != TOPOTIP_STOP_CONVERGED)
        notify(front, WARNING "the solve did not converge (%s). Try %s.",
               topotip_stop_name(pair->transport->stop),
               way_to_converge(pair->transport->stop, &call->options.settings));
    if (call->options.output) {
        announce_writing(front);
        if (!write_couplings(folder, pair, error))
            return false;
    }
    return front->take_comparison(front->context, pair, error);
}

bool compare_command(const command_call *call, topotip_error *error) {
    const bool writes = call->options.output != NULL;
    input_series inputs[2] = {0};
    output_folder folder = {0};
    comparison pair = {0};
    const bool ok = load_both(call, inputs, error) &&
                    (!writes || claim_couplings_folder(inputs, &folder, error)) &&
                    compare_clouds(inputs, writes || call->keeps_couplings, &pair, error) &&
                    give_comparison(call, &pair, &folder, error);
    release_folder(&folder, false);
    free_comparison(&pair);
    free_series(&inputs[0]);
    free_series(&inputs[1]);
    return ok;
}
