#include "app/read/read.h"

#include "app/base/natural_order.h"
#include "app/base/units.h"
#include "app/read/formats/formats.h"
#include "app/read/memory.h"

static bool read_files(const input_source *sources, size_t source_count, input_series *series,
                       topotip_error *error) {
    path_list *files = &series->sources;
    for (size_t i = 0; i < source_count; i++)
        if (!add_file_or_folder(files, sources[i].name, error))
            return false;
    sort_naturally(files->paths, files->count, sizeof *files->paths);
    for (series->source = 0; series->source < files->count; series->source++)
        if (!read_any_format(files->paths[series->source], series, error))
            return false;
    series->source = 0;
    return true;
}

/* Data that came in memory stays there, but a stream may be longer than memory is. */
static bool read_memory(const input_source *source, input_series *series, topotip_error *error) {
    if (series->options->array)
        return BAD_SETTING(error,
                           OPT("array") " chooses from an NPZ file, an AnnData or an xarray "
                                        "Dataset, and %s is none of those",
                           source->name);
    series->in_memory = true;
    series->store.scratch.in_memory = !source->next_frame;
    if (source->time_unit)
        series->time_unit = time_unit_in(source->time_unit);
    if (!add_path(&series->sources, source->name, error))
        return false;
    return source->next_frame ? read_stream(source, series, error)
                              : read_tables(source, series, error);
}

bool read_input(const input_source *sources, size_t source_count, const command_options *options,
                input_series *series, topotip_error *error) {
    *series = (input_series){.options = options};
    if (sources[0].tables || sources[0].next_frame)
        return read_memory(&sources[0], series, error);
    return read_files(sources, source_count, series, error);
}

bool read_open_input(byte_source *source, const command_options *options, input_piece *live,
                     input_series *series, topotip_error *error) {
    *series =
        (input_series){.options = options, .live = live, .store.scratch.in_memory = live != NULL};
    return add_path(&series->sources, source->path, error) && read_source(source, series, error) &&
           check_unchanged(source, error);
}
