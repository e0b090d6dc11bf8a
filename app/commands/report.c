#include "app/report/report.h"
#include "app/commands/commands.h"
#include "app/store/folder.h"

topotip_status report_command(const options *o, const front_end *front, topotip_error *error) {
    const char *path = o->operands[0];
    output_folder folder = {0};
    announce_writing(front);
    const bool drawn = (!path_exists(path) || claim_folder(path, "run.json", &folder, error)) &&
                       draw_report(path, error);
    if (drawn && folder.unfinished)
        fprintf(front->notices,
                "Warning: a later run in %s is incomplete. These are the results before it.\n",
                path);
    release_folder(&folder, true);
    if (drawn)
        say(front, "Open %s", join_path(path, "report.html").text);
    return drawn ? TOPOTIP_OK : TOPOTIP_CALLBACK_FAILED;
}
