#include "io/tables.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>

#include "io/dates.h"
#include "io/numbers.h"
#include "io/results.h"
#include "topotip/models.h"

static void put_numbers(FILE *file, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        fputc(',', file);
        fputs(format_number(values[i]).text, file);
    }
}

/* The row number that the user knows a point by. */
static size_t point_number(const run_results *run, const topotip_row *row, size_t point) {
    return row->observed ? points_of_frame(run->input, row->frame)[point].row : point;
}

bool write_curves(FILE *file, const void *content) {
    const run_results *run = content;
    const bool dated = run->input->kind == TIME_DATE;
    fprintf(file,
            "time,tau,observed,points,cycles,longest_bar,geom,topo,hyper,total,objective,"
            "pe,he_v,he_e,he_sym,he_spectral,converged,dropped_variance%s\n",
            dated ? ",date" : "");
    for (size_t i = 0; i < run->series->row_count; i++) {
        const topotip_row *row = &run->series->rows[i];
        const topotip_network *n = row->network;
        const topotip_transport *t = row->transport;
        const topotip_entropies *e = &n->entropies;
        const double longest = n->bar_count > 0 ? n->bars[0].death - n->bars[0].birth : 0;
        const double values[] = {row->tau,
                                 row->observed,
                                 (double)n->cloud.count,
                                 (double)n->bar_count,
                                 longest,
                                 t->geom,
                                 t->topo,
                                 t->hyper,
                                 t->total,
                                 t->objective,
                                 e->pe,
                                 e->he_v,
                                 e->he_e,
                                 e->he_sym,
                                 e->he_spectral,
                                 topotip_row_converged(row),
                                 row->dropped_variance};
        fputs(format_number(row->time).text, file);
        put_numbers(file, values, sizeof values / sizeof *values);
        if (dated)
            fprintf(file, ",%s", format_date(row->time).text);
        fputc('\n', file);
    }
    return true;
}

bool write_bars(FILE *file, const void *content) {
    const topotip_series *series = ((const run_results *)content)->series;
    fputs("time,cycle,dim,birth,death,reference_cycle\n", file);
    for (const topotip_row *row = series->rows; row < series->rows + series->row_count; row++)
        for (size_t cycle = 0; cycle < row->network->bar_count; cycle++) {
            const topotip_bar *bar = &row->network->bars[cycle];
            fprintf(file, "%s,%zu,%d,%s,%s,", format_number(row->time).text, cycle, bar->dimension,
                    format_number(bar->birth).text, format_number(bar->death).text);
            if (row->transport->partners[cycle] != TOPOTIP_DIAGONAL)
                fprintf(file, "%zu", row->transport->partners[cycle]);
            fputc('\n', file);
        }
    return true;
}

bool write_cycles(FILE *file, const void *content) {
    const run_results *run = content;
    fputs("time,cycle,point,weight\n", file);
    for (size_t i = 0; i < run->series->row_count; i++) {
        const topotip_row *row = &run->series->rows[i];
        const number_text time = format_number(row->time);
        for (size_t cycle = 0; cycle < row->network->bar_count; cycle++) {
            const topotip_bar *bar = &row->network->bars[cycle];
            for (size_t k = 0; k < bar->point_count; k++)
                fprintf(file, "%s,%zu,%zu,1\n", time.text, cycle,
                        point_number(run, row, bar->points[k]));
        }
    }
    return true;
}

/* A user's name must neither run as a spreadsheet's formula nor pass for one of our columns. */
static bool put_coordinate_name(FILE *file, const char *name, const char *suffix) {
    const bool taken = !strcmp(name, "time") || !strcmp(name, "point") || !strcmp(name, "field");
    const char *prefix = taken || !*name || is_whole_number(name) ? "x_"
                         : strchr("=+-@\t\r", *name)              ? "'"
                                                                  : "";
    char *text;
    if (asprintf(&text, "%s%s%s", prefix, name, suffix) < 0)
        return false;
    fputc(',', file);
    if (strpbrk(text, ",;\t\"\r\n"))
        csv_fwrite(file, text, strlen(text));
    else
        fputs(text, file);
    free(text);
    return true;
}

bool write_points(FILE *file, const void *content) {
    const run_results *run = content;
    const topotip_series *series = run->series;
    const size_t d = run->input->dimension;
    size_t width = d; /* twice that where frames are lifted */
    for (size_t i = 0; i < series->row_count; i++)
        if (series->rows[i].network->cloud.dimension > width)
            width = series->rows[i].network->cloud.dimension;
    fputs("time,point", file);
    for (size_t k = 0; k < width; k++)
        if (!put_coordinate_name(file, run->input->coordinate_names[k < d ? k : k - d],
                                 k < d ? "" : "_lifted"))
            return false;
    fputs(",field\n", file);
    for (const topotip_row *row = series->rows; row < series->rows + series->row_count; row++) {
        const topotip_cloud cloud = row->network->cloud;
        const number_text time = format_number(row->time);
        for (size_t i = 0; i < cloud.count; i++) {
            fprintf(file, "%s,%zu", time.text, point_number(run, row, i));
            put_numbers(file, cloud.coordinates + i * cloud.dimension, cloud.dimension);
            for (size_t k = cloud.dimension; k < width; k++)
                fputs(",0", file);
            put_numbers(file, &row->transport->field[i], 1);
            fputc('\n', file);
        }
    }
    return true;
}

bool write_simulation(FILE *file, const void *content) {
    const topotip_simulation *simulation = content;
    fputs(simulation->frames[0].cloud.dimension == 4 ? "time,x,y,vx,vy\n" : "time,x,y\n", file);
    for (size_t frame = 0; frame < simulation->frame_count; frame++) {
        const topotip_cloud cloud = simulation->frames[frame].cloud;
        const number_text time = format_number(simulation->frames[frame].time);
        for (size_t i = 0; i < cloud.count; i++) {
            fputs(time.text, file);
            put_numbers(file, cloud.coordinates + i * cloud.dimension, cloud.dimension);
            fputc('\n', file);
        }
    }
    return true;
}
