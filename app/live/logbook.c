#include "app/live/logbook.h"

#include <string.h>
#include <unistd.h>

#include "app/base/json.h"
#include "app/store/earlier_run.h"
#include "app/store/format.h"
#include "app/store/record.h"
#include "app/store/stage.h"
#include "app/store/writer.h"

#define BYTES_KEY "watched_bytes"

static const json_t *earlier_record(const output_folder *folder) {
    return folder->unfinished ? folder->unfinished : folder->finished;
}

static bool reject_earlier(const logbook *log, const char *setting, topotip_error *error) {
    return reject_other_run(
        log->folder.path, log->folder.unfinished ? "an incomplete run" : "results", setting, error);
}

/* What would stop the results from being written at the end is better said at the start. */
static bool check_may_finish(const logbook *log, const path_list *inputs, topotip_error *error) {
    const output_folder *folder = &log->folder;
    json_t *names = json_pack("[s, s, s, s, s, s, s]", "curves.csv", "events.csv", "points.csv",
                              "bars.csv", "cycles.csv", PAGE_NAME, RECORD_NAME);
    const bool ok = (names || OUT_OF_MEMORY(error)) && check_names(folder, names, inputs, error);
    json_decref(names);
    folder_changes changes;
    return ok && (log->options->force || (find_changes(folder->path, RECORD_NAME, folder->finished,
                                                       NULL, &changes, error) &&
                                          check_may_overwrite(folder->path, &changes, error)));
}

static void read_earlier(logbook *log) {
    const json_t *earlier = earlier_record(&log->folder);
    const json_t *fingerprint = json_array_get(json_object_get(earlier, "fingerprints"), 0);
    const char *hash = json_string_value(json_object_get(fingerprint, "hash"));
    const json_t *bytes = json_object_get(earlier, BYTES_KEY);
    log->earlier_frames = (size_t)json_integer_value(json_object_get(fingerprint, "frames"));
    snprintf(log->earlier_hash.text, sizeof log->earlier_hash.text, "%s", hash ? hash : "");
    log->earlier_bytes = json_is_integer(bytes) ? (off_t)json_integer_value(bytes) : -1;
}

bool open_logbook(const command_options *options, const path_list *inputs, logbook *log,
                  topotip_error *error) {
    *log = (logbook){.options = options, .earlier_bytes = -1};
    if (!check_is_not_read(options->output, inputs, error) ||
        !claim_folder(options->output, RECORD_NAME, &log->folder, error) ||
        !check_may_finish(log, inputs, error))
        return false;
    if (options->force)
        unlink(join_path(options->output, STREAM_NAME).text);
    else
        read_earlier(log);
    return true;
}

/* The plan of a run of this piece, whose first frame is that of the whole. */
static json_t *mark_json(const logbook *log, const input_group *piece) {
    group_results group = {.group = *piece};
    const run_results run = {
        .input = piece->input, .options = *log->options, .groups = &group, .group_count = 1};
    json_t *files = json_array(), *plan = plan_json(&run, files);
    json_t *mark = plan ? incomplete_json(plan) : NULL;
    json_decref(plan);
    json_decref(files);
    return mark;
}

static bool open_own_journal(logbook *log, topotip_error *error) {
    const output_folder *folder = &log->folder;
    const path_text path = join_path(folder->stage.text, JOURNAL_NAME);
    const path_text solved = join_path(folder->path, SOLVED_NAME);
    const bool replays = log->frames < log->earlier_frames;
    const bool ok =
        open_journal(path.text, replays ? solved.text : NULL, folder->path, &log->journal, error);
    log->journal.only_appends = true;
    return ok;
}

bool begin_frame(logbook *log, const input_group *piece, topotip_error *error) {
    if (!log->folder.lock && !claim_folder(log->options->output, RECORD_NAME, &log->folder, error))
        return false;
    if (log->frames == 0) {
        json_decref(log->mark);
        log->mark = mark_json(log, piece);
        if (!log->mark)
            return OUT_OF_MEMORY(error);
        const json_t *earlier = log->options->force ? NULL : earlier_record(&log->folder);
        const char *setting = earlier ? other_setting(earlier, log->mark) : NULL;
        if (setting)
            return reject_earlier(log, setting, error);
    }
    return log->journal.memo.context || open_own_journal(log, error);
}

bool count_frame(logbook *log, const input_frame *frame, bool *is_new, topotip_error *error) {
    const uint64_t hash = hash_with_frame(log->hash, frame);
    if (log->frames + 1 == log->earlier_frames &&
        strcmp(spell_hash(hash).text, log->earlier_hash.text) != 0)
        return reject_earlier(log, NULL, error);
    log->hash = hash;
    log->frames++;
    *is_new = log->frames > log->earlier_frames;
    return true;
}

bool note_reported(logbook *log, off_t bytes, topotip_error *error) {
    json_t *fingerprints = json_pack("[{s:n, s:I, s:s}]", "group", "frames",
                                     (json_int_t)log->frames, "hash", spell_hash(log->hash).text);
    if (json_object_set_new(log->mark, "fingerprints", fingerprints) != 0 ||
        json_object_set_new(log->mark, BYTES_KEY, json_integer(bytes)) != 0)
        return OUT_OF_MEMORY(error);
    return mark_incomplete(&log->folder, log->mark, error);
}

void unlock_logbook(logbook *log) {
    const bool has_nothing = !log->folder.marked && !log->folder.unfinished;
    close_journal(&log->journal);
    log->journal = (journal){0};
    if (log->folder.lock && has_nothing)
        unlink(join_path(log->folder.stage.text, JOURNAL_NAME).text);
    release_folder(&log->folder, true);
}

void close_logbook(logbook *log) {
    unlock_logbook(log);
    json_decref(log->mark);
}
