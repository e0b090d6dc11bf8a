#include "app/live/held_text.h"

#include <string.h>

#include "app/store/earlier_run.h"

bool read_held(const live_text *text, size_t end, piece *p, topotip_error *error) {
    byte_source source = bytes_in_memory(text->name, (topotip_bytes){text->held.data, end});
    source.lines_before = text->dropped_lines;
    *p = (piece){.live.first_number = text->dropped_numbers};
    return read_piece(text->watcher, &source, p, error);
}

bool keep_held(live_text *text, size_t end, topotip_error *error) {
    const off_t taken = (off_t)end + text->dropped;
    if (taken > text->copied) {
        const char *start = text->held.data + (text->copied - text->dropped);
        if (!write_at(text->copy, text->copied, start, (size_t)(taken - text->copied)))
            return cannot_write(text->copy_path.text, error);
        text->copied = taken;
    }
    if (taken > text->taken) /* a signal's window can end before the last sample that was kept */
        text->taken = taken;
    return true;
}

typedef struct frame_end {
    live_text *text;
    size_t place;
} frame_end;

static bool keep_frame(void *context, off_t *bytes, topotip_error *error) {
    const frame_end *end = context;
    const bool ok = keep_held(end->text, end->place, error);
    *bytes = end->text->taken;
    return ok;
}

bool take_held_frame(live_text *text, const piece *p, size_t number, size_t end,
                     topotip_error *error) {
    frame_end ending = {text, end};
    return take_frame(text->watcher, p, number, (frame_keeper){&ending, keep_frame}, error);
}

void cut_held(live_text *text, size_t start, size_t end) {
    memmove(text->held.data + start, text->held.data + end, text->held.size + 1 - end);
    text->held.size -= end - start;
}

void drop_held(live_text *text, size_t end, size_t numbers) {
    text->dropped_lines +=
        count_lines((text_span){text->held.data + text->header, text->held.data + end});
    text->dropped += (off_t)(end - text->header);
    text->dropped_numbers += numbers;
    cut_held(text, text->header, end);
}

text_span last_line_of(const char *start, const char *end) {
    while (end > start && strchr("\r\n", end[-1]))
        end--;
    const char *line = end;
    while (line > start && !strchr("\r\n", line[-1]))
        line--;
    return (text_span){line, end};
}

void cut_repeated(live_text *text, size_t end, double time) {
    const size_t start = text->stream_start;
    if (end <= start)
        return;
    const text_span line = last_line_of(text->held.data + start, text->held.data + end);
    const size_t length = (size_t)(line.end - line.start);
    const bool is_the_last_line =
        length == text->last_line.size && memcmp(line.start, text->last_line.data, length) == 0;
    text->has_repeated = true;
    text->repeat_differs = time == text->last_time && !is_the_last_line;
    cut_held(text, start, end);
}

bool end_repeats(live_text *text, topotip_error *error) {
    text->may_repeat_frames = false;
    return !text->repeat_differs ||
           reject_other_run(text->watcher->options.output, "the frames", NULL, error);
}
