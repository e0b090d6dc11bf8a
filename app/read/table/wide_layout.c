#include "app/read/table/wide_layout.h"

#include <stdlib.h>
#include <string.h>

#include "app/base/compare.h"

static const char JOINS[] = "._- :";

static const struct field_name {
    const char *word;
    size_t field;
} FIELD_NAMES[] = {{"x", X_FIELD},         {"y", Y_FIELD},
                   {"z", Z_FIELD},         {"likelihood", SCORE_FIELD},
                   {"score", SCORE_FIELD}, {"confidence", SCORE_FIELD},
                   {"ProbId", SCORE_FIELD}};

/* A column's name as a point's and a field's. */
typedef struct named_field {
    const char *point; /* not ended by a 0 */
    size_t length;
    const struct field_name *field;
    size_t column;
} named_field;

/* Only a bracket that ends the name holds a unit, unlike that of "ear (left).x". */
static size_t length_without_unit(const char *name) {
    size_t length = strlen(name);
    if (length == 0 || !strchr(")]", name[length - 1]))
        return length;
    while (length > 0 && !strchr("([", name[length - 1]))
        length--;
    while (length > 0 && strchr("([ ", name[length - 1]))
        length--;
    return length;
}

/* "x1" and "x_nose", or else "nose.x". */
static bool split_name(const char *name, bool field_first, named_field *split) {
    const size_t length = length_without_unit(name);
    for (size_t i = 0; i < sizeof FIELD_NAMES / sizeof *FIELD_NAMES; i++) {
        const size_t word = strlen(FIELD_NAMES[i].word);
        if (length <= word)
            continue;
        const size_t rest = length - word;
        if (strncasecmp(field_first ? name : name + rest, FIELD_NAMES[i].word, word) != 0)
            continue;
        split->field = &FIELD_NAMES[i];
        if (field_first && strspn(name + word, "0123456789") == rest) {
            split->point = name + word;
            split->length = rest;
            return true;
        }
        split->point = field_first ? name + word + 1 : name;
        split->length = rest - 1;
        if (rest > 1 && strchr(JOINS, name[field_first ? word : rest - 1]))
            return true;
    }
    return false;
}

/* Velocities, forces and what a motion sensor measures have an x and a y too. */
static bool names_a_vector(const char *name) {
    static const char *const words[] = {
        "vel",  "velocity", "acc",       "accel", "acceleration", "accelerometer",
        "gyr",  "gyro",     "gyroscope", "mag",   "magnetometer", "force",
        "grav", "gravity",  "normal",    "err",   "error",        NULL};
    for (const char *word = name; *word; word += strspn(word, JOINS)) {
        const size_t length = strcspn(word, JOINS);
        if (is_one_of(word, length, words))
            return true;
        word += length;
    }
    return false;
}

static int by_point(const void *left, const void *right) {
    const named_field *a = left, *b = right;
    return a->length != b->length ? compare_counts(a->length, b->length)
                                  : strncmp(a->point, b->point, a->length);
}

static int by_column(const void *left, const void *right) {
    const wide_point *a = left, *b = right;
    return compare_counts(a->columns[X_FIELD], b->columns[X_FIELD]);
}

/* The fields are all of one point, which is added if it has one x and one y. */
static bool add_point(const named_field *fields, size_t count, wide_layout *layout) {
    wide_point point = {.columns = {NO_COLUMN, NO_COLUMN, NO_COLUMN, NO_COLUMN}};
    for (const named_field *f = fields; f < fields + count; f++) {
        if (point.columns[f->field->field] != NO_COLUMN)
            return true;
        point.columns[f->field->field] = f->column;
        if (f->field->field == SCORE_FIELD)
            layout->score_name = f->field->word;
    }
    if (point.columns[X_FIELD] == NO_COLUMN || point.columns[Y_FIELD] == NO_COLUMN)
        return true;
    point.name = strndup(fields->point, fields->length);
    if (!point.name)
        return false;
    /* What has a score was tracked, whatever its name. */
    if (names_a_vector(point.name) && point.columns[SCORE_FIELD] == NO_COLUMN)
        free(point.name);
    else
        layout->points[layout->count++] = point;
    return true;
}

/* `fields` has room for every column. False if memory ran out. */
static bool find_points(const column_list *columns, bool field_first, named_field *fields,
                        wide_layout *layout) {
    size_t count = 0;
    for (size_t column = 0; column < columns->width; column++)
        if (split_name(columns->names[column], field_first, &fields[count]))
            fields[count++].column = column;
    qsort(fields, count, sizeof *fields, by_point);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && by_point(&fields[first], &fields[end]) == 0)
            end++;
        if (!add_point(fields + first, end - first, layout))
            return false;
    }
    qsort(layout->points, layout->count, sizeof *layout->points, by_column);
    return true;
}

static void describe_points(wide_layout *layout) {
    layout->dimension = 2;
    layout->is_numbered = true;
    for (const wide_point *p = layout->points; p < layout->points + layout->count; p++) {
        if (p->columns[Z_FIELD] != NO_COLUMN)
            layout->dimension = 3;
        if (p->columns[SCORE_FIELD] == NO_COLUMN)
            layout->score_name = NULL;
        if (p->name[strspn(p->name, "0123456789")] != '\0')
            layout->is_numbered = false;
    }
}

bool find_wide_layout(const column_list *columns, wide_layout *layout, topotip_error *error) {
    *layout = (wide_layout){.points = calloc(columns->width + 1, sizeof *layout->points)};
    named_field *fields = calloc(columns->width + 1, sizeof *fields);
    bool ok = layout->points && fields && find_points(columns, false, fields, layout);
    if (ok && layout->count == 0)
        ok = find_points(columns, true, fields, layout);
    free(fields);
    if (!ok)
        return OUT_OF_MEMORY(error);
    describe_points(layout);
    return true;
}

void free_wide_layout(wide_layout *layout) {
    for (size_t i = 0; i < layout->count; i++)
        free(layout->points[i].name);
    free(layout->points);
}
