/* Times in plain words. */
#ifndef APP_FRAMES_TIMES_H
#define APP_FRAMES_TIMES_H

#include "app/frames/input.h"
#include "topotip/series.h"

typedef struct time_text {
    char text[96];
} time_text;

/* What the times count, where no column has them. */
const char *unnamed_time(const input_series *input);

/* A date as a date, and a number to six digits. */
time_text describe_time(const input_series *input, double time);

/* With all its digits, so that it can be typed again. */
time_text exact_time(const input_series *input, double time);

typedef struct time_phrase {
    char text[448];
} time_phrase;

/* As "t = 46.8 ps" and "t = 46.8 and 47.2 ps", with the digits that tell the series' frames apart.
 */
time_phrase describe_instant(const input_series *input, const topotip_series *series, double time);
time_phrase describe_interval(const input_series *input, const topotip_series *series,
                              double earliest, double latest);

#endif
