#include "app/report/colours.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Of red, green and blue from 0 to 255. */
static colour colour_of(const double channels[3]) {
    colour result;
    snprintf(result.text, sizeof result.text, "#%02x%02x%02x", (unsigned char)lround(channels[0]),
             (unsigned char)lround(channels[1]), (unsigned char)lround(channels[2]));
    return result;
}

colour heat(double share) {
    static const double stops[3][3] = {{254, 217, 118}, {240, 90, 40}, {110, 0, 40}};
    share = fmin(fmax(share, 0), 1);
    const size_t low = share > 0.5 ? 1 : 0; /* the stop below it */
    const double way = 2 * share - (double)low;
    double channels[3];
    for (size_t k = 0; k < 3; k++)
        channels[k] = stops[low][k] + way * (stops[low + 1][k] - stops[low][k]);
    return colour_of(channels);
}

/* Red is 0, green 1 and blue 2. */
static double channel_of(colour c, size_t channel) {
    const char digits[] = {c.text[1 + 2 * channel], c.text[2 + 2 * channel], '\0'};
    return (double)strtol(digits, NULL, 16);
}

colour blend(colour below, colour above, double opacity) {
    opacity = opacity > 0 ? fmin(opacity, 1) : 0;
    double channels[3];
    for (size_t k = 0; k < 3; k++)
        channels[k] = (1 - opacity) * channel_of(below, k) + opacity * channel_of(above, k);
    return colour_of(channels);
}

colour shade(double share) {
    return blend((colour){"#000000"}, (colour){"#ffffff"}, share);
}

/* Indigo stands for Okabe and Ito's yellow, which is lost on white. */
static const struct {
    colour value;
    const char *name;
} PALETTE[COLOURS] = {{{BLUE}, "blue"},        {{VERMILION}, "red"}, {{"#009e73"}, "green"},
                      {{PURPLE}, "purple"},    {{ORANGE}, "orange"}, {{"#56b4e9"}, "sky blue"},
                      {{"#332288"}, "indigo"}, {{GREY}, "grey"}};

colour group_colour(size_t number) {
    return PALETTE[number % COLOURS].value;
}

static size_t place_in_palette(double number) {
    return (size_t)fmin(fmax(number, 0), COLOURS - 1);
}

colour number_colour(double number) {
    return isnan(number) ? (colour){PALE} : PALETTE[place_in_palette(number)].value;
}

const char *name_colour(double number) {
    return PALETTE[place_in_palette(number)].name;
}
