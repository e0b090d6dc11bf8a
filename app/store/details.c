#include "app/store/details.h"

#include <stdlib.h>
#include <string.h>

#include "app/base/csv.h"
#include "app/base/json.h"
#include "app/base/numbers.h"
#include "app/store/event_details.h"

static const struct {
    const char *file, *header;
} TABLES[DETAIL_TABLES] = {
    [BARS] = {"bars.csv", "time,cycle,dim,birth,death,track,reference_cycle,cut_off,prominence\n"},
    [CYCLES] = {"cycles.csv", "time,cycle,point,weight\n"},
    [EDGES] = {"edges.csv", "time,cycle,from,to\n"},
    [TRIANGLES] = {"triangles.csv", "time,cycle,a,b,c\n"},
    [FIELD] = {"field.csv", "time,point,landmark,field\n"},
    [DRIVERS] = {"drivers.csv", "event,coordinate,share\n"},
    /* open_details adds the columns that depend on the input. */
    [POINTS] = {"points.csv", "time,point"},
    [CHANGES] = {"changes.csv", "event,time,point"},
};

static bool is_wanted(const run_results *run, size_t table) {
    if (table == TRIANGLES)
        return run->options.settings.dimensions & TOPOTIP_H2;
    return table != FIELD || run->options.landmarks > 0;
}

json_t *with_detail_names(json_t *names, const run_results *run) {
    for (size_t k = 0; k < DETAIL_TABLES; k++)
        if (is_wanted(run, k))
            names = append_json(names, json_string(TABLES[k].file));
    return names;
}

/* A coordinate must not pass for one of our columns. */
static void put_coordinate_name(FILE *file, const char *name, const char *suffix) {
    static const char *const ours[] = {"time",  "point",  "field",   "id",
                                       "group", "weight", "cluster", ""};
    bool taken = is_whole_number(name);
    for (size_t i = 0; i < sizeof ours / sizeof *ours; i++)
        taken = taken || strcmp(name, ours[i]) == 0;
    fputc(',', file);
    put_text(file, taken ? "x_" : "", name, suffix);
}

bool open_details(const output_folder *folder, const run_results *run, detail_tables *tables,
                  topotip_error *error) {
    const input_series *input = run->input;
    const command_options *options = &run->options;
    const size_t d = input->axes.width;
    const bool lifted = options->settings.geodesic == TOPOTIP_EMBED_LIFTED &&
                        !input->options->distances &&
                        (options->steps > 0 || options->keyframes > 0);
    *tables = (detail_tables){.folder = folder->path, .coordinate_columns = lifted ? 2 * d : d};
    for (size_t k = 0; k < DETAIL_TABLES; k++) {
        if (!is_wanted(run, k))
            continue;
        FILE *file = fopen(join_path(folder->stage.text, TABLES[k].file).text, "wbe");
        tables->files[k] = file;
        if (!file)
            return cannot_write(join_path(folder->path, TABLES[k].file).text, error);
        fprintf(file, "%s%s", has_groups(run) ? "group," : "", TABLES[k].header);
    }
    for (size_t k = 0; k < tables->coordinate_columns; k++)
        put_coordinate_name(tables->files[POINTS], input->axes.names[k % d],
                            k < d ? "" : "_lifted");
    fprintf(tables->files[POINTS], ",field%s%s,cluster\n", input->weight_name ? ",weight" : "",
            input->id_name ? ",id" : "");
    fprintf(tables->files[CHANGES], "%s,score,significant\n", input->id_name ? ",id" : "");
    return true;
}

bool close_details(detail_tables *tables, topotip_error *error) {
    bool ok = true;
    for (size_t k = 0; k < DETAIL_TABLES; k++) {
        if (tables->files[k] && fclose(tables->files[k]) != 0 && ok)
            ok = cannot_write(join_path(tables->folder, TABLES[k].file).text, error);
        tables->files[k] = NULL;
    }
    return ok;
}

typedef struct frame_writer {
    const detail_tables *tables;
    const input_group *group;
    const topotip_row *row;
    point_names names;
    number_text time;
} frame_writer;

/* Writes the group, the time and a number, and returns the table's stream. */
static FILE *start_row(const frame_writer *w, size_t table, size_t number) {
    FILE *file = w->tables->files[table];
    put_group(file, w->group->name);
    fputs(w->time.text, file);
    put_count(file, number);
    return file;
}

static void put_simplices(const frame_writer *w, size_t table, size_t cycle, const size_t *points,
                          size_t count, size_t size) {
    for (size_t i = 0; i < count; i++) {
        FILE *file = start_row(w, table, cycle);
        for (size_t k = 0; k < size; k++)
            put_count(file, number_of(&w->names, points[i * size + k]));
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
    put_count(file, w->row->tracks[cycle]);
    put_count_if_any(file, partner);
    fprintf(file, ",%d,%.6g\n", bar->cut_off, bar->prominence);
    if (bar->weights) {
        for (size_t point = 0; point < w->row->points; point++)
            if (bar->weights[point] > 0)
                put_member(w, cycle, point, bar->weights[point]);
    } else {
        for (size_t i = 0; i < bar->point_count; i++)
            put_member(w, cycle, bar->points[i], 1);
    }
    put_simplices(w, EDGES, cycle, bar->edges, bar->edge_count, 2);
    if (bar->dimension == 2)
        put_simplices(w, TRIANGLES, cycle, bar->simplices, bar->simplex_count, 3);
}

static void put_points(const frame_writer *w, const double *coordinates, size_t dimension) {
    const input_series *input = w->group->input;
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
        put_count_if_any(file, w->row->clusters[i]);
        fputc('\n', file);
    }
}

/* Every point of the input takes its landmark's value. */
static void put_field(const frame_writer *w) {
    const size_t *owners = w->row->input->landmark_of_row;
    const size_t rows = owners ? w->row->input->source_rows : w->row->points;
    for (size_t row = 0; row < rows; row++) {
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
    if (!places)
        return OUT_OF_MEMORY(error);
    const bool ok = topotip_classical_scaling(cloud, axes, places, error) == TOPOTIP_OK;
    if (ok)
        put_points(w, places, axes);
    free(places);
    return ok;
}

static bool check_streams(const detail_tables *tables, topotip_error *error) {
    for (size_t k = 0; k < DETAIL_TABLES; k++)
        if (tables->files[k] && ferror(tables->files[k]))
            return cannot_write(join_path(tables->folder, TABLES[k].file).text, error);
    return true;
}

/* One group's rows on their way to the folder's tables. */
typedef struct group_stream {
    const input_group *group;
    detail_tables *destination;
    /* A buffered stream first writes to tables of its own, which are in memory. */
    bool buffered;
    detail_tables buffers;
    char *texts[DETAIL_TABLES];
    size_t sizes[DETAIL_TABLES];
} group_stream;

static bool open_stream(void *context, const input_group *group, bool buffered, void **opened,
                        topotip_error *error) {
    detail_tables *tables = context;
    group_stream *stream = malloc(sizeof *stream);
    *opened = stream;
    if (!stream)
        return OUT_OF_MEMORY(error);
    *stream = (group_stream){
        .group = group,
        .destination = tables,
        .buffered = buffered,
        .buffers = {.folder = tables->folder, .coordinate_columns = tables->coordinate_columns}};
    for (size_t k = 0; buffered && k < DETAIL_TABLES; k++) {
        if (!tables->files[k])
            continue;
        stream->buffers.files[k] = open_memstream(&stream->texts[k], &stream->sizes[k]);
        if (!stream->buffers.files[k])
            return OUT_OF_MEMORY(error);
    }
    return true;
}

static bool write_row(void *opened, const topotip_row *row, topotip_error *error) {
    const group_stream *stream = opened;
    const row_observer *observer = &stream->destination->observer;
    frame_writer w = {.tables = stream->buffered ? &stream->buffers : stream->destination,
                      .group = stream->group,
                      .row = row,
                      .time = format_number(row->time)};
    const bool ok = name_points(w.group, row->frame, row->input, &w.names, error) &&
                    put_frame(&w, error) && check_streams(w.tables, error);
    free_loaded(&w.names.loaded);
    return ok && (!observer->see || observer->see(observer->context, w.group, row, error));
}

static bool put_events(detail_tables *tables, const group_results *result, topotip_error *error) {
    for (size_t i = 0; i < result->findings->event_count; i++) {
        const topotip_location *location = result->locations[i].location;
        if (!put_changes(tables->files[CHANGES], result, location, tables->events_written, error))
            return false;
        put_drivers(tables->files[DRIVERS], result, location, tables->events_written);
        tables->events_written++;
    }
    return true;
}

static bool flush_stream(void *opened, const group_results *result, topotip_error *error) {
    group_stream *stream = opened;
    if (!close_details(&stream->buffers, error))
        return false;
    for (size_t k = 0; k < DETAIL_TABLES; k++)
        if (stream->texts[k])
            fwrite(stream->texts[k], 1, stream->sizes[k], stream->destination->files[k]);
    return put_events(stream->destination, result, error) &&
           check_streams(stream->destination, error);
}

static void free_stream(void *opened) {
    group_stream *stream = opened;
    if (!stream)
        return;
    topotip_error ignored;
    close_details(&stream->buffers, &ignored);
    for (size_t k = 0; k < DETAIL_TABLES; k++)
        free(stream->texts[k]);
    free(stream);
}

row_writer details_writer(detail_tables *tables) {
    return (row_writer){.context = tables,
                        .open = open_stream,
                        .write = write_row,
                        .flush = flush_stream,
                        .free = free_stream};
}
