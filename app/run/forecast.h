/* How long a run will take, from a pilot run on samples of a few of its frames. */
#ifndef APP_RUN_FORECAST_H
#define APP_RUN_FORECAST_H

#include "app/frames/input.h"

/* How the frames are cut down, as by the options of these names. 0 is not at all. */
typedef struct frame_reduction {
    size_t max_points, landmarks;
} frame_reduction;

typedef struct pilot_timing {
    size_t points;
    double seconds; /* per row, on one thread */
} pilot_timing;

enum { MOST_PILOTS = 5 };

typedef struct time_forecast {
    const input_series *input;
    size_t threads;
    pilot_timing pilots[MOST_PILOTS]; /* each on twice the points of the one before */
    size_t pilot_count;
} time_forecast;

/* Whether merely cutting the frames down takes long, which the plan of a run does too. */
bool is_slow_to_plan(const input_series *input);

/* Takes up to about two seconds. False for a run that is plainly short, or whose pilot fails. */
bool forecast_time(const input_series *input, size_t threads, time_forecast *forecast);

double expected_seconds(const time_forecast *forecast, frame_reduction reduction);

frame_reduction reduction_of(const command_options *options);

/* Of the largest frame, once it is cut down. */
size_t most_points_kept(const input_series *input, frame_reduction reduction);

#endif
