/* What has become of a folder's files since they were written. */
#ifndef APP_STORE_CHANGES_H
#define APP_STORE_CHANGES_H

#include <jansson.h>

#include "app/base/failure.h"
#include "app/base/names.h"

/* Each list is as "events.csv has changed, bars.csv is missing", or else empty. */
typedef struct folder_changes {
    name_list results;  /* which only the work itself can make again */
    name_list removed;  /* results that are missing, so that nothing is lost by making them again */
    name_list pictures; /* the page and the figures. Those that are missing are not listed */
    bool lacks_picture;
    bool has_damaged_cache; /* solved.bin, which nobody edits and anybody may delete */
    bool has_changed_record;
} folder_changes;

/* `record` is the folder's, or NULL if it has none that loads. `cancel` may be NULL. */
bool find_changes(const char *folder, const char *record_name, const json_t *record,
                  const volatile int *cancel, folder_changes *changes, topotip_error *error);

/* Only those to the record itself, which are soon found. */
bool find_record_changes(const char *folder, const char *record_name, const json_t *record,
                         folder_changes *changes, topotip_error *error);

/* Before results are replaced without `force`: fails if that could lose an edit, or hide damage. */
bool check_may_overwrite(const char *folder, const folder_changes *changes, topotip_error *error);

/* Before results are read: fails unless they are as they were written. */
bool check_may_read(const char *folder, const folder_changes *changes, topotip_error *error);

#endif
