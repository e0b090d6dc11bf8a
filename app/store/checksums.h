/* A record's "checksums": the XXH64 of each file of its folder, by name. The record's own comes
 * last, and is that of all the bytes before it. */
#ifndef APP_STORE_CHECKSUMS_H
#define APP_STORE_CHECKSUMS_H

#include <jansson.h>

#include "app/base/failure.h"

#define CHECKSUMS_KEY "checksums"

/* Sets the checksum of `name` in `checksums` to that of the file at `path`. */
bool add_checksum(json_t *checksums, const char *name, const char *path, topotip_error *error);

/* The text of a record with these checksums and its own. Free it. NULL if memory ran out. */
char *sealed_text(const json_t *record, const json_t *checksums, const char *record_name);

/* Whether the file at `path` has the checksum that `expected` spells, which may be NULL. One that
 * cannot be read has not. */
bool has_checksum(const char *path, const json_t *expected, bool is_record,
                  const volatile int *cancel, bool *matches, topotip_error *error);

#endif
