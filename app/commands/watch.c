#include "app/commands/watch.h"

#include <stdlib.h>
#include <string.h>

#include "app/base/numbers.h"
#include "app/commands/pipeline.h"
#include "app/frames/times.h"
#include "app/live/follow_folder.h"
#include "app/live/follow_text.h"
#include "app/prepare/prepare.h"
#include "app/read/read.h"

typedef struct reporter {
    const front_end *front;
    bool has_begun, is_alarmed;
} reporter;

static bool report_row(void *context, const input_series *first, const topotip_reading *reading,
                       const char *line, topotip_error *error) {
    reporter *r = context;
    if (!r->has_begun && reading->row->frame > 0)
        say(r->front, "Going on after the %zu frames that %s has.", reading->row->frame,
            first->options->output);
    if (!r->has_begun && !first->options->distances)
        say(r->front, "  time: %s   coordinates: %s",
            first->time_name ? first->time_name : "their order",
            list_names(first->axes.names, first->axes.width).text);
    const bool is_alarmed = topotip_is_alarm(reading->warning);
    if (is_alarmed && !r->is_alarmed)
        say(r->front, "Alarm at %s: the cloud has begun to change.",
            describe_time(first, reading->row->time).text);
    r->has_begun = true;
    r->is_alarmed = is_alarmed;
    return r->front->take_row(r->front->context, line, error);
}

static bool begin_finishing(const command_call *call, watcher *w, const char *name,
                            command_call *run, topotip_error *error) {
    if (!check_is_caught_up(w, error))
        return false;
    if (w->log.frames == 0)
        return BAD_INPUT(error, "%s has given no whole frame, so there are no results", name);
    *run = *call;
    run->options = w->options;
    run->options.settings.cancel = call->options.settings.cancel;
    run->front.expect = NULL;
    unlock_logbook(&w->log);
    return true;
}

bool finish_text(const command_call *call, const live_text *text, topotip_error *error) {
    command_call run;
    if (!begin_finishing(call, text->watcher, text->name, &run, error))
        return false;
    byte_source source;
    input_series input = {0};
    bool ok = open_bytes(text->copy_path.text, &source, error);
    source.path = text->name;
    source.limit = text->taken;
    ok = ok && read_open_input(&source, &run.options, NULL, &input, error);
    close_bytes(&source);
    ok = ok && prepare_frames(&input, error) && run_pipeline(&run, &input, NULL, error);
    free_series(&input);
    return ok;
}

static bool finish_folder(const command_call *call, const live_folder *folder,
                          topotip_error *error) {
    command_call run;
    path_list files = {0};
    input_source *sources = NULL;
    bool ok = begin_finishing(call, folder->watcher, folder->path, &run, error) &&
              list_taken_files(folder, &files, error) &&
              ((sources = calloc(files.count, sizeof *sources)) || OUT_OF_MEMORY(error));
    if (ok) {
        for (size_t i = 0; i < files.count; i++)
            sources[i].name = files.paths[i];
        run.operands = sources;
        run.operand_count = files.count;
        ok = run_command(&run, error);
    }
    free(sources);
    free_paths(&files);
    return ok;
}

/* After a failure, the frames before it still make results. The failure that is told is the first.
 */
static bool has_results_despite(const watcher *w, const topotip_error *error) {
    return error->status != TOPOTIP_NO_MEMORY && w->log.frames > w->log.earlier_frames;
}

static bool watch_folder(const command_call *call, watcher *w, topotip_error *error) {
    live_folder folder = {.watcher = w, .path = call->operands[0].name};
    if (cuts_windows(&w->options))
        return BAD_SETTING(error, "a live signal must be one file or a pipe, and %s is a folder",
                           folder.path);
    bool ok = follow_folder(&folder, call->front.should_finish, error);
    if (ok && *folder.waiting.text)
        notify(&call->front, "Left out %s and any later file, since it may not be a whole frame.",
               folder.waiting.text);
    if (!ok && has_results_despite(w, error))
        finish_folder(call, &folder, &(topotip_error){0});
    ok = ok && finish_folder(call, &folder, error);
    close_scratch(&folder.paths);
    return ok;
}

static bool is_a_pipe(const char *name) {
    struct stat status;
    return strcmp(name, "-") == 0 || (stat(name, &status) == 0 && !S_ISREG(status.st_mode));
}

static bool watch_text(const command_call *call, watcher *w, topotip_error *error) {
    const front_end *front = &call->front;
    live_text text;
    open_live_text(w, call->operands[0].name, &text);
    bool ok = is_a_pipe(text.name)
                  ? open_copy(&text, error) && follow_pipe(&text, front->should_finish, error)
                  : follow_file(&text, front->should_finish, error);
    if (ok && text.left_out > 0)
        notify(front, "Left out the last frame, which has %zu line%s so far and may not be whole.",
               text.left_out, plural(text.left_out));
    if (ok && text.has_repeated && w->log.frames == w->log.earlier_frames)
        notify(front, "The stream had no frame later than those in %s.", w->options.output);
    if (!ok && has_results_despite(w, error))
        finish_text(call, &text, &(topotip_error){0});
    ok = ok && finish_text(call, &text, error);
    tidy_copy(&text);
    close_live_text(&text);
    return ok;
}

bool watch_command(const command_call *call, topotip_error *error) {
    char *name = (char *)call->operands[0].name;
    const bool of_a_folder = is_folder(name);
    path_list named = {.paths = &name, .count = 1};
    const path_list inputs = of_a_folder ? (path_list){.folders = &named} : named;
    reporter r = {.front = &call->front};
    watcher w;
    bool ok = open_watcher(&call->options, &inputs, (row_listener){&r, report_row}, &w, error);
    if (ok)
        say(&call->front, "Watching %s. Ctrl-C finishes the results in %s.",
            strcmp(name, "-") == 0 ? "standard input" : name, call->options.output);
    ok = ok && (of_a_folder ? watch_folder(call, &w, error) : watch_text(call, &w, error));
    close_watcher(&w);
    return ok;
}
