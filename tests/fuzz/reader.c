/* Built once per format, with READER as its function. What it accepts must load, or be refused
 * as bad input, and every refusal must have a reason. */
#include "app/prepare/groups.h"
#include "app/prepare/prepare.h"
#include "app/read/formats/formats.h"
#include "fuzz/input.h"

static void load_every_frame(const input_series *series) {
    for (size_t i = 0; i < series->store.frame_count && i < 8; i++) {
        const input_group group = group_from(series, i);
        topotip_prepared *frame;
        topotip_error error;
        if (source_of(&group).load(&group, 0, &frame, &error) == TOPOTIP_CALLBACK_FAILED)
            abort();
        topotip_prepared_free(frame);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const command_options option_sets[] = {
        {.command = RUN, .every = 1},
        {.columns = {.groups = "1", .weights = "2"}, .drop_missing = true, .max_points = 2},
        {.distances = true},
        {.columns = {.time = "time"}, .box = "none"},
        {.delay = {2, 1}, .window = 2, .drop_missing = true},
    };
    path_text path = file_of(data, size);
    for (size_t i = 0; i < sizeof option_sets / sizeof *option_sets; i++) {
        command_options options = option_sets[i];
        options.settings.memory_limit = 1 << 24;
        input_series series = {.options = &options};
        byte_source source = {0};
        topotip_error error = {0};
        if (!add_path(&series.sources, path.text, &error) ||
            !open_bytes(path.text, &source, &error))
            abort();
        /* One set of options also tries the choice of format. */
        const bool was_read = options.columns.groups ? read_any_format(path.text, &series, &error)
                                                     : READER(&source, &series, &error);
        if (was_read && prepare_frames(&series, &error))
            load_every_frame(&series);
        else
            require_reason(&error);
        close_bytes(&source);
        free_series(&series);
    }
    return 0;
}
