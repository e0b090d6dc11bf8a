#include "app/store/input_tables.h"

#include <math.h>
#include <string.h>

#include "app/base/csv.h"
#include "app/base/json.h"
#include "app/base/numbers.h"

static void put_header(FILE *file, const run_results *run, const char *names) {
    fprintf(file, "%s%s\n", has_groups(run) ? "group," : "", names);
}

static void start_row(FILE *file, const char *group, double time) {
    put_group(file, group);
    fputs(format_number(time).text, file);
}

static void put_box(FILE *file, const input_series *input, const input_frame *frame) {
    const double *box = input->box ? input->box : frame->box;
    const size_t d = input->axes.width;
    for (size_t i = 0; box && i < d * d; i++) {
        if (box[i] == 0)
            continue;
        start_row(file, frame->group, frame->time);
        put_count(file, i / d);
        put_count(file, i % d);
        put_numbers(file, &box[i], 1);
        fputc('\n', file);
    }
}

static bool write_boxes(FILE *file, const void *content) {
    const run_results *run = content;
    put_header(file, run, "time,edge,axis,component");
    for (size_t i = 0; i < run->input->store.frame_count; i++)
        put_box(file, run->input, run->input->store.frames[i]);
    return true;
}

/* A group none of whose windows has a point has no results. */
static bool has_results(const run_results *run, const signal_outline *outline) {
    for (size_t g = 0; outline->group && g < run->group_count; g++)
        if (strcmp(run->groups[g].group.name, outline->group) == 0)
            return true;
    return !outline->group;
}

static void put_stretches(FILE *file, const column_list *channels, const signal_outline *outline) {
    const signal_stretch *stretches = (const signal_stretch *)outline->stretches.data;
    for (size_t i = 0; i < outline->stretches.size / sizeof *stretches; i++)
        for (size_t k = 0; k < channels->width && k < MOST_OUTLINED_CHANNELS; k++) {
            start_row(file, outline->group, stretches[i].time);
            put_numbers(file, &stretches[i].until, 1);
            fputc(',', file);
            put_text(file, "", channels->names[k], "");
            if (isnan(stretches[i].low[k]))
                fputs(",,", file);
            else
                put_numbers(file, (const double[]){stretches[i].low[k], stretches[i].high[k]}, 2);
            fputc('\n', file);
        }
}

static bool write_signal(FILE *file, const void *content) {
    const run_results *run = content;
    put_header(file, run, "time,until,channel,low,high");
    for (size_t i = 0; i < run->input->outline_count; i++)
        if (has_results(run, &run->input->outlines[i]))
            put_stretches(file, &run->input->channels, &run->input->outlines[i]);
    return true;
}

static bool write_windows(FILE *file, const void *content) {
    const run_results *run = content;
    put_header(file, run, "time,start");
    for (size_t i = 0; i < run->input->outline_count; i++) {
        const signal_outline *outline = &run->input->outlines[i];
        const window_span *spans = (const window_span *)outline->windows.data;
        for (size_t k = 0; k < outline->windows.size / sizeof *spans; k++) {
            start_row(file, outline->group, spans[k].time);
            put_numbers(file, &spans[k].start, 1);
            fputc('\n', file);
        }
    }
    return true;
}

static bool is_periodic(const input_series *input) {
    return input->box || input->store.frames[0]->box;
}

static bool is_signal(const input_series *input) {
    return input->outline_count > 0;
}

static bool has_windows(const input_series *input) {
    return is_signal(input) && cuts_windows(input->options);
}

static const struct {
    const char *name;
    bool (*is_wanted)(const input_series *input);
    file_writer write; /* whose content is a run_results */
} TABLES[] = {{"boxes.csv", is_periodic, write_boxes},
              {"signal_outline.csv", is_signal, write_signal},
              {"signal_windows.csv", has_windows, write_windows}};
enum { TABLE_COUNT = sizeof TABLES / sizeof *TABLES };

json_t *with_input_names(json_t *names, const run_results *run) {
    for (size_t k = 0; k < TABLE_COUNT; k++)
        if (TABLES[k].is_wanted(run->input))
            names = append_json(names, json_string(TABLES[k].name));
    return names;
}

bool stage_input_tables(const output_folder *folder, const run_results *run, topotip_error *error) {
    for (size_t k = 0; k < TABLE_COUNT; k++)
        if (TABLES[k].is_wanted(run->input) &&
            !stage_file(folder, TABLES[k].name, TABLES[k].write, run, error))
            return false;
    return true;
}
