/* Format 1 has no checksums, so its files are checked against each other. */
#ifndef APP_STORE_FIRST_FORMAT_H
#define APP_STORE_FIRST_FORMAT_H

#include <jansson.h>

#include "app/base/failure.h"

/* Writes false if the file is missing, is plainly cut short, or has a note added. */
bool looks_whole(const char *folder, const json_t *record, const char *name,
                 const volatile int *cancel, bool *is_whole, topotip_error *error);

#endif
