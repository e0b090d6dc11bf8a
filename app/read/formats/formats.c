#include "app/read/formats/formats.h"

#include <string.h>

#include "app/base/numbers.h"
#include "app/base/text.h"

typedef struct line_start {
    char text[256];
    char words[4][64];
    int word_count;
} line_start;

/* The beginning of the line at *text, which it moves past. */
static line_start take_line(const char **text) {
    line_start line;
    const char *start = *text;
    const size_t length = skip_line(text);
    snprintf(line.text, sizeof line.text, "%.*s", (int)length, start);
    line.word_count = sscanf(line.text, "%63s %63s %63s %63s", line.words[0], line.words[1],
                             line.words[2], line.words[3]);
    return line;
}

/* A count alone on the first line, any second line, and then a species and three numbers. */
static bool looks_like_xyz(const char *text) {
    if (strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        text += strlen(BYTE_ORDER_MARK);
    const line_start count = take_line(&text);
    if (count.word_count != 1 || !is_whole_number(count.words[0]))
        return false;
    const line_start comment = take_line(&text);
    if (strcasestr(comment.text, "Properties="))
        return true;
    const line_start atom = take_line(&text);
    return atom.word_count == 4 && looks_like_number(atom.words[3]);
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
        {"\x93NUMPY", read_npy}, {"PK\3\4", read_npz},
        {"PK\5\6", read_npz}, /* an empty zip archive */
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
