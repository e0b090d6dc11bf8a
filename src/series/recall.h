/* Looking a piece of work up in a memo, and putting it there. */
#ifndef TT_RECALL_H
#define TT_RECALL_H

#include "base/settings.h"
#include "base/tape.h"
#include "topotip/series.h"

enum { TT_KEY_NUMBERS = 8, TT_KEY_PARTS = 13 };

/* A piece of work, as all that its result depends on. It points into itself, so do not copy it. */
typedef struct tt_question {
    const topotip_memo *memo; /* may be NULL */
    double settings[TT_MOST_SETTINGS];
    double numbers[TT_KEY_NUMBERS]; /* the scale, and the clouds' sizes and kinds */
    size_t number_count, part_count;
    topotip_bytes parts[TT_KEY_PARTS];
} tt_question;

/* Starts with the library's version and the settings. Then add at most two clouds. */
void tt_ask(tt_question *question, const topotip_memo *memo, const char *stage,
            const topotip_settings *settings, double scale);
void tt_add_cloud(tt_question *question, topotip_cloud cloud);
void tt_add_bytes(tt_question *question, const void *data, size_t size);

/* A hash of all the frames, for work that depends on every one. */
topotip_status tt_fingerprint(topotip_source source, uint64_t *hash, topotip_error *error);

/* Reads or writes an answer, as the tape's direction has it. */
typedef void (*tt_transcript)(tt_tape *tape, void *answer);

/* Returns whether a sound answer was found. Its arrays are in `arena`. */
bool tt_recall(const tt_question *question, tt_transcript transcribe, void *answer,
               tt_arena *arena);
topotip_status tt_remember(const tt_question *question, tt_transcript transcribe, void *answer,
                           topotip_error *error);

#endif
