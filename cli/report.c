#include "io/report/report.h"
#include "cli/commands.h"
#include "cli/process.h"
#include "io/results/folder.h"

int report_command(const options *o, topotip_error *error) {
    const char *path = o->operands[0];
    output_folder folder = {0};
    finish_uninterrupted();
    const bool drawn = (!path_exists(path) || claim_folder(path, "run.json", &folder, error)) &&
                       draw_report(path, error);
    if (drawn && folder.unfinished)
        fprintf(stderr,
                "Warning: a later run in %s is incomplete. These are the results before it.\n",
                path);
    release_folder(&folder, true);
    if (drawn && !o->quiet)
        fprintf(stderr, "Open %s\n", inside(path, "report.html").text);
    return drawn ? DONE : FAILED;
}
