/* Events in a scientist's words, for the terminal and the results alike. */
#ifndef APP_RUN_SENTENCES_H
#define APP_RUN_SENTENCES_H

#include "app/frames/input.h"
#include "topotip/events.h"

enum { LONGEST_AXIS_NAME = 72 };

typedef struct short_text {
    char text[LONGEST_AXIS_NAME + 1];
} short_text;

/* A coordinate with a longer name goes by its number. */
short_text name_axis(const input_series *input, size_t axis);

/* As "three", and from ten on in digits. */
short_text in_words(size_t number, bool capital);

typedef struct curve_name {
    char text[256];
} curve_name;

/* Its column in curves.csv, such as "mean_x" or "correlation_x_vy". */
curve_name name_moment(const input_series *input, const topotip_moment *moment);
curve_name name_evidence(const input_series *input, const topotip_event *event);

typedef struct sentence {
    char text[1024];
} sentence;

sentence describe_event(const input_series *input, const topotip_series *series,
                        const topotip_event *event);

#endif
