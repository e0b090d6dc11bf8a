#include "app/report/report.h"

#include "app/commands/commands.h"
#include "app/commands/notices.h"
#include "app/commands/pipeline.h"
#include "app/store/format.h"
#include "app/store/stored.h"

static bool check_keeps_edits(const char *path, const folder_changes *changes,
                              topotip_error *error) {
    return !*changes->pictures.text ||
           FILE_ERROR(error,
                      "%s is not as topotip wrote it: %s. Rename what you want to keep and remove "
                      "the rest of those, and the report can be drawn again",
                      path, changes->pictures.text);
}

bool report_command(const command_call *call, topotip_error *error) {
    const char *path = call->operands[0].name;
    const volatile int *cancel = call->options.settings.cancel;
    output_folder folder = {0};
    folder_changes changes = {0};
    announce_writing(&call->front);
    const bool ok = (!path_exists(path) || claim_folder(path, RECORD_NAME, &folder, error)) &&
                    check_results(path, folder.finished, cancel, &changes, error) &&
                    check_keeps_edits(path, &changes, error) &&
                    redraw_report(&folder, cancel, error);
    if (ok)
        warn_of_changes(path, &changes, &call->front);
    if (ok && folder.unfinished)
        notify(&call->front,
               WARNING "a later run in %s is incomplete. These are the results before it.", path);
    release_folder(&folder, true);
    if (ok)
        say(&call->front, "Open %s", join_path(path, PAGE_NAME).text);
    return ok;
}
