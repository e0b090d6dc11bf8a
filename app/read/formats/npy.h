/* From an array to rows. */
#ifndef APP_READ_FORMATS_NPY_H
#define APP_READ_FORMATS_NPY_H

#include "app/frames/input.h"
#include "app/read/formats/array_times.h"

/* Frames x points x coordinates, or one frame, or one coordinate of one. `times` are NULL where
 * frames are numbered, or a column has them. */
bool collect_array(const numpy_array *array, const array_times *times, input_series *series,
                   topotip_error *error);

#endif
