#include "app/frames/globe.h"

#include <ctype.h>
#include <math.h>

#include "app/base/names.h"

static const double EARTH_RADIUS = 6371.0088; /* the mean, in kilometres */

/* Moves *text to its next word, and returns the length of that. "lonDeg" has two. */
static size_t next_word(const char **text) {
    while (**text && !isalpha((unsigned char)**text))
        (*text)++;
    const unsigned char *word = (const unsigned char *)*text;
    size_t length = 0;
    while (isalpha(word[length]) &&
           !(length > 0 && islower(word[length - 1]) && isupper(word[length])))
        length++;
    return length;
}

/* Some words make it something else, as in "lat_error", or "acc_lat" for lateral. "long" has so
 * many meanings that only a few words may go with it. */
globe_angle angle_named(const char *name) {
    static const char *const longitudes[] = {"lon",          "lng", "longitude", "decimallongitude",
                                             "gpslongitude", NULL};
    static const char *const latitudes[] = {"lat", "latitude", "decimallatitude", "gpslatitude",
                                            NULL};
    static const char *const others[] = {
        "a",    "acc",    "accel", "acceleration", "accuracy", "d",    "delta",
        "diff", "dist",   "err",   "error",        "force",    "g",    "jerk",
        "m",    "offset", "sd",    "se",           "sigma",    "slip", "speed",
        "std",  "v",      "var",   "vel",          "velocity", NULL};
    static const char *const beside_long[] = {"location", "position", "gps", "geo",    "wgs",
                                              "decimal",  "dd",       "deg", "degree", "degrees",
                                              "rad",      "radians",  "e",   "east",   NULL};
    globe_angle angle = NO_ANGLE;
    bool is_long = false, is_plain = true;
    for (size_t length; (length = next_word(&name)) > 0; name += length)
        if (is_one_of(name, length, others))
            return NO_ANGLE;
        else if (is_one_of(name, length, longitudes))
            angle = LONGITUDE;
        else if (is_one_of(name, length, latitudes))
            angle = LATITUDE;
        else if (is_one_of(name, length, (const char *const[]){"long", NULL}))
            is_long = true;
        else if (!is_one_of(name, length, beside_long))
            is_plain = false;
    return angle == NO_ANGLE && is_long && is_plain ? LONGITUDE : angle;
}

double degrees_per_unit(const char *name) {
    static const char *const radians[] = {"rad", "radian", "radians", NULL};
    for (size_t length; (length = next_word(&name)) > 0; name += length)
        if (is_one_of(name, length, radians))
            return 180 / M_PI;
    return 1;
}

void place_on_globe(double longitude, double latitude, double place[3]) {
    const double east = longitude * M_PI / 180, north = latitude * M_PI / 180;
    place[0] = EARTH_RADIUS * cos(north) * cos(east);
    place[1] = EARTH_RADIUS * cos(north) * sin(east);
    place[2] = EARTH_RADIUS * sin(north);
}
