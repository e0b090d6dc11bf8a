#include "app/frames/frame_store.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "app/base/compare.h"
#include "app/base/natural_order.h"
#include "topotip/series.h"

/* Rows wait in memory until there are this many bytes of them, and leave in a chunk per frame. */
enum { WAITING_BYTES = 1 << 19 };

/* A packed row is this, the values, the id with its final 0, and unless that is empty the line. */
typedef struct row_header {
    size_t number;
    double weight;
} row_header;

typedef struct chunk_header {
    off_t before; /* where the frame's previous chunk is */
    size_t rows, bytes;
} chunk_header;

typedef struct waiting_row {
    input_frame *frame;
    size_t start, bytes;
} waiting_row;

static int compare_groups(const input_frame *a, const input_frame *b) {
    return compare_naturally(a->group ? a->group : "", b->group ? b->group : "");
}

bool in_one_group(const input_frame *a, const input_frame *b) {
    return compare_groups(a, b) == 0;
}

static int by_time(const input_frame *a, const input_frame *b) {
    return compare_numbers(a->time, b->time);
}

static int by_key(const void *left, const void *right) {
    const input_frame *a = left, *b = right;
    if (a->time != b->time || !a->group)
        return by_time(a, b);
    return strcmp(a->group, b->group);
}

static int in_series_order(const void *left, const void *right) {
    const input_frame *a = *(input_frame *const *)left, *b = *(input_frame *const *)right;
    const int groups = compare_groups(a, b);
    return groups ? groups : by_time(a, b);
}

static void free_frame(input_frame *frame) {
    free(frame->group);
    free(frame->box);
    free(frame);
}

bool find_frame(frame_store *store, const char *group, double time, input_frame **frame,
                topotip_error *error) {
    const input_frame key = {.group = (char *)group, .time = time == 0 ? 0 : time}; /* never -0 */
    input_frame *const *found = tfind(&key, &store->tree, by_key);
    if (found) {
        *frame = *found;
        return true;
    }
    if (store->frame_count == TOPOTIP_MAX_ROWS)
        return TOO_LARGE(
            error,
            "the input has more than %d frames, which is the limit. Is the right column the " OPT(
                "time=") "? Otherwise split the series",
            TOPOTIP_MAX_ROWS);
    input_frame *made = malloc(sizeof *made);
    if (!made)
        return OUT_OF_MEMORY(error);
    *made = (input_frame){.group = group ? strdup(group) : NULL, .time = key.time};
    if ((group && !made->group) || !tsearch(made, &store->tree, by_key)) {
        free_frame(made);
        return OUT_OF_MEMORY(error);
    }
    *frame = made;
    if (!extend(&store->index, frame, sizeof(input_frame *), error))
        return false;
    store->frames = (input_frame **)store->index.data;
    store->frame_count++;
    return true;
}

static int by_frame(const void *left, const void *right) {
    const waiting_row *a = left, *b = right;
    if (a->frame != b->frame)
        return by_key(a->frame, b->frame);
    return compare_counts(a->start, b->start);
}

static bool write_chunks(frame_store *store, topotip_error *error) {
    waiting_row *rows = (waiting_row *)store->waiting.data;
    const size_t count = store->waiting.size / sizeof *rows;
    if (count == 0)
        return true;
    qsort(rows, count, sizeof *rows, by_frame);
    buffer chunks = {0};
    bool ok = true;
    for (size_t start = 0, end = 0; ok && start < count; start = end) {
        input_frame *frame = rows[start].frame;
        chunk_header head = {.before = frame->last_chunk};
        for (; end < count && rows[end].frame == frame; end++)
            head.bytes += rows[end].bytes;
        head.rows = end - start;
        if (head.bytes > frame->longest_chunk)
            frame->longest_chunk = head.bytes;
        frame->last_chunk = store->scratch.size + (off_t)chunks.size;
        ok = extend(&chunks, &head, sizeof head, error);
        for (size_t i = start; ok && i < end; i++)
            ok = extend(&chunks, store->packed_rows.data + rows[i].start, rows[i].bytes, error);
    }
    ok = ok && append_scratch(&store->scratch, chunks.data, chunks.size, error);
    free(chunks.data);
    store->packed_rows.size = store->waiting.size = 0;
    return ok;
}

bool store_row(frame_store *store, input_frame *frame, point_row row, topotip_error *error) {
    buffer *packed_rows = &store->packed_rows;
    waiting_row waiting = {.frame = frame, .start = packed_rows->size};
    const row_header head = {.number = row.number, .weight = row.weight};
    const char *label = row.id ? row.id : "";
    if (!extend(packed_rows, &head, sizeof head, error) ||
        !extend(packed_rows, row.values, frame->width * sizeof *row.values, error) ||
        !extend(packed_rows, label, strlen(label) + 1, error))
        return false;
    frame->hash = XXH3_64bits_withSeed(packed_rows->data + waiting.start,
                                       packed_rows->size - waiting.start, frame->hash);
    if (*label && !extend(packed_rows, &row.line, sizeof row.line, error))
        return false;
    waiting.bytes = packed_rows->size - waiting.start;
    frame->bytes += waiting.bytes;
    frame->count++;
    return extend(&store->waiting, &waiting, sizeof waiting, error) &&
           (packed_rows->size < WAITING_BYTES || write_chunks(store, error));
}

bool finish_store(frame_store *store, size_t *emptied, topotip_error *error) {
    const size_t all = store->frame_count;
    store->frame_count = 0;
    for (size_t i = 0; i < all; i++)
        if (store->frames[i]->count > 0)
            store->frames[store->frame_count++] = store->frames[i];
    *emptied = all - store->frame_count;
    if (store->frame_count > 1)
        qsort(store->frames, store->frame_count, sizeof(input_frame *), in_series_order);
    return write_chunks(store, error);
}

void thin_store(frame_store *store, size_t step) {
    const size_t all = store->frame_count;
    store->frame_count = 0;
    for (size_t i = 0, place = 0; i < all; i++, place++) {
        if (i > 0 && !in_one_group(store->frames[i], store->frames[store->frame_count - 1]))
            place = 0;
        if (place % step == 0)
            store->frames[store->frame_count++] = store->frames[i];
    }
}

/* The index may have lost frames, and the tree has them all. A node starts with its frame. */
static void free_frames(void *tree) {
    while (tree) {
        input_frame *frame = *(input_frame **)tree;
        tdelete(frame, &tree, by_key);
        free_frame(frame);
    }
}

void free_store(frame_store *store) {
    free_frames(store->tree);
    close_scratch(&store->scratch);
    free(store->index.data);
    free(store->packed_rows.data);
    free(store->waiting.data);
    *store = (frame_store){0};
}

/* What a packed row has before its id. */
static size_t fixed_bytes(const input_frame *frame) {
    return sizeof(row_header) + frame->width * sizeof(double);
}

/* The rows from `first` on. Their ids and lines go to `text`. */
static void unpack(const input_frame *frame, const char *place, size_t first, size_t count,
                   char *text, const loaded_frame *loaded) {
    for (size_t i = first; i < first + count; i++) {
        row_header head;
        memcpy(&head, place, sizeof head);
        if (loaded->values)
            memcpy(loaded->values + i * frame->width, place + sizeof head,
                   frame->width * sizeof(double));
        place += fixed_bytes(frame);
        const size_t length = strlen(place), rest = length + 1 + (*place ? sizeof(size_t) : 0);
        loaded->numbers[i] = head.number;
        loaded->weights[i] = head.weight;
        loaded->labels[i] = memcpy(text, place, rest);
        loaded->ids[i] = XXH3_64bits(place, length);
        place += rest;
        text += rest;
    }
}

size_t line_of(const loaded_frame *loaded, size_t point) {
    size_t line;
    memcpy(&line, loaded->labels[point] + strlen(loaded->labels[point]) + 1, sizeof line);
    return line;
}

/* The chunks come last first, so the rows are filled from the end. */
static bool read_chunks(const frame_store *store, const input_frame *frame, char *chunk,
                        const loaded_frame *loaded, topotip_error *error) {
    chunk_header head = {.before = frame->last_chunk};
    for (size_t rows = frame->count, bytes = frame->bytes; rows > 0;) {
        const off_t start = head.before;
        if (!read_scratch(&store->scratch, start, &head, sizeof head, error) ||
            !read_scratch(&store->scratch, start + (off_t)sizeof head, chunk, head.bytes, error))
            return false;
        rows -= head.rows;
        bytes -= head.bytes;
        unpack(frame, chunk, rows, head.rows, loaded->text + bytes - rows * fixed_bytes(frame),
               loaded);
    }
    return true;
}

static bool load(const frame_store *store, const input_frame *frame, bool with_values,
                 loaded_frame *loaded, topotip_error *error) {
    const size_t n = frame->count;
    *loaded =
        (loaded_frame){.values = with_values ? calloc(n, frame->width * sizeof(double)) : NULL,
                       .weights = calloc(n, sizeof(double)),
                       .numbers = calloc(n, sizeof(size_t)),
                       .labels = calloc(n, sizeof(char *)),
                       .ids = calloc(n, sizeof(uint64_t)),
                       .text = calloc(frame->bytes - n * fixed_bytes(frame), 1)};
    char *chunk = malloc(frame->longest_chunk);
    const bool has_memory = chunk && (loaded->values || !with_values) && loaded->weights &&
                            loaded->numbers && loaded->labels && loaded->ids && loaded->text;
    const bool ok =
        has_memory ? read_chunks(store, frame, chunk, loaded, error) : OUT_OF_MEMORY(error);
    free(chunk);
    return ok;
}

bool load_frame(const frame_store *store, const input_frame *frame, loaded_frame *loaded,
                topotip_error *error) {
    return load(store, frame, true, loaded, error);
}

bool load_labels(const frame_store *store, const input_frame *frame, loaded_frame *loaded,
                 topotip_error *error) {
    return load(store, frame, false, loaded, error);
}

void free_loaded(loaded_frame *loaded) {
    free(loaded->values);
    free(loaded->weights);
    free(loaded->numbers);
    free(loaded->labels);
    free(loaded->ids);
    free(loaded->text);
}
