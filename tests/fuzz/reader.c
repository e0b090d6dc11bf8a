/* Built once per format, with READER as its function. What it accepts must load. */
#include "app/prepare/groups.h"
#include "app/read/formats/formats.h"
#include "fuzz/input.h"

static void load_every_frame(const input_series *series) {
    for (size_t i = 0; i < series->store.frame_count && i < 8; i++) {
        const input_group group = group_from(series, i, 0);
        topotip_prepared *frame;
        topotip_error error;
        if (source_of(&group).load(&group, 0, &frame, &error) == TOPOTIP_CALLBACK_FAILED)
            abort();
        topotip_prepared_free(frame);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const input_request requests[] = {
        {.every = 1},
        {.columns = {.groups = "1", .weights = "2"}, .drop_missing = true, .max_points = 2},
        {.distances = true},
        {.delay = {2, 1}, .window = 2, .drop_missing = true},
    };
    path_text path = file_of(data, size);
    for (size_t i = 0; i < sizeof requests / sizeof *requests; i++) {
        input_request request = requests[i];
        request.memory_limit = 1 << 24;
        input_series series = {.request = &request, .format = ""};
        byte_source source = {0};
        topotip_error error;
        if (expand_paths(&(char *){path.text}, 1, &series.files, &error) &&
            open_bytes(path.text, &source, &error) &&
            (i == 1 ? read_any_format(path.text, &series, &error)
                    : READER(&source, &series, &error)) &&
            finish_series(&series, &error))
            load_every_frame(&series);
        close_bytes(&source);
        free_series(&series);
    }
    return 0;
}
