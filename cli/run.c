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
    if (input->frame_count == 1 && !input->time_name)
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

/* What a run computes, and owns. */
typedef struct analysis {
    topotip_series *series;
    topotip_findings *findings;
    topotip_band *bands;
} analysis;

static topotip_status compute(const options *o, const input_series *input,
                              topotip_schedule schedule, analysis *a, topotip_error *error) {
    progress_bar bar = {.started = seconds_now()};
    schedule.progress = !o->quiet && isatty(STDERR_FILENO) ? draw_progress : NULL;
    schedule.context = &bar;
    topotip_status status = topotip_series_run(input->frames, input->frame_count, &schedule,
                                               &o->settings, &a->series, error);
    if (status == TOPOTIP_OK)
        status = topotip_find_events(a->series, input->frames, &o->settings, &a->findings, error);
    if (status == TOPOTIP_OK && o->replicates > 0) {
        bar.started = seconds_now();
        a->bands = calloc(a->series->row_count, sizeof *a->bands);
        describe_failure(error, "out of memory");
        status = !a->bands
                     ? TOPOTIP_NO_MEMORY
                     : topotip_bootstrap(a->series, input->frames, input->frame_count, &schedule,
                                         &o->settings, o->replicates, a->bands, error);
    }
    clear_progress(&bar);
    return status;
}

static int report(const options *o, const run_results *results, const output_folder *folder,
                  double started, topotip_error *error) {
    finish_uninterrupted();
    if (!write_folder(folder, results, error))
        return FAILED;
    if (!draw_report(o->output, error)) {
        fprintf(stderr,
                "The tables are complete, but the report is not. `topotip report` redraws it.\n");
        return FAILED;
    }
    if (!o->quiet) {
        print_indicators(results);
        print_findings(results);
        print_outcome(results, o->output, seconds_now() - started);
    }
    warn_of_unconverged(results);
    if (!o->quiet)
        fprintf(stderr, "Open %s\n", inside(o->output, "report.html").text);
    return DONE;
}

static int analyse(const options *o, const input_series *input, const output_folder *folder,
                   double started, topotip_error *error) {
    topotip_schedule schedule = o->schedule;
    if (o->reference && !find_reference(input, o->reference, &schedule.reference, error))
        return BAD_USAGE;
    print_input(input, o->quiet);
    analysis a = {0};
    int status = exit_status(compute(o, input, schedule, &a, error));
    const run_results results = {input,    &o->input,  &o->settings,  &schedule,
                                 a.series, a.findings, o->replicates, a.bands};
    if (status == DONE)
        status = report(o, &results, folder, started, error);
    free(a.bands);
    topotip_findings_free(a.findings);
    topotip_series_free(a.series);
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
