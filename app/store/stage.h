/* Where new files wait, and how they take the place of the old ones: all of them, or none.
 *
 * A file waits in a hidden folder beside its place, and so on the same disk. The new files are
 * synced, and the swap is noted. The old files then step aside into those hidden folders, and the
 * new ones move in. Until the last has, the swap can be undone, even by a later process. */
#ifndef APP_STORE_STAGE_H
#define APP_STORE_STAGE_H

#include <jansson.h>

#include "app/base/paths.h"

#define STAGE_NAME ".topotip-partial"

/* The files of the stage that clear_stage leaves. */
#define LOCK_NAME "lock"
#define JOURNAL_NAME "journal"

path_text staged_path(const char *folder, const char *name);

/* Both are arrays of names, and end in the record if they have it. A failure leaves the old files.
 * Without `syncs` the swap outlives a kill, but not a power cut. */
bool swap_files(const char *folder, const json_t *old, const json_t *new, bool syncs,
                topotip_error *error);

/* Whether a swap is under way, or was cut off. */
bool has_open_swap(const char *folder);
/* Puts the old files back if one was cut off. The folder must be locked. */
bool settle_swap(const char *folder, topotip_error *error);

/* Removes what is staged, unless a swap still needs it. */
void clear_stage(const char *folder);

#endif
