#include "app/commands/pipeline.h"

bool run_command(const command_call *call, topotip_error *error) {
    input_series input;
    const bool ok = load_series(call, &input, error) && run_pipeline(call, &input, NULL, error);
    free_series(&input);
    return ok;
}
