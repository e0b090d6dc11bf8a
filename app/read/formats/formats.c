#include "app/read/formats/formats.h"

#include <string.h>

#include "app/base/numbers.h"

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
    return FAIL(error,
                "%s is a Python pickle, and opening one can run any code; save the numbers with "
                "numpy.save or numpy.savez",
                source->path);
}

bool read_any_format(const char *path, input_series *series, topotip_error *error) {
    static const struct {
        const char *start, *name;
        format_reader read;
    } formats[] = {
        {"\x93NUMPY", "NPY", read_npy},    {"PK\3\4", "NPZ", read_npz},
        {"PK\5\6", "NPZ", read_npz},       {"ITEM: ", "LAMMPS dump", read_lammps},
        {"\x80", "pickle", refuse_pickle}, {"", "table", read_delimited},
    };
    byte_source source;
    char start[1 << 13] = "";
    size_t count, k = 0;
    bool ok = open_bytes(path, &source, error) &&
              read_bytes(&source, start, sizeof start - 1, &count, error) &&
              rewind_bytes(&source, error);
    while (strncmp(start, formats[k].start, strlen(formats[k].start)) != 0)
        k++;
    const bool xyz = looks_like_xyz(start);
    const format_reader read = xyz ? read_xyz : formats[k].read;
    series->format = series->format ? series->format : xyz ? "XYZ" : formats[k].name;
    if (ok && series->request->array && read != read_npz)
        ok = FAIL(error, "--array chooses from an NPZ file, and %s is not one", path);
    ok = ok && read(&source, series, error);
    close_bytes(&source);
    return ok;
}
