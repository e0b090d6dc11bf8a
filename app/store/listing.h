/* Which files of a folder are ours. Its record lists them, unless that is lost. */
#ifndef APP_STORE_LISTING_H
#define APP_STORE_LISTING_H

#include <jansson.h>

#include "app/base/failure.h"

#define FIGURES_FOLDER "figures"

/* Writes NULL unless the file is a record of ours. */
bool load_record(const char *path, json_t **record, topotip_error *error);

/* Appends the plain names of an array, which may have been edited or be NULL. */
json_t *with_plain_names(json_t *names, const json_t *more);
/* Those that a record lists. */
json_t *with_files_of(json_t *names, const json_t *record);

const char *name_at(const json_t *names, size_t place);
bool is_listed(const json_t *names, const char *name);
bool is_figure(const char *name);

/* Whether the file exists, and as far as it goes begins as we would begin one of that name. */
bool begins_as_ours(const char *folder, const char *name);

/* Of a folder whose record does not load: whether it has had one. */
bool has_lost_record(const char *folder, const char *record_name);

#endif
