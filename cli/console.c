#include "cli/console.h"

#include <unistd.h>

#include "app/store/cloud_json.h"
#include "app/store/tables.h"
#include "cli/findings.h"
#include "cli/process.h"

static void print_message(void *context, const char *message) {
    (void)context;
    write_message(stderr, message, SHELL_SYNTAX);
    fputc('\n', stderr);
}

/* This answer and the simulation go to standard output unless the command wrote them to a file. */
static bool print_homology(void *context, const measured_cloud *cloud, topotip_error *error) {
    const console *c = context;
    return c->options->output || write_json_file(NULL, homology_json(cloud), error);
}

static bool print_simulation(void *context, const topotip_simulation *simulation,
                             topotip_error *error) {
    const console *c = context;
    return c->options->output || write_file(NULL, write_simulation, simulation, error);
}

static bool print_comparison(void *context, const comparison *pair, topotip_error *error) {
    (void)context;
    return write_json_file(NULL, comparison_json(pair), error);
}

static bool print_row(void *context, const char *line, topotip_error *error) {
    (void)context;
    return (puts(line) != EOF && fflush(stdout) == 0) || cannot_write("standard output", error);
}

static void print_study(void *context, const study *s) {
    (void)context;
    fprintf(stderr, "The atlas has %zu regions here, and %.0f%% of their voxels have signal.\n",
            s->region_count, 100 * s->overlap);
}

static void begin_work(void *context, const input_series *input) {
    console *c = context;
    c->bar.started = seconds_now();
    if (c->options->command == WATCH) /* which has only waited until now */
        c->started = seconds_now();
    if (c->options->command & (SERIES_COMMANDS | WATCH))
        say_on_interrupt("; the same command resumes");
    if (!c->options->quiet)
        print_input(input);
}

static bool show_progress(void *context, size_t done, size_t total) {
    console *c = context;
    return draw_progress(&c->bar, done, total);
}

static void print_results(void *context, const run_results *run) {
    const console *c = context;
    clear_progress(&c->bar);
    if (!run)
        return;
    if (has_groups(run)) {
        print_group_findings(run);
    } else {
        print_indicators(run);
        print_findings(run);
    }
    if (c->options->command == FMRI)
        print_ranking(run);
    print_outcome(run, c->options->command == WATCH, seconds_now() - c->started);
}

front_end front_end_of(console *c) {
    front_end front = {.context = c,
                       .notice = print_message,
                       .take_homology = print_homology,
                       .take_comparison = print_comparison,
                       .take_simulation = print_simulation,
                       .take_row = print_row,
                       .should_finish = was_asked_to_finish,
                       .saw_input = begin_work,
                       .will_write = finish_uninterrupted};
    if (c->options->quiet)
        return front;
    front.say = front.expect = print_message;
    front.progress = isatty(STDERR_FILENO) ? show_progress : NULL;
    front.saw_study = print_study;
    front.saw_results = print_results;
    return front;
}
