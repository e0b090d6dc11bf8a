#include "app/store/details.h"

#include <stdlib.h>
#include <string.h>

#include "app/base/csv.h"
#include "app/base/json.h"
#include "app/base/numbers.h"

static const char *const NAMES[DETAIL_TABLES][2] = {
    {"bars.csv", "cycle,dim,birth,death,track,reference_cycle,cut_off,prominence"},
    {"cycles.csv", "cycle,point,weight"},
    {"edges.csv", "cycle,from,to"},
    {"points.csv", "point"},
    {"triangles.csv", "cycle,a,b,c"},
    {"field.csv", "point,landmark,field"},
};

static bool is_wanted(const run_results *run, size_t table) {
    return table == TRIANGLES ? run->request.settings.dimensions & TOPOTIP_H2
                              : table != FIELD || run->input->request->landmarks > 0;
}

json_t *with_detail_names(json_t *names, const run_results *run) {
    for (size_t k = 0; k < DETAIL_TABLES; k++)
        if (is_wanted(run, k))
            names = append_json(names, json_string(NAMES[k][0]));
    return names;
}

/* A coordinate must not pass for one of our columns. */
static void put_coordinate_name(FILE *file, const char *name, const char *suffix) {
    static const char *const ours[] = {"time", "point", "field", "id", "group", "weight", ""};
    bool taken = is_whole_number(name);
    for (size_t i = 0; i < sizeof ours / sizeof *ours; i++)
        taken |= strcmp(name, ours[i]) == 0;
    fputc(',', file);
    put_text(file, taken ? "x_" : "", name, suffix);
}

bool open_details(const output_folder *folder, const run_results *run, detail_tables *tables,
                  topotip_error *error) {
    const input_series *input = run->input;
    const run_request *request = &run->request;
    const size_t d = input->axes.width;
    const bool lifted = request->settings.geodesic == TOPOTIP_EMBED_LIFTED &&
                        !input->request->distances &&
                        (request->schedule.steps > 0 || request->schedule.keyframes > 0);
    *tables = (detail_tables){.folder = folder->path, .coordinate_columns = lifted ? 2 * d : d};
    for (size_t k = 0; k < DETAIL_TABLES; k++) {
        if (!is_wanted(run, k))
            continue;
        FILE *file = tables->files[k] =
            fopen(join_path(folder->stage.text, NAMES[k][0]).text, "wbe");
        if (!file)
            return cannot_write(join_path(folder->path, NAMES[k][0]).text, error);
        fprintf(file, "%stime,%s%s", has_groups(run) ? "group," : "", NAMES[k][1],
                k == POINTS ? "" : "\n");
    }
    for (size_t k = 0; k < tables->coordinate_columns; k++)
        put_coordinate_name(tables->files[POINTS], input->axes.names[k % d],
                            k < d ? "" : "_lifted");
    fprintf(tables->files[POINTS], ",field%s%s\n", input->weight_name ? ",weight" : "",
            input->id_name ? ",id" : "");
    return true;
}

bool close_details(detail_tables *tables, topotip_error *error) {
    bool ok = true;
    for (size_t k = 0; k < DETAIL_TABLES; k++) {
        if (tables->files[k] && fclose(tables->files[k]) != 0 && ok)
            ok = cannot_write(join_path(tables->folder, NAMES[k][0]).text, error);
        tables->files[k] = NULL;
    }
    return ok;
}

typedef struct frame_writer {
    const detail_tables *tables;
    const topotip_row *row;
    point_names names;
    number_text time;
} frame_writer;

/* Writes the group, the time and a number, and returns the table's stream. */
static FILE *start_row(const frame_writer *w, size_t table, size_t number) {
    FILE *file = w->tables->files[table];
    put_group(file, w->tables->group->name);
    fputs(w->time.text, file);
    put_count(file, number);
    return file;
}

static void put_simplices(const frame_writer *w, size_t table, size_t cycle, const size_t *points,
                          size_t count, size_t size) {
    for (size_t i = 0; i < count; i++) {
        FILE *file = start_row(w, table, cycle);
        for (size_t k = 0; k < size; k++)
            put_count(file, number_of(&w->names, *points++));
        fputc('\n', file);
    }
}

static void put_member(const frame_writer *w, size_t cycle, size_t point, double weight) {
    FILE *file = start_row(w, CYCLES, cycle);
    put_count(file, number_of(&w->names, point));
    put_numbers(file, &weight, 1);
    fputc('\n', file);
}

static void put_cycle(const frame_writer *w, size_t cycle) {
    const topotip_bar *bar = &w->row->network->bars[cycle];
    const size_t partner = w->row->transport->partners[cycle];
    FILE *file = start_row(w, BARS, cycle);
    put_numbers(file, (const double[]){bar->dimension, bar->birth, bar->death}, 3);
    fprintf(file, ",%zu,", w->row->tracks[cycle]);
    if (partner != TOPOTIP_DIAGONAL)
        fprintf(file, "%zu", partner);
    fprintf(file, ",%d,%.6g\n", bar->cut_off, bar->prominence);
    for (size_t i = 0; i < (bar->weights ? w->row->points : bar->point_count); i++)
        if (!bar->weights)
            put_member(w, cycle, bar->points[i], 1);
        else if (bar->weights[i] > 0)
            put_member(w, cycle, i, bar->weights[i]);
    put_simplices(w, EDGES, cycle, bar->edges, bar->edge_count, 2);
    if (bar->dimension == 2)
        put_simplices(w, TRIANGLES, cycle, bar->simplices, bar->simplex_count, 3);
}

static void put_points(const frame_writer *w, const double *coordinates, size_t dimension) {
    const input_series *input = w->tables->group->input;
    for (size_t i = 0; i < w->row->points; i++) {
        FILE *file = start_row(w, POINTS, number_of(&w->names, i));
        put_numbers(file, coordinates + i * dimension, dimension);
        for (size_t k = dimension; k < w->tables->coordinate_columns; k++)
            fputs(",0", file);
        put_numbers(file, &w->row->transport->field[i], 1);
        if (input->weight_name)
            put_numbers(file, &w->row->network->cloud.weights[i], 1);
        if (input->id_name) {
            fputc(',', file);
            put_text(file, "", label_of(&w->names, i), "");
        }
        fputc('\n', file);
    }
}

/* Every point of the input takes its landmark's value. */
static void put_field(const frame_writer *w) {
    const size_t *owners = w->row->input->landmark_of_row;
    for (size_t row = 0; row < (owners ? w->row->input->source_rows : w->row->points); row++) {
        const size_t landmark = owners ? owners[row] : row;
        fprintf(start_row(w, FIELD, w->names.loaded.numbers[row]), ",%zu,%s\n",
                number_of(&w->names, landmark),
                format_number(w->row->transport->field[landmark]).text);
    }
}

static bool put_frame(const frame_writer *w, topotip_error *error) {
    const topotip_cloud cloud = w->row->network->cloud;
    for (size_t cycle = 0; cycle < w->row->cycles; cycle++)
        put_cycle(w, cycle);
    if (w->tables->files[FIELD])
        put_field(w);
    if (!cloud.is_distances) {
        put_points(w, cloud.coordinates, cloud.dimension);
        return true;
    }
    const size_t axes = w->tables->coordinate_columns;
    double *places = calloc(cloud.count, axes * sizeof *places);
    const bool ok = (places || OUT_OF_MEMORY(error)) &&
                    topotip_classical_scaling(cloud, axes, places, error) == TOPOTIP_OK;
    if (ok)
        put_points(w, places, axes);
    free(places);
    return ok;
}

static bool check_streams(const detail_tables *tables, topotip_error *error) {
    for (size_t k = 0; k < DETAIL_TABLES; k++)
        if (tables->files[k] && ferror(tables->files[k]))
            return cannot_write(join_path(tables->folder, NAMES[k][0]).text, error);
    return true;
}

bool write_details(const detail_tables *tables, const topotip_row *row, topotip_error *error) {
    frame_writer w = {.tables = tables, .row = row, .time = format_number(row->time)};
    const bool ok = name_points(tables->group, row->frame, row->input, &w.names, error) &&
                    put_frame(&w, error) && check_streams(tables, error);
    free_loaded(&w.names.loaded);
    return ok;
}

bool hold_details(const detail_tables *like, held_details *held, topotip_error *error) {
    held->tables =
        (detail_tables){.folder = like->folder, .coordinate_columns = like->coordinate_columns};
    for (size_t k = 0; k < DETAIL_TABLES; k++)
        if (like->files[k] &&
            !(held->tables.files[k] = open_memstream(&held->texts[k], &held->sizes[k])))
            return OUT_OF_MEMORY(error);
    return true;
}

bool pass_on_details(held_details *held, const detail_tables *tables, topotip_error *error) {
    if (!close_details(&held->tables, error))
        return false;
    for (size_t k = 0; k < DETAIL_TABLES; k++)
        if (tables->files[k])
            fwrite(held->texts[k], 1, held->sizes[k], tables->files[k]);
    return check_streams(tables, error);
}

void free_held(held_details *held) {
    close_details(&held->tables, &(topotip_error){0});
    for (size_t k = 0; k < DETAIL_TABLES; k++)
        free(held->texts[k]);
}
