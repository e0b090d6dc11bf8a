#include "app/read/formats/formats.h"

#include <string.h>

#include "app/base/text.h"
#include "app/frames/frame_times.h"
#include "app/read/formats/foreign.h"

format_reader choose_reader(const char *start) {
    static const struct {
        const char *magic;
        format_reader read;
    } formats[] = {
        {"\x93NUMPY", read_npy},
        {"PK\3\4", read_npz},
        {"PK\5\6", read_npz}, /* an empty zip archive */
    };
    for (size_t k = 0; k < sizeof formats / sizeof *formats; k++)
        if (strncmp(start, formats[k].magic, strlen(formats[k].magic)) == 0)
            return formats[k].read;
    if (strncmp(start, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        start += strlen(BYTE_ORDER_MARK);
    if (looks_like_lammps(start))
        return read_lammps;
    if (looks_like_gro(start))
        return read_gro;
    if (looks_like_xyz(start))
        return read_xyz;
    return looks_like_pdb(start) ? read_pdb : read_delimited;
}

bool read_source(byte_source *source, input_series *series, topotip_error *error) {
    char start[1 << 13] = "";
    size_t count;
    source->cancel = series->options->settings.cancel;
    if (!read_bytes(source, start, sizeof start - 1, &count, error) || !rewind_bytes(source, error))
        return false;
    if (!check_is_not_foreign(source, start, count, error))
        return false;
    const format_reader read = choose_reader(start);
    if (series->source == 0)
        series->is_table = read == read_delimited;
    if (series->options->array && read != read_npz)
        return BAD_INPUT(error, OPT("array") " chooses from an NPZ file, and %s is not one",
                         source->path);
    return read(source, series, error);
}

bool read_any_format(const char *path, input_series *series, topotip_error *error) {
    byte_source source;
    bool ok = open_bytes(path, &source, error) && read_source(&source, series, error);
    /* That may also be why it seemed damaged. */
    if (ok || error->status == TOPOTIP_BAD_INPUT)
        ok = check_unchanged(&source, error) && ok;
    close_bytes(&source);
    const bool is_last = series->source + 1 == series->sources.count;
    return ok && (!is_last || check_order_of_files(series, error));
}
