#include "app/live/live_text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/live/held_text.h"
#include "app/live/live_table.h"

/* A trajectory shows its format by its first atom. */
enum { LINES_TO_TELL = 3 };

void open_live_text(watcher *w, const char *name, live_text *text) {
    *text = (live_text){.watcher = w, .name = name, .copy = -1};
}

void close_live_text(live_text *text) {
    if (text->copy >= 0)
        close(text->copy);
    free(text->held.data);
    free(text->last_line.data);
}

bool add_text(live_text *text, const char *bytes, size_t size, topotip_error *error) {
    if (memchr(bytes, '\0', size))
        return BAD_INPUT(
            error,
            "%s is packed, binary or UTF-16, so it cannot be read as it grows. Watch UTF-8 text, "
            "or a folder with a file for each frame",
            text->name);
    if (!reserve(&text->held, size + 1, error) || !extend(&text->held, bytes, size, error))
        return false;
    text->held.data[text->held.size] = '\0';
    return true;
}

size_t waiting_bytes(const live_text *text) {
    return text->held.size - text->header;
}

/* A restarted simulation begins with the frame that it ended with, and that is passed over. */
static bool take_counted_frame(live_text *text, const piece *p, size_t end, topotip_error *error) {
    const frame_store *store = &p->series.store;
    const watcher *w = text->watcher;
    if (text->may_repeat_frames &&
        (store->frame_count == 0 || store->frames[0]->time <= w->last_time)) {
        cut_repeated(text, end, store->frame_count > 0 ? store->frames[0]->time : -INFINITY);
        return true;
    }
    if (text->may_repeat_frames && !end_repeats(text, error))
        return false;
    const bool is_new =
        store->frame_count > 0 && (w->frames_found == 0 || store->frames[0]->time != w->last_time);
    if (!(is_new ? take_held_frame(text, p, 0, end, error) : keep_held(text, end, error)))
        return false;
    text->last_time = w->last_time;
    drop_held(text, end, p->series.numbered);
    return true;
}

static bool take_counted_frames(live_text *text, size_t end, topotip_error *error) {
    const size_t unfinished = text->held.size - end;
    for (;;) {
        const text_span lines = {text->held.data, text->held.data + text->held.size - unfinished};
        const char *after = end_of_frame(text->format, lines);
        if (!after) {
            const text_span last = last_line_of(lines.start, lines.end);
            text->left_out = last.start < last.end ? count_lines(lines) : 0;
            return true;
        }
        const size_t size = (size_t)(after - lines.start);
        piece p;
        const bool ok = read_held(text, size, &p, error) && prepare_piece(&p, error) &&
                        take_counted_frame(text, &p, size, error);
        free_piece(&p);
        if (!ok)
            return false;
    }
}

/* Returns false while too little has come to tell whether the stream begins with the header. */
static bool pass_header(live_text *text, text_state state) {
    const size_t start = text->stream_start, come = text->held.size - start;
    const bool matches = memcmp(text->held.data, text->held.data + start,
                                come < text->header ? come : text->header) == 0;
    if (matches && come < text->header && state < TEXT_ENDS)
        return false;
    if (matches && come >= text->header)
        cut_held(text, start, start + text->header);
    text->may_repeat_header = false;
    return true;
}

static bool tell_format(live_text *text, text_span lines, text_state state, topotip_error *error) {
    if (text->format || (state < TEXT_ENDS && count_lines(lines) < LINES_TO_TELL))
        return true;
    text->format = choose_reader(text->held.data);
    return text->format == read_delimited || has_counted_frames(text->format) ||
           BAD_INPUT(
               error,
               "%s cannot be read as it grows, as a table or an XYZ, LAMMPS or GRO trajectory can. "
               "Watch a folder with a file for each frame",
               text->name);
}

bool take_text(live_text *text, text_state state, topotip_error *error) {
    if (text->held.size == 0 || (text->may_repeat_header && !pass_header(text, state)))
        return true;
    const size_t end =
        state >= TEXT_ENDS ? text->held.size : whole_lines(text->held.data, text->held.size);
    if (!tell_format(text, (text_span){text->held.data, text->held.data + end}, state, error))
        return false;
    if (!text->format || end < text->header)
        return true;
    if (state == TEXT_RESTS && end < text->held.size) /* a line is under way, and so is its frame */
        state = TEXT_FLOWS;
    const bool ok = text->format == read_delimited ? take_table_lines(text, end, state, error)
                                                   : take_counted_frames(text, end, error);
    return ok && (state < TEXT_ENDS || !text->may_repeat_frames || end_repeats(text, error));
}

/* A long one keeps its end, which tells how many columns it has. */
static name_list first_line(const char *text) {
    enum { SHOWN = 60 };
    const size_t length = strcspn(text, "\n"), skipped = length > SHOWN ? length - SHOWN : 0;
    name_list line;
    snprintf(line.text, sizeof line.text, "%s%.*s", skipped > 0 ? "..." : "",
             (int)(length - skipped), text + skipped);
    return line;
}

bool take_table(live_text *text, const char *bytes, size_t size, topotip_error *error) {
    const off_t before = text->dropped + (off_t)text->held.size;
    const size_t header = text->held.size > 0 ? strcspn(bytes, "\n") + 1 : 0;
    if (header > 0 && (header > text->held.size || memcmp(bytes, text->held.data, header) != 0))
        return BAD_INPUT(error, "these points have the columns %s, but those before have %s",
                         first_line(bytes).text, first_line(text->held.data).text);
    text->format = read_delimited;
    text->dropped_lines = 0; /* so that a message counts the lines of this table */
    if (add_text(text, bytes + header, size - header, error) &&
        take_text(text, TEXT_IS_WHOLE, error))
        return true;
    const size_t kept = (size_t)((text->taken > before ? text->taken : before) - text->dropped);
    if (kept < text->held.size)
        cut_held(text, kept, text->held.size);
    return false;
}

bool expect_repeats(live_text *text, text_span tail, topotip_error *error) {
    const text_span line = last_line_of(tail.start, tail.end);
    if (!extend(&text->last_line, line.start, (size_t)(line.end - line.start), error) ||
        (line.end == tail.end && !add_text(text, "\n", 1, error)))
        return false;
    text->stream_start = text->held.size;
    text->may_repeat_header = text->header > 0;
    text->may_repeat_frames = text->watcher->has_times;
    return true;
}
