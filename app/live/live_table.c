#include "app/live/live_table.h"

#include "app/frames/times.h"
#include "app/live/held_text.h"
#include "app/prepare/signals.h"

/* A table that cannot be read may only be too short to make sense of. So its failure stands once
 * the text rests with a row or FEW_LINES, or flows on past MANY_LINES. */
enum { FEW_LINES = 20, MANY_LINES = 1000 };

enum { MANY_SINGLE_POINTS = 100 };

/* A piece's marks, and a walk through the held text to their lines. */
typedef struct marked_piece {
    piece piece;
    const row_mark *marks;
    size_t count;
    size_t end;         /* of its text */
    size_t line, place; /* how far the walk has come: a line, and where it begins */
} marked_piece;

/* Where a line begins. The lines are asked for in order. */
static size_t place_of_line(const live_text *text, marked_piece *p, size_t line) {
    const text_span rest = {text->held.data + p->place, text->held.data + p->end};
    p->place = (size_t)(after_lines(rest, line - p->line) - text->held.data);
    p->line = line;
    return p->place;
}

static bool check_order(const live_text *text, const marked_piece *p, topotip_error *error) {
    const input_series *series = &p->piece.series;
    for (size_t i = 1; series->time_name && i < p->count; i++) {
        const row_mark mark = p->marks[i], before = p->marks[i - 1];
        if (mark.time == before.time)
            return BAD_INPUT(
                error, "%s, line %zu: two rows have %s = %s, but a signal has one sample per time",
                text->name, mark.line, series->time_name, describe_time(series, mark.time).text);
        if (mark.time < before.time)
            return BAD_INPUT(
                error, "%s, line %zu: %s comes after %s, but watched rows must be in order of time",
                text->name, mark.line, describe_time(series, mark.time).text,
                describe_time(series, before.time).text);
    }
    return true;
}

/* Free p->piece on failure too. */
static bool read_marked(const live_text *text, size_t end, marked_piece *p, topotip_error *error) {
    *p = (marked_piece){.end = end, .line = text->dropped_lines + 1};
    const bool ok = read_held(text, end, &p->piece, error);
    p->marks = (const row_mark *)p->piece.live.marks.data;
    p->count = p->piece.live.marks.size / sizeof *p->marks;
    if (ok && !p->piece.series.time_name && !cuts_windows(&text->watcher->options))
        return BAD_INPUT(
            error,
            "%s has no time column, so its frames cannot be told apart. Name it with " OPT(
                "time=") "; for a signal, give " OPT("delay=") " and " OPT("window="),
            text->name);
    return ok && (text->may_repeat_frames || check_order(text, p, error));
}

/* Takes the piece's next frame if it has that time. One whose rows were all left out has none. */
static bool take_if_present(live_text *text, const marked_piece *p, double time, size_t end,
                            size_t *next, topotip_error *error) {
    const frame_store *store = &p->piece.series.store;
    if (*next == store->frame_count || store->frames[*next]->time != time)
        return keep_held(text, end, error);
    if (!take_held_frame(text, &p->piece, *next, end, error))
        return false;
    note_size(text->watcher, store->frames[(*next)++]->seen);
    return true;
}

static bool is_last_frame_whole(const live_text *text, size_t rows, text_state state) {
    const size_t usual = usual_size(text->watcher);
    if (state == TEXT_RESTS)
        return rows == usual;
    const bool is_short = usual > 0 ? rows < usual : 2 * rows < text->watcher->last_rows;
    return state == TEXT_IS_WHOLE || (state == TEXT_ENDS && !is_short);
}

/* A cloud may grow from one point, but not for so long. */
static bool check_has_clouds(const live_text *text, const marked_piece *p, topotip_error *error) {
    const frame_store *store = &p->piece.series.store;
    size_t single = 0;
    while (single < store->frame_count && store->frames[single]->seen == 1)
        single++;
    return text->watcher->frames_found > 0 || single < MANY_SINGLE_POINTS ||
           BAD_INPUT(
               error,
               "%s: no two of its first %zu rows have the same time, so each frame would be a "
               "single point. Sort the rows by time; or for a signal, give " OPT(
                   "delay=") " and " OPT("window="),
               text->name, single);
}

static bool take_frames(live_text *text, marked_piece *p, text_state state, topotip_error *error) {
    if (p->count == 0)
        return true;
    const size_t last_rows = p->piece.series.last->seen;
    text->left_out = last_rows;
    if (p->count == 1 && !is_last_frame_whole(text, last_rows, state))
        return true;
    if (!check_has_clouds(text, p, error) || !prepare_piece(&p->piece, error))
        return false;
    const size_t header = place_of_line(text, p, p->marks[0].line);
    size_t next = 0, taken = 0, end = header;
    bool ok = true;
    while (ok && (taken + 1 < p->count ||
                  (taken < p->count && is_last_frame_whole(text, last_rows, state)))) {
        const size_t after =
            taken + 1 < p->count ? place_of_line(text, p, p->marks[taken + 1].line) : p->end;
        ok = take_if_present(text, p, p->marks[taken].time, after, &next, error);
        if (ok) {
            end = after;
            text->last_time = p->marks[taken++].time;
        }
    }
    if (taken == p->count)
        text->left_out = 0;
    if (taken > 0 && text->dropped == 0)
        text->header = header;
    if (taken > 0)
        drop_held(text, end, taken);
    return ok;
}

/* Writes the number of the first sample of the next window. The piece is a copy, with its own walk.
 */
static bool take_whole_windows(live_text *text, marked_piece p, size_t *first,
                               topotip_error *error) {
    const command_options *options = &text->watcher->options;
    const size_t span = (size_t)span_of_window(options);
    for (size_t next = 0; *first + span <= p.count; *first += window_stride(options)) {
        const size_t last = *first + span - 1;
        const double time =
            p.piece.series.time_name ? p.marks[last].time : (double)(text->dropped_numbers + last);
        if (!take_if_present(text, &p, time, place_of_line(text, &p, p.marks[last].line + 1), &next,
                             error))
            return false;
    }
    return true;
}

/* Every sample counts as taken, but those of the next window stay held. */
static bool take_windows(live_text *text, marked_piece *p, topotip_error *error) {
    if (p->count == 0)
        return true;
    const size_t header = place_of_line(text, p, p->marks[0].line);
    if (text->dropped == 0)
        text->header = header;
    size_t first = 0;
    const bool has_a_window = span_of_window(&text->watcher->options) <= (double)p->count;
    bool ok = !has_a_window ||
              (prepare_piece(&p->piece, error) && take_whole_windows(text, *p, &first, error));
    const size_t used = first > 0 ? place_of_line(text, p, p->marks[first - 1].line + 1) : header;
    if (ok) {
        text->last_time = p->marks[p->count - 1].time;
        ok = keep_held(text, place_of_line(text, p, p->marks[p->count - 1].line + 1), error);
    }
    drop_held(text, used, first);
    return ok;
}

static bool take_piece(live_text *text, marked_piece *p, text_state state, topotip_error *error) {
    return cuts_windows(&text->watcher->options) ? take_windows(text, p, error)
                                                 : take_frames(text, p, state, error);
}

/* After a failure: finds the most lines that can be read by bisection, and takes their frames. */
static void take_readable(live_text *text, size_t end) {
    const text_span waiting = {text->held.data + text->header, text->held.data + end};
    size_t readable = 0, unreadable = count_lines(waiting);
    marked_piece p;
    topotip_error ignored;
    while (readable + 1 < unreadable) {
        const size_t lines = (readable + unreadable) / 2;
        if (read_marked(text, (size_t)(after_lines(waiting, lines) - text->held.data), &p,
                        &ignored))
            readable = lines;
        else
            unreadable = lines;
        free_piece(&p.piece);
    }
    if (readable == 0)
        return;
    if (read_marked(text, (size_t)(after_lines(waiting, readable) - text->held.data), &p, &ignored))
        take_piece(text, &p, TEXT_RESTS, &ignored);
    free_piece(&p.piece);
}

static bool failure_stands(const live_text *text, const marked_piece *p, text_state state) {
    const size_t lines =
        count_lines((text_span){text->held.data + text->header, text->held.data + p->end});
    return state >= TEXT_ENDS || lines > MANY_LINES ||
           (state == TEXT_RESTS && (p->count > 0 || lines >= FEW_LINES));
}

/* Cuts the rows that are no later than the last frame, and shortens the piece's `end` by them. */
static bool pass_repeats(live_text *text, marked_piece *p, topotip_error *error) {
    size_t first_new = 0;
    while (first_new < p->count && p->marks[first_new].time <= text->last_time)
        first_new++;
    const size_t place =
        first_new < p->count ? place_of_line(text, p, p->marks[first_new].line) : p->end;
    const size_t size = text->held.size;
    if (first_new > 0)
        cut_repeated(text, place, p->marks[first_new - 1].time);
    p->end -= size - text->held.size;
    return first_new == p->count || end_repeats(text, error);
}

static bool is_blank_text(const live_text *text, size_t end) {
    const text_span line = last_line_of(text->held.data + text->header, text->held.data + end);
    return line.start == line.end;
}

bool take_table_lines(live_text *text, size_t end, text_state state, topotip_error *error) {
    if (is_blank_text(text, end))
        return true;
    marked_piece p;
    bool ok = read_marked(text, end, &p, error);
    if (ok && text->may_repeat_frames) {
        ok = pass_repeats(text, &p, error);
        free_piece(&p.piece);
        if (!ok || text->may_repeat_frames)
            return ok;
        ok = read_marked(text, p.end, &p, error);
    }
    if (ok)
        ok = take_piece(text, &p, state, error);
    else if (error->status == TOPOTIP_BAD_INPUT && !failure_stands(text, &p, state))
        ok = true;
    else if (error->status == TOPOTIP_BAD_INPUT && state != TEXT_IS_WHOLE &&
             !text->may_repeat_frames)
        take_readable(text, p.end);
    free_piece(&p.piece);
    return ok;
}
