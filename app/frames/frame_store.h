/* The input's rows, gathered by frame in scratch space, so that they may come in any order and
 * only one frame need be in memory. */
#ifndef APP_FRAMES_FRAME_STORE_H
#define APP_FRAMES_FRAME_STORE_H

#include <stdint.h>

#include "app/base/buffer.h"
#include "app/base/scratch.h"
#include "topotip/cloud.h"

typedef struct input_frame {
    char *group; /* NULL without groups */
    double time, time_remainder;
    size_t source; /* its number */
    size_t piece;  /* in a list of tables in memory, the number of its own */
    size_t count, width;
    size_t seen;   /* rows, with those that were dropped */
    double *box;   /* width x width, or NULL */
    uint64_t hash; /* of the rows */
    /* Of a matrix. */
    double longest_finite;
    bool has_infinity; /* off its diagonal */
    /* Its rows lie in chunks, each of which says where the one before it is. */
    off_t last_chunk;
    size_t bytes, longest_chunk;
} input_frame;

typedef struct frame_store {
    input_frame **frames; /* once finished: by group in natural order, and then by time */
    size_t frame_count;
    void *tree; /* of the same frames */
    scratch_file scratch;
    buffer index, packed_rows, waiting;
} frame_store;

/* The frame of that group and time, which is made if need be and then has no `seen` rows. */
bool find_frame(frame_store *store, const char *group, double time, input_frame **frame,
                topotip_error *error);

typedef struct point_row {
    size_t number;        /* within its frame */
    const double *values; /* frame->width */
    double weight;
    const char *id; /* may be NULL */
    size_t line;    /* of its file, or 0. It is kept only with an id, and is no part of the hash */
} point_row;

bool store_row(frame_store *store, input_frame *frame, point_row row, topotip_error *error);

/* After the last row. Drops the frames that have none, and writes how many. */
bool finish_store(frame_store *store, size_t *emptied, topotip_error *error);

/* Keeps the first of each `step` frames of every group. */
void thin_store(frame_store *store, size_t step);
void free_store(frame_store *store);

typedef struct loaded_frame {
    double *values, *weights;
    size_t *numbers;     /* per point, its row's */
    const char **labels; /* per point, its id or "" */
    uint64_t *ids;       /* their hashes */
    char *text;          /* that the labels point into */
} loaded_frame;

/* Safe from several threads at once. Free the result on failure too. */
bool load_frame(const frame_store *store, const input_frame *frame, loaded_frame *loaded,
                topotip_error *error);
/* The same without the values. */
bool load_labels(const frame_store *store, const input_frame *frame, loaded_frame *loaded,
                 topotip_error *error);
void free_loaded(loaded_frame *loaded);

/* Of a loaded point that has an id. */
size_t line_of(const loaded_frame *loaded, size_t point);

bool in_one_group(const input_frame *a, const input_frame *b);

#endif
