#include "app/frames/globe.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

static const double EARTH_RADIUS = 6371.0088; /* the mean, in kilometres */

/* Moves *text to its next run of letters, and returns the length of that. */
static size_t next_word(const char **text) {
    while (**text && !isalpha((unsigned char)**text))
        (*text)++;
    size_t length = 0;
    while (isalpha((unsigned char)(*text)[length]))
        length++;
    return length;
}

static bool is_one_of(const char *word, size_t length, const char *const *words) {
    while (*words && (strlen(*words) != length || strncasecmp(word, *words, length) != 0))
        words++;
    return *words != NULL;
}

/* Any other word makes it something else, as in "lat_error", or "acc_lat" for lateral. */
globe_angle angle_named(const char *name) {
    static const char *const longitudes[] = {
        "lon", "long", "lng", "longitude", "decimallongitude", "gpslongitude", NULL};
    static const char *const latitudes[] = {"lat", "latitude", "decimallatitude", "gpslatitude",
                                            NULL};
    static const char *const harmless[] = {
        "location", "position", "pos", "gps",     "geo", "wgs",  "decimal", "dd",    "deg",
        "degree",   "degrees",  "rad", "radians", "e",   "east", "n",       "north", NULL};
    globe_angle angle = NO_ANGLE;
    for (size_t length; (length = next_word(&name)) > 0; name += length)
        if (is_one_of(name, length, longitudes))
            angle = LONGITUDE;
        else if (is_one_of(name, length, latitudes))
            angle = LATITUDE;
        else if (!is_one_of(name, length, harmless))
            return NO_ANGLE;
    return angle;
}

double degrees_per_unit(const char *name) {
    return strcasestr(name, "rad") ? 180 / M_PI : 1;
}

void place_on_globe(double longitude, double latitude, double place[3]) {
    const double east = longitude * M_PI / 180, north = latitude * M_PI / 180;
    place[0] = EARTH_RADIUS * cos(north) * cos(east);
    place[1] = EARTH_RADIUS * cos(north) * sin(east);
    place[2] = EARTH_RADIUS * sin(north);
}
