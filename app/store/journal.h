/* A topotip_memo in files. Work is appended to a journal as it is done, so that it outlives a kill,
 * and the finished results keep what they used, so that a longer series can build on them. */
#ifndef APP_STORE_JOURNAL_H
#define APP_STORE_JOURNAL_H

#include <pthread.h>
#include <sys/types.h>

#include "app/base/buffer.h"
#include "topotip/memo.h"

enum { MOST_JOURNAL_FILES = 3 };

typedef struct journal {
    topotip_memo memo;
    const char *name;                    /* for messages */
    int descriptors[MOST_JOURNAL_FILES]; /* the journal's, and then the earlier ones'; or -1 */
    off_t end;                           /* of the journal */
    buffer found, added;                 /* of entries; those found are sorted by key */
    pthread_mutex_t lock;
} journal;

/* `earlier` are two other journals, and each may be NULL or absent. What is damaged in any
 * file is passed over. The journal must not move. Close it on failure too. */
bool open_journal(const char *path, const char *const *earlier, const char *name, journal *j,
                  topotip_error *error);
void close_journal(journal *j);

/* A file_writer whose content is a journal. It writes the entries that were used, in the order of
 * their keys. */
bool write_journal(FILE *file, const void *content);

#endif
