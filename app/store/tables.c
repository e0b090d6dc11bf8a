#include "app/store/tables.h"

#include <stdlib.h>

#include "app/base/compare.h"
#include "app/base/csv.h"
#include "app/base/dates.h"
#include "app/base/indicators.h"
#include "app/base/numbers.h"
#include "app/run/results.h"
#include "app/run/sentences.h"
#include "app/run/whereabouts.h"

/* Programs may count columns, so those that format 1 did not have come last. It had the clusters
 * only where dimension 0 was asked for. */
static bool is_late(topotip_indicator k, const topotip_settings *settings) {
    if (k == TOPOTIP_CLUSTERS)
        return !(settings->dimensions & TOPOTIP_H0);
    return INDICATORS[k].format > 1;
}

/* The indicators stand in three places among the columns. */
typedef enum column_block { PAPER_BLOCK, PROFILE_BLOCK, LATE_BLOCK } column_block;

static bool is_in_block(topotip_indicator k, const run_results *run, column_block block) {
    const topotip_settings *settings = &run->options.settings;
    if (!topotip_is_measured(k, settings))
        return false;
    if (is_late(k, settings))
        return block == LATE_BLOCK;
    return block == (k < TOPOTIP_LONGEST_BAR ? PROFILE_BLOCK : PAPER_BLOCK);
}

static void put_names(FILE *file, const run_results *run, column_block block) {
    for (topotip_indicator k = 0; k < TOPOTIP_INDICATORS; k++)
        if (is_in_block(k, run, block))
            fprintf(file, ",%s", INDICATORS[k].name);
}

static void put_values(FILE *file, const run_results *run, const topotip_row *row,
                       column_block block) {
    for (topotip_indicator k = 0; k < TOPOTIP_INDICATORS; k++)
        if (is_in_block(k, run, block))
            put_numbers(file, &row->values[k], 1);
}

static void put_band_names(FILE *file, const run_results *run, column_block block) {
    for (topotip_indicator k = 0; run->groups->bands && k < TOPOTIP_INDICATORS; k++)
        if (is_in_block(k, run, block))
            fprintf(file, ",%s_low,%s_high", topotip_indicator_name(k), topotip_indicator_name(k));
}

/* `band` may be NULL. */
static void put_bands(FILE *file, const run_results *run, const topotip_band *band,
                      column_block block) {
    for (topotip_indicator k = 0; band && k < TOPOTIP_INDICATORS; k++)
        if (is_in_block(k, run, block))
            put_numbers(file, (const double[]){band->low[k], band->high[k]}, 2);
}

static void put_curves_header(FILE *file, const run_results *run) {
    const topotip_series *series = run->groups->series;
    fprintf(file, "%stime,tau,observed,points,cycles", has_groups(run) ? "group," : "");
    put_names(file, run, PAPER_BLOCK);
    fputs(",converged,dropped_variance", file);
    put_names(file, run, PROFILE_BLOCK);
    fputs(",warning,alarm", file);
    put_band_names(file, run, PROFILE_BLOCK);
    put_band_names(file, run, PAPER_BLOCK);
    if (run->input->kind == TIME_DATE)
        fputs(",date", file);
    put_names(file, run, LATE_BLOCK);
    put_band_names(file, run, LATE_BLOCK);
    for (size_t k = 0; k < series->moment_count; k++) {
        fputc(',', file);
        put_text(file, "", name_moment(run->input, &series->moments[k]).text, "");
    }
    fputs(",state\n", file);
}

static void put_curves_row(FILE *file, const run_results *run, const group_results *result,
                           size_t i) {
    const topotip_row *row = &result->series->rows[i];
    const topotip_band *band = result->bands ? &result->bands[i] : NULL;
    const double warning = result->findings->warnings[i];
    put_group(file, result->group.name);
    fprintf(file, "%s,%s,%d,%zu,%zu", format_number(row->time).text, format_number(row->tau).text,
            row->observed, row->points, row->cycles);
    put_values(file, run, row, PAPER_BLOCK);
    fprintf(file, ",%d,%s", topotip_row_converged(row), format_number(row->dropped_variance).text);
    put_values(file, run, row, PROFILE_BLOCK);
    fprintf(file, ",%.3f,%d", warning, topotip_is_alarm(warning));
    put_bands(file, run, band, PROFILE_BLOCK);
    put_bands(file, run, band, PAPER_BLOCK);
    if (run->input->kind == TIME_DATE)
        fprintf(file, ",%s", format_date(row->time).text);
    put_values(file, run, row, LATE_BLOCK);
    put_bands(file, run, band, LATE_BLOCK);
    for (size_t k = 0; k < result->series->moment_count; k++)
        put_numbers(file, &row->moments[k].value, 1);
    put_count_if_any(file, result->findings->states[i]);
    fputc('\n', file);
}

bool write_curves(FILE *file, const void *content) {
    const run_results *run = content;
    put_curves_header(file, run);
    for (const group_results *result = run->groups; result < run->groups + run->group_count;
         result++)
        for (size_t i = 0; i < result->series->row_count; i++)
            put_curves_row(file, run, result, i);
    return true;
}

static void put_location(FILE *file, const group_results *result, size_t event) {
    static const char *const extents[] = {
        [TOPOTIP_LOCAL] = "local", [TOPOTIP_WHOLE] = "whole", [TOPOTIP_UNCLEAR] = "unclear"};
    const topotip_location *location = result->locations[event].location;
    put_numbers(file, &result->series->rows[location->before.row].time, 1);
    put_numbers(file, &result->series->rows[location->after.row].time, 1);
    fprintf(file, ",%s", extents[location->extent]);
    put_count_if_any(file, location->track);
    put_count_if_any(file, location->cluster);
    fputc(',', file);
    put_text(file, "", describe_location(result, event).text, "");
}

static void put_event(FILE *file, const group_results *result, const topotip_event *event) {
    const input_series *input = result->group.input;
    put_group(file, result->group.name);
    fputs(event->kind == TOPOTIP_TOPOLOGICAL ? "topological" : "geometric", file);
    put_numbers(file, (const double[]){event->time, event->earliest, event->latest}, 3);
    fprintf(file, ",%.3g,%.4g,", event->p_value, event->effect);
    for (size_t k = 0; k < event->moved_count; k++)
        fprintf(file, "%s%s", k ? " " : "", topotip_indicator_name(event->moved[k]));
    fprintf(file, ",%s,", event->gradual ? "drift" : "step");
    put_text(file, "", name_evidence(input, event).text, "");
    fprintf(file, ",%.6g,%.6g,", event->before, event->after);
    put_text(file, "", describe_event(input, result->series, event).text, "");
}

bool write_events(FILE *file, const void *content) {
    const run_results *run = content;
    fprintf(file,
            "%skind,time,earliest,latest,p_value,effect,indicators,course,evidence,before,after,"
            "sentence,event,time_before,time_after,extent,track,cluster,location\n",
            has_groups(run) ? "group," : "");
    size_t number = 0;
    for (const group_results *result = run->groups; result < run->groups + run->group_count;
         result++)
        for (size_t i = 0; i < result->findings->event_count; i++) {
            put_event(file, result, &result->findings->events[i]);
            put_count(file, number++);
            put_location(file, result, i);
            fputc('\n', file);
        }
    return true;
}

/* Every group's, each once. NULL if memory ran out. */
static double *list_times(const run_results *run, size_t *count) {
    size_t rows = 0;
    for (size_t g = 0; g < run->group_count; g++)
        rows += run->groups[g].series->row_count;
    double *times = calloc(rows + 1, sizeof *times);
    if (!times)
        return NULL;
    size_t listed = 0;
    for (size_t g = 0; g < run->group_count; g++)
        for (size_t i = 0; i < run->groups[g].series->row_count; i++)
            times[listed++] = run->groups[g].series->rows[i].time;
    qsort(times, rows, sizeof *times, ascending);
    *count = 0;
    for (size_t i = 0; i < rows; i++)
        if (i == 0 || times[i] != times[*count - 1])
            times[(*count)++] = times[i];
    return times;
}

/* The times of other groups get empty cells. */
static void put_pairs_row(FILE *file, const group_results *result, size_t row, const double *times,
                          size_t columns) {
    const topotip_series *series = result->series;
    put_group(file, result->group.name);
    fputs(format_number(series->rows[row].time).text, file);
    size_t other = 0;
    for (size_t column = 0; column < columns; column++) {
        fputc(',', file);
        if (other < series->row_count && series->rows[other].time == times[column]) {
            fputs(format_number(result->pairs[row * series->row_count + other]).text, file);
            other++;
        }
    }
    fputc('\n', file);
}

bool write_pairs(FILE *file, const void *content) {
    const run_results *run = content;
    size_t columns;
    double *times = list_times(run, &columns);
    if (!times)
        return false;
    fputs(has_groups(run) ? "group,time" : "time", file);
    put_numbers(file, times, columns);
    fputc('\n', file);
    for (size_t g = 0; g < run->group_count; g++)
        for (size_t row = 0; row < run->groups[g].series->row_count; row++)
            put_pairs_row(file, &run->groups[g], row, times, columns);
    free(times);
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
