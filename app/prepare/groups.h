/* An input's groups, each as the library's source of frames. */
#ifndef APP_PREPARE_GROUPS_H
#define APP_PREPARE_GROUPS_H

#include "app/frames/input.h"
#include "topotip/series.h"

/* All the frames, where the input has no groups. */
typedef struct input_group {
    const input_series *input;
    const char *name; /* NULL without groups */
    input_frame *const *frames;
    size_t frame_count;
    const signal_outline *signal; /* NULL unless the frames are its windows */
    topotip_preparation preparation;
    double *moments; /* the means and then the deviations, if the group is standardised */
} input_group;

/* Of each frame, before any standardising is fitted. */
topotip_preparation preparation_for(const command_options *options);

/* The group that begins at a frame of the input. */
input_group group_from(const input_series *input, size_t first_frame);
size_t count_groups(const input_series *input);

/* NULL unless the frames are windows that were chosen. */
static inline const topotip_signal_plan *plan_of(const input_group *group) {
    return group->signal ? group->signal->plan : NULL;
}

/* Fits the standardising, if that was asked for, on a frame. Free group->moments afterwards. */
bool fit_standardising(input_group *group, size_t reference, topotip_error *error);

/* A frame as it is measured: standardised, and sampled or covered by landmarks. */
bool load_prepared(const input_group *group, size_t number, topotip_prepared **prepared,
                   topotip_error *error);
/* The same for the library, which borrows the group. */
topotip_source source_of(const input_group *group);

/* Writes up to `most` coordinates of a row of a frame, as they were before any standardising. */
bool load_place(const input_group *group, size_t number, size_t row, size_t most, double *place,
                topotip_error *error);

/* The frame at a time as the user wrote it, to within a hundredth of the way to the next. */
bool find_reference(const input_group *group, const char *text, size_t *reference,
                    topotip_error *error);

typedef struct hash_text {
    char text[17];
} hash_text;

/* A hash of the times and rows of the group's first frames, in hexadecimal. */
hash_text fingerprint_text(const input_group *group, size_t frame_count);

/* Its two steps, from a hash of 0. */
uint64_t hash_with_frame(uint64_t hash, const input_frame *frame);
hash_text spell_hash(uint64_t hash);

/* What the user knows a prepared frame's points by. */
typedef struct point_names {
    loaded_frame loaded;
    const size_t *rows; /* NULL for a reconstructed frame, whose points have only their places */
    const size_t *landmark_of_row; /* NULL unless the points are landmarks */
    size_t source_rows;
} point_names;

/* `prepared` may be NULL. Free names->loaded, on failure too. */
bool name_points(const input_group *group, size_t frame, const topotip_prepared *prepared,
                 point_names *names, topotip_error *error);

static inline size_t number_of(const point_names *names, size_t point) {
    return names->rows ? names->loaded.numbers[names->rows[point]] : point;
}

static inline const char *label_of(const point_names *names, size_t point) {
    return names->rows ? names->loaded.labels[names->rows[point]] : "";
}

#endif
