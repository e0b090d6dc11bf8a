#include "app/live/watcher.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "app/frames/times.h"
#include "app/live/row_line.h"
#include "app/prepare/prepare.h"
#include "app/read/read.h"

/* So many frames of one size make it the usual one. */
enum { FRAMES_OF_A_SIZE = 3 };

enum { MONTHS = 12 };

bool open_watcher(const command_options *options, const path_list *inputs, row_listener listener,
                  watcher *w, topotip_error *error) {
    *w = (watcher){.options = *options, .listener = listener};
    w->options.command = RUN;
    w->options.settings.cancel = NULL; /* a frame is taken whole or not at all */
    /* A gap shows only against the whole signal's clock. */
    w->options.in_order = cuts_windows(options);
    w->of_pieces = w->options;
    if (!cuts_windows(options))
        w->of_pieces.every = 0;
    if (reads_signals(options) && !cuts_windows(options))
        return BAD_SETTING(
            error, OPT("delay") " needs a " OPT("window=") " to cut a live signal into frames");
    if (cuts_windows(options) && options->every > options->window)
        return BAD_SETTING(error, OPT("every") " is more than the " OPT(
                                      "window") ", so some of a live signal would go unwatched");
    return open_logbook(&w->options, inputs, &w->log, error);
}

void close_watcher(watcher *w) {
    topotip_monitor_free(w->monitor);
    close_logbook(&w->log);
    free(w->moments);
    free(w->time_name);
    free(w->coordinates);
}

bool read_piece(const watcher *w, byte_source *source, piece *p, topotip_error *error) {
    p->live.spelling = w->spelling;
    return read_open_input(source, &w->of_pieces, &p->live, &p->series, error);
}

bool prepare_piece(piece *p, topotip_error *error) {
    size_t rows = 0;
    for (size_t i = 0; i < p->series.store.frame_count; i++)
        rows += p->series.store.frames[i]->count;
    if (rows > 0)
        return prepare_frames(&p->series, error);
    return finish_store(&p->series.store, &p->series.dropped_frames, error);
}

void free_piece(piece *p) {
    free_series(&p->series);
    free(p->live.marks.data);
}

/* As a line of CSV. NULL if memory ran out. */
static char *join_names(const column_list *columns) {
    char *line = NULL;
    size_t size;
    FILE *file = open_memstream(&line, &size);
    if (!file)
        return NULL;
    for (size_t k = 0; k < columns->width; k++) {
        fputs(k > 0 ? "," : "", file);
        csv_fwrite(file, columns->names[k], strlen(columns->names[k]));
    }
    if (fclose(file) == 0)
        return line;
    free(line);
    return NULL;
}

/* Other rows might lead to other guesses. */
static bool name_columns(watcher *w, const input_series *first, topotip_error *error) {
    column_request *columns = &w->options.columns;
    if (!first->is_table || first->is_wide)
        return true;
    if (first->time_name && !columns->time) {
        columns->time = w->time_name = strdup(first->time_name);
        if (!w->time_name)
            return OUT_OF_MEMORY(error);
    }
    if (!w->options.distances && !columns->coordinates) {
        columns->coordinates = w->coordinates = join_names(&first->chosen);
        if (!w->coordinates)
            return OUT_OF_MEMORY(error);
    }
    w->of_pieces.columns = *columns;
    return true;
}

/* Anew for each frame, until one has been taken. */
static bool start_from(watcher *w, input_group *first, topotip_error *error) {
    const bool ok = fit_standardising(first, 0, error);
    free(w->moments);
    w->moments = first->moments;
    w->preparation = first->preparation;
    w->has_times = first->input->time_name != NULL;
    const topotip_windowing windowing =
        first->signal ? first->signal->windowing : (topotip_windowing){0};
    topotip_monitor_free(w->monitor);
    w->monitor = NULL;
    return ok && topotip_monitor_create(&w->options.settings, windowing, &w->log.journal.memo,
                                        &w->monitor, error) == TOPOTIP_OK;
}

static bool measure_frame(watcher *w, const piece *p, size_t number, topotip_reading *reading,
                          topotip_error *error) {
    input_group group = group_from(&p->series, number);
    if (!begin_frame(&w->log, &group, error) ||
        (w->log.frames == 0 && !start_from(w, &group, error)))
        return false;
    group.preparation = w->preparation;
    topotip_prepared *prepared;
    const bool ok =
        load_prepared(&group, 0, &prepared, error) &&
        topotip_monitor_push(w->monitor, &prepared->frame, reading, error) == TOPOTIP_OK;
    topotip_prepared_free(prepared);
    return ok && (w->log.frames > 0 || name_columns(w, &p->series, error));
}

static bool report_frame(watcher *w, const piece *p, const topotip_reading *reading, off_t bytes,
                         topotip_error *error) {
    char *line = row_line(&p->series, reading);
    const bool ok = line ? w->listener.take(w->listener.context, &p->series, reading, line, error)
                         : OUT_OF_MEMORY(error);
    free(line);
    return ok && note_reported(&w->log, bytes, error);
}

static bool check_is_later(const watcher *w, const input_series *series, double time,
                           topotip_error *error) {
    if (w->frames_found == 0 || time > w->last_time)
        return true;
    if (time == w->last_time && !w->is_given_frames)
        return BAD_INPUT(error,
                         "%s: more of the frame at %s has come, but it was already taken as whole, "
                         "since it had as many rows as the frames before and then paused. To take "
                         "it again, give all the frames and add " OPT("force=True"),
                         series->sources.paths[0], describe_time(series, time).text);
    return BAD_INPUT(error,
                     "%s: a frame at %s comes after one at %s, but watched frames must come whole "
                     "and in order of time",
                     series->sources.paths[0], describe_time(series, time).text,
                     describe_time(series, w->last_time).text);
}

/* A day past the 12th settles whether days or months come first. */
static void note_spelling(watcher *w, const input_series *series, double time) {
    if (!w->spelling.stages.is_used)
        w->spelling.stages = series->stages;
    const time_t seconds = series->kind == TIME_DATE ? (time_t)time : 0;
    struct tm date;
    if (gmtime_r(&seconds, &date) && date.tm_mday > MONTHS) {
        w->spelling.has_dates = true;
        w->spelling.of_dates = series->spelling;
    }
}

bool take_frame(watcher *w, const piece *p, size_t number, frame_keeper keeper,
                topotip_error *error) {
    const input_frame *frame = p->series.store.frames[number];
    const size_t every = cuts_windows(&w->options) || w->options.every == 0 ? 1 : w->options.every;
    const bool is_kept = w->frames_found % every == 0;
    topotip_reading reading;
    bool is_new = false;
    if (!check_is_later(w, &p->series, frame->time, error) ||
        (is_kept && !(measure_frame(w, p, number, &reading, error) &&
                      count_frame(&w->log, frame, &is_new, error))))
        return false;
    w->frames_found++;
    w->last_time = frame->time;
    note_spelling(w, &p->series, frame->time);
    off_t bytes = -1;
    return (!keeper.keep || keeper.keep(keeper.context, &bytes, error)) &&
           (!is_new || report_frame(w, p, &reading, bytes, error));
}

void note_size(watcher *w, size_t rows) {
    w->usual_rows = w->frames_sized == 0 || rows == w->usual_rows ? rows : 0;
    w->last_rows = rows;
    w->frames_sized++;
}

size_t usual_size(const watcher *w) {
    return w->frames_sized >= FRAMES_OF_A_SIZE ? w->usual_rows : 0;
}

bool check_is_caught_up(const watcher *w, topotip_error *error) {
    if (w->log.frames >= w->log.earlier_frames)
        return true;
    return FILE_ERROR(
        error, "%s has %zu frames, and only %zu of them had been read again. It is left as it was",
        w->options.output, w->log.earlier_frames, w->log.frames);
}
