/* The first step of a command: from files, or data in memory, to rows gathered by frame. */
#ifndef APP_READ_READ_H
#define APP_READ_READ_H

#include "app/base/bytes.h"
#include "app/frames/input.h"
#include "app/read/source.h"

/* The sources are paths, or else one in memory. The options must outlive the series. Free the
 * series on failure too. */
bool read_input(const input_source *sources, size_t source_count, const command_options *options,
                input_series *series, topotip_error *error);

/* The same from open bytes. `live` is NULL unless they are a piece of an input that is arriving. */
bool read_open_input(byte_source *source, const command_options *options, input_piece *live,
                     input_series *series, topotip_error *error);

#endif
