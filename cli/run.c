#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/findings.h"
#include "cli/process.h"
#include "cli/terminal.h"
#include "io/dates.h"
#include "io/numbers.h"
#include "io/report/report.h"
#include "io/sentences.h"

static bool check_is_series(const input_series *input, topotip_error *error) {
    const char *path = input->files.paths[0];
    if (input->files.count == 1 && !input->time_name)
        return FAIL(error,
                    "%s has no time column, so it is one frame and not a series. Name that column "
                    "with --time (the columns of numbers are %s), or give a file per frame",
                    path, list_names(input->coordinate_names, input->dimension).text);
    if (input->frame_count > 2 && input->frame_count == input->point_count)
        return FAIL(error,
                    "%s: no two rows have the same time, so each frame would be a single point. A "
                    "frame needs a row for each of its points; see --time",
                    path);
    return true;
}

/* Dates may be spelt as in the table or as in the results. */
static bool parse_time(const input_series *input, const char *text, double *time) {
    return parse_number(text, '.', time) ||
           (input->kind != TIME_NUMBER &&
            (parse_date(text, input->spelling, time) || parse_date(text, ISO_SPELLING, time)));
}

/* The frame at that time, to within a hundredth of the way to its nearest neighbour. */
static bool find_reference(const input_series *input, const char *text, size_t *reference,
                           topotip_error *error) {
    double time, gap = INFINITY;
    if (!parse_time(input, text, &time))
        return FAIL(error, "--reference is \"%s\", which is not a time like the table's", text);
    const topotip_frame *frames = input->frames;
    size_t nearest = 0;
    for (size_t i = 1; i < input->frame_count; i++)
        nearest = fabs(frames[i].time - time) < fabs(frames[nearest].time - time) ? i : nearest;
    for (size_t i = 0; i < input->frame_count; i++)
        gap = i == nearest ? gap : fmin(gap, fabs(frames[i].time - frames[nearest].time));
    *reference = nearest;
    return fabs(frames[nearest].time - time) <= (isfinite(gap) ? gap / 100 : 0) ||
           FAIL(error, "--reference is %s, but no frame has that time; the nearest is %s", text,
                describe_time(input, frames[nearest].time).text);
}

static topotip_status compute(const options *o, const topotip_settings *settings,
                              topotip_schedule schedule, run_results *run, topotip_error *error) {
    const input_series *input = run->input;
    progress_bar bar = {.started = seconds_now()};
    schedule.progress = !o->quiet && isatty(STDERR_FILENO) ? draw_progress : NULL;
    schedule.context = &bar;
    topotip_status status = topotip_series_run(input->frames, input->frame_count, &schedule,
                                               settings, &run->series, error);
    if (status == TOPOTIP_OK)
        status = topotip_find_events(run->series, input->frames, settings, &run->findings, error);
    if (status == TOPOTIP_OK && o->replicates > 0) {
        bar.started = seconds_now();
        run->bands = calloc(run->series->row_count, sizeof *run->bands);
        describe_failure(error, "out of memory");
        status = !run->bands
                     ? TOPOTIP_NO_MEMORY
                     : topotip_bootstrap(run->series, input->frames, input->frame_count, &schedule,
                                         settings, o->replicates, run->bands, error);
    }
    clear_progress(&bar);
    return status;
}

static int analyse_group(const options *o, const topotip_settings *settings, run_results *run,
                         topotip_error *error) {
    topotip_schedule schedule = o->schedule;
    const bool lifted = settings->geodesic == TOPOTIP_EMBED_LIFTED &&
                        (schedule.steps > 0 || schedule.keyframes > 0);
    run->coordinate_columns = run->input->dimension * (lifted ? 2 : 1);
    topotip_error cause;
    const int status =
        o->reference && !find_reference(run->input, o->reference, &schedule.reference, &cause)
            ? BAD_USAGE
            : exit_status(compute(o, settings, schedule, run, &cause));
    if (status != DONE && run->input->grouped)
        describe_failure(error, "in group %s: %s", group_name(run->input), cause.message);
    else if (status != DONE)
        *error = cause;
    return status;
}

static int report(const options *o, const all_results *all, const output_folder *folder,
                  double started, topotip_error *error) {
    finish_uninterrupted();
    if (!write_folder(folder, all, error))
        return FAILED;
    if (!draw_report(o->output, error)) {
        fprintf(stderr,
                "The tables are complete, but the report is not. `topotip report` redraws it.\n");
        return FAILED;
    }
    if (!o->quiet && all->groups[0].input->grouped) {
        print_group_findings(all);
    } else if (!o->quiet) {
        print_indicators(all->groups);
        print_findings(all->groups);
    }
    if (!o->quiet)
        print_outcome(all, o->output, seconds_now() - started);
    for (size_t g = 0; g < all->group_count; g++)
        warn_of_unconverged(&all->groups[g]);
    if (!o->quiet)
        fprintf(stderr, "Open %s\n", inside(o->output, "report.html").text);
    return DONE;
}

static int analyse(const options *o, const input_series *input, const output_folder *folder,
                   double started, topotip_error *error) {
    topotip_settings settings = o->settings;
    settings.groups = count_groups(input);
    input_series *views = calloc(settings.groups, sizeof *views);
    run_results *groups = calloc(settings.groups, sizeof *groups);
    int status = (views && groups) || OUT_OF_MEMORY(error) ? DONE : FAILED;
    print_input(input, o->quiet);
    for (size_t g = 0, first = 0; status == DONE && g < settings.groups;
         first += views[g++].frame_count) {
        views[g] = group_from(input, first);
        groups[g].input = &views[g];
        status = analyse_group(o, &settings, &groups[g], error);
    }
    const all_results all = {
        &o->input, &settings,      &o->schedule, o->replicates, o->reference != NULL,
        groups,    settings.groups};
    if (status == DONE)
        status = report(o, &all, folder, started, error);
    for (size_t g = 0; groups && g < settings.groups; g++) {
        free(groups[g].bands);
        topotip_findings_free(groups[g].findings);
        topotip_series_free(groups[g].series);
    }
    free(groups);
    free(views);
    return status;
}

int run_command(const options *o, topotip_error *error) {
    const double started = seconds_now();
    const output_folder folder = results_folder(o->output, o->force);
    input_series input;
    const bool ready = read_series(o->operands, o->operand_count, &o->input, &input, error) &&
                       check_is_series(&input, error) && check_folder(&folder, &input.files, error);
    const int status = ready ? analyse(o, &input, &folder, started, error) : FAILED;
    free_series(&input);
    return status;
}
