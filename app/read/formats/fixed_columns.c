#include "app/read/formats/fixed_columns.h"

#include <stdlib.h>
#include <string.h>

#include "app/base/numbers.h"
#include "app/frames/collect.h"

field_text cut_field(const char *line, field_place place) {
    size_t start = place.start, end = strnlen(line, place.start + place.width);
    while (start < end && strchr(" \t", line[start]))
        start++;
    while (start < end && strchr(" \t", line[end - 1]))
        end--;
    field_text field = {""};
    if (start < end && end - start <= WIDEST_FIELD)
        memcpy(field.text, line + start, end - start);
    return field;
}

bool scan_fields(const char *line, field_place first, size_t count, double *numbers) {
    for (size_t k = 0; k < count; k++, first.start += first.width) {
        const field_text field = cut_field(line, first);
        const char *rest = field.text;
        if (!pass_number(&rest, &numbers[k]) || *rest)
            return false;
    }
    return true;
}

bool has_three_fields(const char *line, field_place x) {
    if (strlen(line) < x.start + 3 * x.width)
        return false;
    for (size_t k = 0; k < 3; k++, x.start += x.width)
        if (strpbrk(cut_field(line, x).text, " \t"))
            return false;
    return true;
}

/* Past five digits, writers start again from 0, or write stars, letters or the same number. */
static size_t choose_id(const char *serial, atom_ids *ids) {
    size_t id = is_count(serial) ? strtoull(serial, NULL, 10) : 0;
    if (id == 0 || id > MOST_SERIAL || ids->is_taken[id] || ids->highest >= MOST_SERIAL)
        id = ids->highest + 1;
    if (id <= MOST_SERIAL)
        ids->is_taken[id] = true;
    if (id > ids->highest)
        ids->highest = id;
    return id;
}

static bool add_word(field_text field, buffer *words, topotip_error *error) {
    for (char *space = strpbrk(field.text, " \t"); space; space = strpbrk(space, " \t"))
        *space = '_';
    return extend_text(words, " ", error) &&
           extend_text(words, *field.text ? field.text : "blank", error);
}

bool hold_atom(trajectory *file, const char *line, const field_place *fields, size_t count,
               atom_ids *ids, atom_frame *frame, topotip_error *error) {
    buffer *held = &frame->held_atoms;
    const size_t id = choose_id(cut_field(line, fields[0]).text, ids);
    if (!check_frame_size(file->series, ++frame->count, 3, false, error) ||
        !extend(held, &file->text.lines_used, sizeof(size_t), error) ||
        !extend_text(held, format_count(id).text, error))
        return false;
    for (size_t k = 0; k < count; k++)
        if (!add_word(cut_field(line, fields[k]), held, error))
            return false;
    return extend(held, "", 1, error);
}
