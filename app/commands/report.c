#include "app/report/report.h"

#include "app/commands/commands.h"
#include "app/commands/notices.h"
#include "app/store/folder.h"
#include "app/store/format.h"

bool report_command(const command_call *call, topotip_error *error) {
    const char *path = call->operands[0].name;
    output_folder folder = {0};
    announce_writing(&call->front);
    const bool ok = (!path_exists(path) || claim_folder(path, RECORD_NAME, &folder, error)) &&
                    draw_report(path, call->options.settings.cancel, error);
    if (ok && folder.unfinished)
        notify(&call->front,
               WARNING "a later run in %s is incomplete. These are the results before it.", path);
    release_folder(&folder, true);
    if (ok)
        say(&call->front, "Open %s", join_path(path, "report.html").text);
    return ok;
}
