/* What a row of indicators.def says. */
#ifndef TABLES_INDICATOR_H
#define TABLES_INDICATOR_H

#include <stdbool.h>

typedef struct indicator_info {
    const char *name;    /* of its column in curves.csv */
    int format;          /* of the results that first had the column. Later ones come later */
    const char *meaning; /* for the page */

    /* From 1, its place among the curves that are always drawn, and its label there. */
    int headline;
    const char *label;
    /* An event that rests on it is "subject rose" or "subject fell". */
    const char *subject, *rose, *fell;
    bool is_count;  /* of clusters, loops or cavities */
    bool is_length; /* in the input's units */

    /* As evidence of a geometric event: its part of the false events that are allowed, against the
     * others'. With 0 it is no such evidence. */
    double weight;
    bool follows_count; /* it moves with the number of points alone, which is allowed for */
    bool warns;         /* it is watched frame by frame */
    bool logarithmic;   /* it is tested as log(value + offset) */
    double offset;      /* for values near 0, which are mere noise */
    /* Where a profile gives no variance: about its largest standard deviation between samples of a
     * ring or a blob, which falls little with the number of points. */
    double deviation;
} indicator_info;

#endif
