/* Writing finished results that are held in memory. */
#ifndef APP_STORE_SAVE_H
#define APP_STORE_SAVE_H

#include "app/base/failure.h"
#include "topotip/memo.h"

typedef struct named_bytes {
    const char *name;
    topotip_bytes content;
} named_bytes;

/* As safely as a run does. The files are those that run.json lists, with itself the last. */
bool save_results(const named_bytes *files, size_t count, const char *path, bool force,
                  topotip_error *error);

#endif
