/* An input as frames. app/read fills it through collect.h, and app/prepare finishes it. */
#ifndef APP_FRAMES_INPUT_H
#define APP_FRAMES_INPUT_H

#include "app/base/paths.h"
#include "app/base/stages.h"
#include "app/frames/columns.h"
#include "app/frames/conversion.h"
#include "app/frames/frame_store.h"
#include "app/options/options.h"
#include "topotip/signals.h"

typedef enum time_kind { TIME_NUMBER, TIME_DATE, TIME_CLOCK } time_kind;

enum { MOST_OUTLINED_CHANNELS = 6 };

/* Successive samples of a signal, with each channel's least and greatest: NaN in a gap. */
typedef struct signal_stretch {
    double time, until;
    double low[MOST_OUTLINED_CHANNELS], high[MOST_OUTLINED_CHANNELS];
} signal_stretch;

/* The times of a window's last sample and of its first. */
typedef struct window_span {
    double time, start;
} window_span;

/* What is kept of a signal once it is cut into frames. */
typedef struct signal_outline {
    char *group;               /* NULL without groups */
    buffer stretches, windows; /* of the two types above */
    topotip_windowing windowing;
    topotip_signal_plan *plan; /* NULL unless its windows were chosen */
} signal_outline;

/* The row at which a frame begins, or a sample of a signal. */
typedef struct row_mark {
    size_t line;
    double time;
} row_mark;

/* What earlier rows have shown of how times are written. */
typedef struct time_spelling {
    bool has_dates;
    size_t of_dates;
    stage_form stages;
} time_spelling;

/* Where an input is read a piece at a time, as it arrives. */
typedef struct input_piece {
    size_t first_number; /* of its frames or samples, where they have no times */
    bool is_of_a_folder;
    time_spelling spelling;
    buffer marks; /* of row_marks, which reading fills */
} input_piece;

typedef struct input_series {
    const command_options *options;
    path_list sources; /* the files' paths, or the name of data in memory */
    bool in_memory;
    bool is_table; /* whether the first source's columns were chosen by their names and contents */
    bool is_wide;  /* whether it is a tracker's table, with columns for each point */
    bool has_scores; /* of those points */

    /* NULL where there is none. Without a time, frames are numbered as they come. */
    char *time_name, *id_name, *weight_name;
    const char *time_unit; /* where the file gives one apart from the name; or NULL */
    column_list chosen;    /* the columns that were read as coordinates */
    column_list axes;      /* the coordinates of the points that are written */
    conversion conversion; /* from those to these */
    name_list unused_columns;
    time_kind kind;
    size_t spelling; /* of the dates */
    stage_form stages;

    size_t dropped;         /* rows with a missing value */
    size_t weightless;      /* rows with a weight of 0 */
    size_t dropped_frames;  /* frames that had no rows but those two kinds */
    double absent;          /* samples of a signal that its times show to be missing */
    size_t empty_frames;    /* that the file has, without any points */
    size_t doubtful_points; /* that were kept, though their tracker thinks them unlikely */
    size_t frames_found;    /* before `every` kept some */
    double *box;            /* from the options; it stands for the files' */
    frame_store store;

    /* Of signals. */
    column_list channels;
    signal_outline *outlines;
    size_t outline_count;

    /* While it is read. */
    input_piece *live;           /* NULL unless it is such a piece */
    size_t source;               /* the number of the present one */
    size_t piece;                /* that of the present table, in a list of them */
    frame_store announced_times; /* frames without rows, to notice a time that comes twice */
    size_t numbered;             /* how many frames have been numbered */
    input_frame *last;           /* that the last row went to */
} input_series;

/* Whether no other file has frames of the same series. */
static inline bool has_one_source(const input_series *series) {
    return series->sources.count == 1 && !(series->live && series->live->is_of_a_folder);
}

static inline size_t first_number(const input_series *series) {
    return series->live ? series->live->first_number : 0;
}

/* The files that results must not replace; NULL for data in memory. */
const path_list *input_files(const input_series *series);
/* Of the deviations per axis, those of the globe's three become that of a direction along it. */
void pool_globe_deviations(const input_series *series, double *deviations);
/* How many frames `max_points` thins. */
size_t count_sampled(const input_series *series);
void free_series(input_series *series);

#endif
