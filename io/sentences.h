/* Events and times in plain words, for the terminal and the results alike. */
#ifndef IO_SENTENCES_H
#define IO_SENTENCES_H

#include "io/input/input.h"
#include "topotip/events.h"

typedef struct time_text {
    char text[48];
} time_text;

/* What the times count, where no column has them. */
const char *unnamed_time(const input_series *input);

/* A date as a date, and a number to six digits. */
time_text describe_time(const input_series *input, double time);

typedef struct sentence {
    char text[512];
} sentence;

sentence describe_event(const input_series *input, const topotip_event *event);

#endif
