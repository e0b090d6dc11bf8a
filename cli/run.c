#include <unistd.h>

#include "cli/commands.h"
#include "cli/findings.h"
#include "cli/process.h"
#include "cli/terminal.h"
#include "io/notices.h"
#include "io/results/analysis.h"

static void report(const options *o, const all_results *all, void (*say_more)(const all_results *all), double seconds) {
    const char *folder = o->run.output;
    if (all->up_to_date && !o->quiet)
        fprintf(
            stderr,
            "%s already holds these results, and is left as it is; --force would make them anew.\n",
            folder);
    if (!all->up_to_date && !o->quiet) {
        if (has_groups(all)) {
            print_group_findings(all);
        } else {
            print_indicators(all);
            print_findings(all);
        }
        if (say_more)
            say_more(all);
        print_outcome(all, seconds);
    }
    for (size_t g = 0; g < all->group_count && !all->up_to_date; g++)
        warn_of_doubts(&all->groups[g], stderr);
    if (!o->quiet)
        fprintf(stderr, "Open %s\n", inside(folder, "report.html").text);
}

int run_series(const options *o, const run_request *given, const input_series *input, void (*say_more)(const all_results *all), double started,
                      topotip_error *error) {
    progress_bar bar = {.started = seconds_now()};
    run_request request = *given;
    request.schedule.progress = !o->quiet && isatty(STDERR_FILENO) ? draw_progress : NULL;
    request.schedule.context = &bar;
    say_on_interrupt("; the same command resumes");
    print_input(input, o->quiet);
    all_results all;
    const topotip_status status = analyse(input, &request, &all, error);
    clear_progress(&bar);
    const topotip_error cause = *error;
    if (status == TOPOTIP_OK)
        report(o, &all, say_more, seconds_now() - started);
    else if (all.resumable)
        describe_failure(error, "%s\n%s is incomplete, and the same command resumes it.",
                         cause.message, request.output);
    free_results(&all);
    return exit_status(status);
}

int run_command(const options *o, topotip_error *error) {
    const double started = seconds_now();
    input_series input;
    const int status = read_series(o->operands, o->operand_count, &o->input, &input, error)
                           ? run_series(o, &o->run, &input, NULL, started, error)
                           : FAILED;
    free_series(&input);
    return status;
}
