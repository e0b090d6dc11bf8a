/* Longitude and latitude, which lie on a sphere and not in a plane. */
#ifndef APP_FRAMES_GLOBE_H
#define APP_FRAMES_GLOBE_H

#include <stdbool.h>

typedef enum globe_angle { NO_ANGLE, LONGITUDE, LATITUDE } globe_angle;

/* By a column's name, such as "lon", "Latitude (deg)" or "location-long". */
globe_angle angle_named(const char *name);

/* 1, unless the name or unit says radians. */
double degrees_per_unit(const char *name);

/* In kilometres from the Earth's centre: towards 0° E, towards 90° E, and to the north. */
void place_on_globe(double longitude, double latitude, double place[3]);

#endif
