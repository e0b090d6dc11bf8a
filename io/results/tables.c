#include "io/results/tables.h"

#include <stdlib.h>

#include "io/dates.h"
#include "io/numbers.h"
#include "io/results/csv.h"
#include "io/results/results.h"
#include "io/sentences.h"

static void put_curves_header(FILE *file, const all_results *all) {
    const topotip_settings *settings = &all->request.settings;
    fprintf(file, "%stime,tau,observed,points,cycles", has_groups(all) ? "group," : "");
    for (topotip_indicator k = TOPOTIP_LONGEST_BAR; k < TOPOTIP_INDICATORS; k++)
        fprintf(file, ",%s", topotip_indicator_name(k));
    fputs(",converged,dropped_variance", file);
    for (topotip_indicator k = 0; k < TOPOTIP_LONGEST_BAR; k++)
        if (topotip_is_measured(k, settings))
            fprintf(file, ",%s", topotip_indicator_name(k));
    fputs(",warning,alarm", file);
    for (topotip_indicator k = 0; all->groups->bands && k < TOPOTIP_INDICATORS; k++)
        if (topotip_is_measured(k, settings))
            fprintf(file, ",%s_low,%s_high", topotip_indicator_name(k), topotip_indicator_name(k));
    fputs(all->input->kind == TIME_DATE ? ",date\n" : "\n", file);
}

static void put_curves_row(FILE *file, const all_results *all, const run_results *run, size_t i) {
    const topotip_settings *settings = &all->request.settings;
    const topotip_row *row = &run->series->rows[i];
    const double warning = run->findings->warnings[i];
    put_group(file, run->group.name);
    fprintf(file, "%s,%s,%d,%zu,%zu", format_number(row->time).text, format_number(row->tau).text,
            row->observed, row->points, row->cycles);
    put_numbers(file, row->values + TOPOTIP_LONGEST_BAR, TOPOTIP_INDICATORS - TOPOTIP_LONGEST_BAR);
    fprintf(file, ",%d,%s", topotip_row_converged(row), format_number(row->dropped_variance).text);
    for (topotip_indicator k = 0; k < TOPOTIP_LONGEST_BAR; k++)
        put_numbers(file, &row->values[k], topotip_is_measured(k, settings));
    fprintf(file, ",%.3f,%d", warning, topotip_is_alarm(warning));
    for (topotip_indicator k = 0; run->bands && k < TOPOTIP_INDICATORS; k++)
        if (topotip_is_measured(k, settings))
            put_numbers(file, (const double[]){run->bands[i].low[k], run->bands[i].high[k]}, 2);
    if (all->input->kind == TIME_DATE)
        fprintf(file, ",%s", format_date(row->time).text);
    fputc('\n', file);
}

bool write_curves(FILE *file, const void *content) {
    const all_results *all = content;
    put_curves_header(file, all);
    for (const run_results *run = all->groups; run < all->groups + all->group_count; run++)
        for (size_t i = 0; i < run->series->row_count; i++)
            put_curves_row(file, all, run, i);
    return true;
}

static void put_event(FILE *file, const input_group *group, const topotip_event *e) {
    put_group(file, group->name);
    fputs(e->kind == TOPOTIP_TOPOLOGICAL ? "topological" : "geometric", file);
    put_numbers(file, (const double[]){e->time, e->earliest, e->latest}, 3);
    fprintf(file, ",%.3g,%.4g,", e->p_value, e->effect);
    for (size_t k = 0; k < e->moved_count; k++)
        fprintf(file, "%s%s", k ? " " : "", topotip_indicator_name(e->moved[k]));
    fprintf(file, ",%s,%s,%.6g,%.6g,", e->gradual ? "drift" : "step",
            topotip_indicator_name(e->evidence), e->before, e->after);
    put_text(file, "", describe_event(group->input, e).text, "");
    fputc('\n', file);
}

bool write_events(FILE *file, const void *content) {
    const all_results *all = content;
    fprintf(file,
            "%skind,time,earliest,latest,p_value,effect,indicators,course,evidence,before,after,"
            "sentence\n",
            has_groups(all) ? "group," : "");
    for (const run_results *run = all->groups; run < all->groups + all->group_count; run++)
        for (size_t i = 0; i < run->findings->event_count; i++)
            put_event(file, &run->group, &run->findings->events[i]);
    return true;
}

static int ascending(const void *left, const void *right) {
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* Every group's, each once. NULL if memory ran out. */
static double *list_times(const all_results *all, size_t *count) {
    size_t rows = 0;
    for (size_t g = 0; g < all->group_count; g++)
        rows += all->groups[g].series->row_count;
    double *times = calloc(rows + 1, sizeof *times), *end = times;
    if (!times)
        return NULL;
    for (size_t g = 0; g < all->group_count; g++)
        for (size_t i = 0; i < all->groups[g].series->row_count; i++)
            *end++ = all->groups[g].series->rows[i].time;
    qsort(times, rows, sizeof *times, ascending);
    *count = 0;
    for (size_t i = 0; i < rows; i++)
        if (i == 0 || times[i] != times[*count - 1])
            times[(*count)++] = times[i];
    return times;
}

bool write_pairs(FILE *file, const void *content) {
    const all_results *all = content;
    size_t columns;
    double *times = list_times(all, &columns);
    if (!times)
        return false;
    fputs(has_groups(all) ? "group,time" : "time", file);
    put_numbers(file, times, columns);
    for (const run_results *run = all->groups; run < all->groups + all->group_count; run++) {
        const size_t count = run->series->row_count;
        for (size_t i = 0; i < count; i++) {
            fputc('\n', file);
            put_group(file, run->group.name);
            fputs(format_number(run->series->rows[i].time).text, file);
            for (size_t column = 0, j = 0; column < columns; column++) {
                const bool own = j < count && run->series->rows[j].time == times[column];
                fprintf(file, ",%s", own ? format_number(run->pairs[i * count + j++]).text : "");
            }
        }
    }
    fputc('\n', file);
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
