/* Tables and arrays in memory. Their columns are chosen and checked as those of a file are. */
#ifndef APP_READ_MEMORY_H
#define APP_READ_MEMORY_H

#include "app/frames/collect.h"
#include "app/read/source.h"

bool read_tables(const input_source *source, input_series *series, topotip_error *error);
bool read_stream(const input_source *source, input_series *series, topotip_error *error);

#endif
