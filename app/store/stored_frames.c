#include "app/store/stored_frames.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/base/compare.h"

/* The pairs that are drawn, along a side and in all. */
enum { MOST_PAIRED = 200, MOST_PAIRS = 200000 };

enum { POINT_ROWS, BAR_ROWS, EDGE_ROWS, DETAILS };

/* The leading columns of those tables, after the time. */
enum { POINT_NUMBER = 1, FIRST_COORDINATE };
enum { BAR_CYCLE = 1, BAR_DIMENSION, BAR_BIRTH, BAR_DEATH, BAR_TRACK, BAR_COLUMNS };
enum { EDGE_CYCLE = 1, EDGE_FROM, EDGE_TO, EDGE_COLUMNS };

typedef struct reader {
    const char *path;
    stored_rows tables[DETAILS];
    size_t field_column, cluster_column;
    const stored_results *group;
    size_t frame;
    buffer numbers; /* of the frame's points */
    buffer packed;  /* the frame's three arrays */
} reader;

bool tables_disagree(const char *path, topotip_error *error) {
    return FILE_ERROR(error, "the tables in %s do not agree with each other", path);
}

static bool is_in_frame(const stored_rows *rows, const stored_results *group, size_t frame) {
    if (rows->ended || number_in(&rows->row, TIME_COLUMN) != time_at(group, frame))
        return false;
    return !group->name || strcmp(rows->row.group, group->curves.body[0].group) == 0;
}

static bool read_point(reader *r, stored_frame *frame, topotip_error *error) {
    const stored_rows *rows = &r->tables[POINT_ROWS];
    const size_t d = r->group->dimension;
    double number;
    if (!reserve(&r->packed, (d + POINT_EXTRAS) * sizeof(double), error))
        return false;
    double *point = (double *)(r->packed.data + r->packed.size);
    r->packed.size += (d + POINT_EXTRAS) * sizeof(double);
    point[d + POINT_CLUSTER] = number_in(&rows->row, r->cluster_column);
    frame->point_count++;
    return take_numbers(rows, POINT_NUMBER, 1, &number, error) &&
           take_numbers(rows, FIRST_COORDINATE, d, point, error) &&
           take_numbers(rows, r->field_column, 1, point + d + POINT_FIELD, error) &&
           extend(&r->numbers, &number, sizeof number, error);
}

static bool read_bar(reader *r, stored_frame *frame, topotip_error *error) {
    double cells[BAR_COLUMNS];
    if (!take_numbers(&r->tables[BAR_ROWS], TIME_COLUMN, BAR_COLUMNS, cells, error))
        return false;
    const stored_bar bar = {.dimension = cells[BAR_DIMENSION],
                            .birth = cells[BAR_BIRTH],
                            .death = cells[BAR_DEATH],
                            .track = cells[BAR_TRACK]};
    frame->bar_count++;
    return extend(&r->packed, &bar, sizeof bar, error);
}

/* A frame's points are in ascending order. */
static bool read_edge(reader *r, stored_frame *frame, topotip_error *error) {
    double cells[EDGE_COLUMNS];
    if (!take_numbers(&r->tables[EDGE_ROWS], TIME_COLUMN, EDGE_COLUMNS, cells, error))
        return false;
    if (cells[EDGE_CYCLE] < 0 || cells[EDGE_CYCLE] >= (double)frame->bar_count ||
        frame->point_count == 0)
        return tables_disagree(r->path, error);
    stored_edge edge = {.cycle = (size_t)cells[EDGE_CYCLE]};
    const double *numbers = (const double *)r->numbers.data;
    for (size_t k = 0; k < 2; k++) {
        const double *found =
            bsearch(&cells[EDGE_FROM + k], numbers, frame->point_count, sizeof *found, ascending);
        if (!found)
            return tables_disagree(r->path, error);
        edge.ends[k] = (size_t)(found - numbers);
    }
    frame->edge_count++;
    return extend(&r->packed, &edge, sizeof edge, error);
}

typedef bool (*detail_reader)(reader *r, stored_frame *frame, topotip_error *error);

static bool store_frame(reader *r, scratch_file *scratch, topotip_error *error) {
    static const detail_reader read[DETAILS] = {
        [POINT_ROWS] = read_point, [BAR_ROWS] = read_bar, [EDGE_ROWS] = read_edge};
    stored_frame *frame = &r->group->frames[r->frame];
    frame->offset = scratch->size;
    r->packed.size = r->numbers.size = 0;
    for (size_t k = 0; k < DETAILS; k++)
        while (is_in_frame(&r->tables[k], r->group, r->frame))
            if (!read[k](r, frame, error) || !next_row(&r->tables[k], error))
                return false;
    return (frame->point_count > 0 || tables_disagree(r->path, error)) &&
           append_scratch(scratch, r->packed.data, r->packed.size, error);
}

/* From the column `first` on. header->count if there is none. */
static size_t find_column(const stored_row *header, size_t first, const char *name) {
    size_t column = first;
    while (column < header->count && strcmp(header->cells[column], name) != 0)
        column++;
    return column;
}

static bool open_details(reader *r, topotip_error *error) {
    static const char *const layouts[DETAILS][2] = {
        {"points.csv", "time,point"},
        {"bars.csv", "time,cycle,dim,birth,death,track"},
        {"edges.csv", "time,cycle,from,to"}};
    for (size_t k = 0; k < DETAILS; k++) {
        stored_rows *rows = &r->tables[k];
        if (!open_rows(r->path, layouts[k][0], layouts[k][1], r->group->name != NULL, false, rows,
                       error))
            return false;
        if (k == POINT_ROWS) {
            r->field_column = find_column(&rows->row, 0, "field");
            r->cluster_column = find_column(&rows->row, r->field_column, "cluster");
        }
        if (!next_row(rows, error))
            return false;
    }
    if (r->field_column >= r->tables[POINT_ROWS].columns ||
        r->field_column < FIRST_COORDINATE + r->group->dimension)
        return tables_disagree(r->path, error);
    return true;
}

bool store_frames(const char *path, stored_folder *folder, topotip_error *error) {
    reader r = {.path = path, .group = folder->groups};
    bool ok = open_details(&r, error);
    for (; ok && r.group < folder->groups + folder->group_count; r.group++)
        for (r.frame = 0; ok && r.frame < r.group->curves.rows; r.frame++)
            ok = check_not_cancelled(folder->cancel, error) &&
                 store_frame(&r, &folder->scratch, error);
    for (size_t k = 0; k < DETAILS; k++) {
        if (ok && !r.tables[k].ended)
            ok = tables_disagree(path, error);
        close_rows(&r.tables[k]);
    }
    free(r.numbers.data);
    free(r.packed.data);
    return ok;
}

bool load_stored_frame(const stored_results *results, size_t number, stored_frame *frame,
                       topotip_error *error) {
    *frame = results->frames[number];
    const size_t values = frame->point_count * (results->dimension + POINT_EXTRAS);
    const size_t bytes = values * sizeof(double) + frame->bar_count * sizeof(stored_bar) +
                         frame->edge_count * sizeof(stored_edge);
    frame->points = malloc(bytes);
    if (!frame->points)
        return OUT_OF_MEMORY(error);
    frame->bars = (stored_bar *)(frame->points + values);
    frame->edges = (stored_edge *)(frame->bars + frame->bar_count);
    if (read_scratch(results->scratch, frame->offset, frame->points, bytes, error))
        return true;
    free(frame->points);
    return false;
}

/* Other groups' times have empty cells. Returns whether the row had enough numbers of its own. */
static bool take_pairs_row(const stored_row *row, const stored_results *group, double *values) {
    size_t own = 0, taken = 0;
    for (size_t column = 1; column < row->count && taken < group->paired; column++) {
        if (*row->cells[column] == '\0')
            continue;
        if (own == paired_row(group, taken)) {
            values[taken] = number_in(row, column);
            if (isnan(values[taken]))
                return false;
            taken++;
        }
        own++;
    }
    return taken == group->paired;
}

static bool read_pairs(stored_rows *rows, stored_results *group, size_t most, const char *path,
                       topotip_error *error) {
    group->paired = group->curves.rows < most ? group->curves.rows : most;
    group->pairs = calloc(group->paired, group->paired * sizeof *group->pairs);
    if (!group->pairs)
        return OUT_OF_MEMORY(error);
    size_t taken = 0;
    for (size_t i = 0; i < group->curves.rows; i++) {
        if (!is_in_frame(rows, group, i))
            return tables_disagree(path, error);
        if (i == paired_row(group, taken)) {
            if (!take_pairs_row(&rows->row, group, group->pairs + group->paired * taken))
                return tables_disagree(path, error);
            taken++;
        }
        if (!next_row(rows, error))
            return false;
    }
    return true;
}

bool store_pairs(const char *path, stored_folder *folder, topotip_error *error) {
    const double most = fmin(fmax(sqrt(MOST_PAIRS / (double)folder->group_count), 2), MOST_PAIRED);
    stored_rows rows;
    bool ok =
        open_rows(path, "pairs.csv", "time", folder->groups->name != NULL, false, &rows, error) &&
        next_row(&rows, error);
    for (size_t g = 0; ok && g < folder->group_count; g++)
        ok = read_pairs(&rows, &folder->groups[g], (size_t)most, path, error);
    close_rows(&rows);
    return ok;
}
