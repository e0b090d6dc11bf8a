#include "app/read/formats/formats.h"

#include <string.h>

#include "app/base/numbers.h"
#include "app/base/text.h"

/* A count alone on the first line, any second line, and then a species and three numbers. */
static bool looks_like_xyz(const char *text) {
    const char *place = text + (strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
    char words[4][64], line[256];
    for (int number = 1; number <= 3; number++) {
        const char *start = place;
        snprintf(line, sizeof line, "%.*s", (int)skip_line(&place), start);
        const int count =
            sscanf(line, "%63s %63s %63s %63s", words[0], words[1], words[2], words[3]);
        if (number == 1 && (count != 1 || !is_whole_number(words[0])))
            return false;
        if (number == 2 && strcasestr(line, "Properties="))
            return true;
        if (number == 3 && (count < 4 || !looks_like_number(words[3])))
            return false;
    }
    return true;
}

static bool refuse_pickle(byte_source *source, input_series *series, topotip_error *error) {
    (void)series;
    return BAD_INPUT(
        error,
        "%s is a Python pickle, and opening one can run any code; save the numbers with "
        "numpy.save or numpy.savez",
        source->path);
}

/* By the first bytes of the file, which end in a 0. */
static format_reader choose_reader(const char *start) {
    static const struct {
        const char *magic;
        format_reader read;
    } formats[] = {
        {"\x93NUMPY", read_npy}, {"PK\3\4", read_npz},    {"PK\5\6", read_npz},
        {"ITEM: ", read_lammps}, {"\x80", refuse_pickle},
    };
    if (looks_like_xyz(start))
        return read_xyz;
    for (size_t k = 0; k < sizeof formats / sizeof *formats; k++)
        if (strncmp(start, formats[k].magic, strlen(formats[k].magic)) == 0)
            return formats[k].read;
    return read_delimited;
}

static bool read_source(byte_source *source, input_series *series, topotip_error *error) {
    char start[1 << 13] = "";
    size_t count;
    source->cancel = series->options->settings.cancel;
    if (!read_bytes(source, start, sizeof start - 1, &count, error) || !rewind_bytes(source, error))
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
    const bool ok = open_bytes(path, &source, error) && read_source(&source, series, error);
    close_bytes(&source);
    return ok;
}
