/* A topotip_memo in files. Work is appended to a journal as it is done, so that it outlives a kill,
 * and the finished results keep what they used, so that a longer series can build on them. */
#ifndef APP_STORE_JOURNAL_H
#define APP_STORE_JOURNAL_H

#include <pthread.h>
#include <sys/types.h>

#include "app/base/buffer.h"
#include "topotip/memo.h"

typedef struct journal {
    topotip_memo memo;
    const char *name; /* for messages */
    int descriptor;
    int earlier_descriptor; /* or -1 */
    off_t end;
    bool only_appends;   /* may be set once it is open, so that its memory does not grow; it cannot
                            then be written out */
    buffer found, added; /* of entries; those found are sorted by key */
    pthread_mutex_t lock;
} journal;

/* `earlier` is the path of another journal, and may be NULL or absent. What is damaged in either
 * file is passed over. The journal must not move. Close it on failure too. */
bool open_journal(const char *path, const char *earlier, const char *name, journal *j,
                  topotip_error *error);
/* Before the work: adds the entries of journals that were written elsewhere, put end to end. */
bool import_entries(journal *j, topotip_bytes entries, topotip_error *error);
void close_journal(journal *j);

/* A file_writer whose content is a journal. It writes the entries that were used, in the order of
 * their keys. */
bool write_journal(FILE *file, const void *content);

/* A memo that recalls nothing, and appends entries for import_entries to the buffer. */
topotip_memo exporting_memo(buffer *entries);

#endif
