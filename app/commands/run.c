#include "app/commands/commands.h"
#include "app/commands/pipeline.h"
#include "app/run/notices.h"

topotip_status run_series(const run_request *given, const input_series *input,
                          const front_end *front, topotip_error *error) {
    run_request request = *given;
    request.schedule.progress = front->progress;
    request.schedule.context = front->context;
    announce_input(input, front);
    run_results run;
    const topotip_status status = analyse(input, &request, &run, error);
    if (front->saw_results)
        front->saw_results(front->context, &run, status);
    for (size_t g = 0; status == TOPOTIP_OK && g < run.group_count && !run.up_to_date; g++)
        warn_of_doubts(&run.groups[g], front->notices);
    const topotip_error cause = *error;
    if (status == TOPOTIP_OK)
        say(front, "Open %s", join_path(request.output, "report.html").text);
    else if (run.resumable)
        describe_failure(error, "%s\n%s is incomplete, and the same command resumes it.",
                         cause.message, request.output);
    free_results(&run);
    return status;
}

topotip_status run_command(const options *o, const front_end *front, topotip_error *error) {
    input_series input;
    const topotip_status status =
        read_series(o->operands, o->operand_count, &o->input, &input, error)
            ? run_series(&o->run, &input, front, error)
            : TOPOTIP_BAD_INPUT;
    free_series(&input);
    return status;
}

topotip_status part_command(const options *o, const front_end *front, topotip_error *error) {
    (void)front;
    input_series input;
    const topotip_status status =
        read_series(o->operands, o->operand_count, &o->input, &input, error)
            ? solve_part(&input, &o->run, o->part[0] - 1, o->part[1], error)
            : TOPOTIP_BAD_INPUT;
    free_series(&input);
    return status;
}
