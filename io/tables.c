#include "io/tables.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>

#include "io/dates.h"
#include "io/numbers.h"
#include "io/results.h"
#include "io/sentences.h"

static void put_numbers(FILE *file, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        fputc(',', file);
        fputs(format_number(values[i]).text, file);
    }
}

/* A user's text must not run as a spreadsheet's formula, nor start a comment. */
static bool put_cell(FILE *file, const char *prefix, const char *text, const char *suffix) {
    const bool formula = !*prefix && *text && strchr("=+-@\t\r", *text) && !looks_like_number(text);
    char *cell;
    if (asprintf(&cell, "%s%s%s", formula ? "'" : prefix, text, suffix) < 0)
        return false;
    if (strpbrk(cell, ",;\t\"\r\n#"))
        csv_fwrite(file, cell, strlen(cell));
    else
        fputs(cell, file);
    free(cell);
    return true;
}

static bool put_text(FILE *file, const char *prefix, const char *text, const char *suffix) {
    fputc(',', file);
    return put_cell(file, prefix, text, suffix);
}

/* Writes one group's rows, each beginning with `start`. */
typedef bool (*row_writer)(FILE *file, const run_results *run, const char *start);

static void start_header(FILE *file, const all_results *all, const char *names) {
    fprintf(file, "%s%s", all->groups[0].input->grouped ? "group," : "", names);
}

static bool put_groups(FILE *file, const all_results *all, row_writer put_rows) {
    bool ok = true;
    for (const run_results *run = all->groups; ok && run < all->groups + all->group_count; run++) {
        char *start = NULL;
        size_t length;
        FILE *text = open_memstream(&start, &length);
        ok = text && (!run->input->grouped ||
                      (put_cell(text, "", group_name(run->input), "") && fputc(',', text) != EOF));
        ok = text && fclose(text) == 0 && ok && put_rows(file, run, start);
        free(start);
    }
    return ok;
}

/* The row number that the user knows a point by. */
static size_t point_number(const run_results *run, const topotip_row *row, size_t point) {
    return row->observed ? points_of_frame(run->input, row->frame)[point].row : point;
}

static void put_curves_header(FILE *file, const all_results *all) {
    const run_results *run = all->groups;
    start_header(file, all, "time,tau,observed,points,cycles");
    for (topotip_indicator k = TOPOTIP_LONGEST_BAR; k < TOPOTIP_INDICATORS; k++)
        fprintf(file, ",%s", topotip_indicator_name(k));
    fputs(",converged,dropped_variance", file);
    for (topotip_indicator k = 0; k < TOPOTIP_LONGEST_BAR; k++)
        fprintf(file, ",%s", topotip_indicator_name(k));
    fputs(",warning,alarm", file);
    for (topotip_indicator k = 0; run->bands && k < TOPOTIP_INDICATORS; k++)
        fprintf(file, ",%s_low,%s_high", topotip_indicator_name(k), topotip_indicator_name(k));
    fputs(run->input->kind == TIME_DATE ? ",date\n" : "\n", file);
}

static bool put_curves(FILE *file, const run_results *run, const char *start) {
    for (size_t i = 0; i < run->series->row_count; i++) {
        const topotip_row *row = &run->series->rows[i];
        const double warning = run->findings->warnings[i];
        fprintf(file, "%s%s,%s,%d,%zu,%zu", start, format_number(row->time).text,
                format_number(row->tau).text, row->observed, row->network->cloud.count,
                row->network->bar_count);
        for (topotip_indicator k = TOPOTIP_LONGEST_BAR; k < TOPOTIP_INDICATORS; k++)
            fprintf(file, ",%s", format_number(topotip_row_value(row, k)).text);
        fprintf(file, ",%d,%s", topotip_row_converged(row),
                format_number(row->dropped_variance).text);
        put_numbers(file, row->profile.values, TOPOTIP_PROFILE_SIZE);
        fprintf(file, ",%.3f,%d", warning, topotip_is_alarm(warning));
        for (topotip_indicator k = 0; run->bands && k < TOPOTIP_INDICATORS; k++)
            put_numbers(file, (const double[]){run->bands[i].low[k], run->bands[i].high[k]}, 2);
        if (run->input->kind == TIME_DATE)
            fprintf(file, ",%s", format_date(row->time).text);
        fputc('\n', file);
    }
    return true;
}

static bool put_events(FILE *file, const run_results *run, const char *start) {
    const topotip_findings *findings = run->findings;
    for (size_t i = 0; i < findings->event_count; i++) {
        const topotip_event *e = &findings->events[i];
        fprintf(file, "%s%s", start, e->kind == TOPOTIP_TOPOLOGICAL ? "topological" : "geometric");
        put_numbers(file, (const double[]){e->time, e->earliest, e->latest}, 3);
        fprintf(file, ",%.3g,%.4g,", e->p_value, e->effect);
        for (size_t k = 0; k < e->moved_count; k++)
            fprintf(file, "%s%s", k ? " " : "", topotip_indicator_name(e->moved[k]));
        fprintf(file, ",%s,%s,%.6g,%.6g", e->gradual ? "drift" : "step",
                topotip_indicator_name(e->evidence), e->before, e->after);
        if (!put_text(file, "", describe_event(run->input, e).text, ""))
            return false;
        fputc('\n', file);
    }
    return true;
}

static bool put_bars(FILE *file, const run_results *run, const char *start) {
    const topotip_series *series = run->series;
    for (const topotip_row *row = series->rows; row < series->rows + series->row_count; row++)
        for (size_t cycle = 0; cycle < row->network->bar_count; cycle++) {
            const topotip_bar *bar = &row->network->bars[cycle];
            fprintf(file, "%s%s,%zu,%d,%s,%s,%zu,", start, format_number(row->time).text, cycle,
                    bar->dimension, format_number(bar->birth).text, format_number(bar->death).text,
                    row->tracks[cycle]);
            if (row->transport->partners[cycle] != TOPOTIP_DIAGONAL)
                fprintf(file, "%zu", row->transport->partners[cycle]);
            fputc('\n', file);
        }
    return true;
}

/* A row per point of each cycle, or per edge. */
static bool put_members(FILE *file, const run_results *run, const char *start, bool edges) {
    for (size_t i = 0; i < run->series->row_count; i++) {
        const topotip_row *row = &run->series->rows[i];
        const number_text time = format_number(row->time);
        for (size_t cycle = 0; cycle < row->network->bar_count; cycle++) {
            const topotip_bar *bar = &row->network->bars[cycle];
            for (size_t k = 0; !edges && k < bar->point_count; k++)
                fprintf(file, "%s%s,%zu,%zu,1\n", start, time.text, cycle,
                        point_number(run, row, bar->points[k]));
            for (size_t k = 0; edges && k < bar->edge_count; k++)
                fprintf(file, "%s%s,%zu,%zu,%zu\n", start, time.text, cycle,
                        point_number(run, row, bar->edges[2 * k]),
                        point_number(run, row, bar->edges[2 * k + 1]));
        }
    }
    return true;
}

static bool put_cycles(FILE *file, const run_results *run, const char *start) {
    return put_members(file, run, start, false);
}

static bool put_edges(FILE *file, const run_results *run, const char *start) {
    return put_members(file, run, start, true);
}

/* A coordinate must not pass for one of our columns. */
static bool put_coordinate_name(FILE *file, const char *name, const char *suffix) {
    const bool taken = !strcmp(name, "time") || !strcmp(name, "point") || !strcmp(name, "field") ||
                       !strcmp(name, "id") || !strcmp(name, "group");
    return put_text(file, taken || !*name || is_whole_number(name) ? "x_" : "", name, suffix);
}

static bool put_points(FILE *file, const run_results *run, const char *start) {
    const topotip_series *series = run->series;
    const size_t width = run->coordinate_columns;
    for (const topotip_row *row = series->rows; row < series->rows + series->row_count; row++) {
        const topotip_cloud cloud = row->network->cloud;
        const number_text time = format_number(row->time);
        for (size_t i = 0; i < cloud.count; i++) {
            fprintf(file, "%s%s,%zu", start, time.text, point_number(run, row, i));
            put_numbers(file, cloud.coordinates + i * cloud.dimension, cloud.dimension);
            for (size_t k = cloud.dimension; k < width; k++)
                fputs(",0", file);
            put_numbers(file, &row->transport->field[i], 1);
            if (run->input->id_name &&
                !put_text(file, "",
                          row->observed ? points_of_frame(run->input, row->frame)[i].id : "", ""))
                return false;
            fputc('\n', file);
        }
    }
    return true;
}

bool write_curves(FILE *file, const void *content) {
    put_curves_header(file, content);
    return put_groups(file, content, put_curves);
}

bool write_events(FILE *file, const void *content) {
    start_header(file, content,
                 "kind,time,earliest,latest,p_value,effect,indicators,course,evidence,before,after,"
                 "sentence\n");
    return put_groups(file, content, put_events);
}

bool write_bars(FILE *file, const void *content) {
    start_header(file, content, "time,cycle,dim,birth,death,track,reference_cycle\n");
    return put_groups(file, content, put_bars);
}

bool write_cycles(FILE *file, const void *content) {
    start_header(file, content, "time,cycle,point,weight\n");
    return put_groups(file, content, put_cycles);
}

bool write_edges(FILE *file, const void *content) {
    start_header(file, content, "time,cycle,from,to\n");
    return put_groups(file, content, put_edges);
}

bool write_points(FILE *file, const void *content) {
    const input_series *input = ((const all_results *)content)->groups[0].input;
    const size_t d = input->dimension,
                 width = ((const all_results *)content)->groups[0].coordinate_columns;
    start_header(file, content, "time,point");
    for (size_t k = 0; k < width; k++)
        if (!put_coordinate_name(file, input->coordinate_names[k < d ? k : k - d],
                                 k < d ? "" : "_lifted"))
            return false;
    fputs(input->id_name ? ",field,id\n" : ",field\n", file);
    return put_groups(file, content, put_points);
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
