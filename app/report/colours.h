/* The figures' colours. */
#ifndef APP_REPORT_COLOURS_H
#define APP_REPORT_COLOURS_H

#include <stddef.h>

/* From Okabe and Ito's palette, which colour-blind readers can tell apart. */
#define BLUE "#0072b2"
#define VERMILION "#d55e00"
#define ORANGE "#e69f00"
#define PURPLE "#cc79a7"
#define GREY "#8a8f98"
#define PALE "#b9bec6"
#define SLATE "#4a5563"

typedef struct colour {
    char text[8];
} colour;

/* From pale yellow at 0 to dark red at 1, darkening all the way. */
colour heat(double share);
colour shade(double share); /* from black to white */
colour blend(colour below, colour above, double opacity);

/* They repeat after that many. The last is grey. */
enum { COLOURS = 8 };
colour group_colour(size_t number);
/* Of a cluster or a state. Pale for NaN, and grey once the colours have run out. */
colour number_colour(double number);
const char *name_colour(double number);

#endif
