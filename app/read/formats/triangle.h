/* A distance matrix written as one triangle, whose lines grow or shrink by a number each. */
#ifndef APP_READ_FORMATS_TRIANGLE_H
#define APP_READ_FORMATS_TRIANGLE_H

#include "app/base/bytes.h"
#include "app/frames/input.h"

/* Where the text is no triangle, it clears *was_read and rewinds the source. */
bool try_triangle(byte_source *source, input_series *series, bool *was_read, topotip_error *error);

#endif
