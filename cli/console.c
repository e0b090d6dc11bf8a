#include "cli/console.h"

#include <unistd.h>

#include "cli/findings.h"
#include "cli/process.h"

static void print_line(void *context, const char *line) {
    (void)context;
    fprintf(stderr, "%s\n", line);
}

static void print_study(void *context, const study *s) {
    (void)context;
    fprintf(stderr, "The atlas has %zu regions here, and %.0f%% of their voxels have signal.\n",
            s->region_count, 100 * s->overlap);
}

static void begin_work(void *context, const input_series *input) {
    console *c = context;
    c->bar.started = seconds_now();
    if (c->command->flags & (RUN | FMRI))
        say_on_interrupt("; the same command resumes");
    if (!c->quiet)
        print_input(input);
}

static bool show_progress(void *context, size_t done, size_t total) {
    return draw_progress(&((console *)context)->bar, done, total);
}

static void print_results(void *context, const run_results *run, topotip_status status) {
    const console *c = context;
    clear_progress(&c->bar);
    if (status != TOPOTIP_OK)
        return;
    if (run->up_to_date) {
        fprintf(
            stderr,
            "%s already holds these results, and is left as it is; --force would make them anew.\n",
            run->request.output);
        return;
    }
    if (has_groups(run)) {
        print_group_findings(run);
    } else {
        print_indicators(run);
        print_findings(run);
    }
    if (c->command->flags & FMRI)
        print_ranking(run);
    print_outcome(run, seconds_now() - c->started);
}

front_end front_end_of(console *c) {
    front_end front = {.answer = stdout,
                       .notices = stderr,
                       .saw_input = begin_work,
                       .will_write = finish_uninterrupted,
                       .context = c};
    if (c->quiet)
        return front;
    front.progress = isatty(STDERR_FILENO) ? show_progress : NULL;
    front.saw_study = print_study;
    front.saw_results = print_results;
    front.say = print_line;
    return front;
}
