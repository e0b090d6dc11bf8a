/* How nearly a signal's short stretches recur in other parts of it. */
#ifndef TT_RECURRENCE_H
#define TT_RECURRENCE_H

#include "base/linalg.h"
#include "topotip/preparation.h"

/* Successive stretches of a signal, in blocks of equal number. */
typedef struct tt_section {
    size_t length;        /* of a stretch, in samples: a power of 2 */
    const size_t *starts; /* per stretch, its first sample. It has no missing one */
    size_t blocks, per_block;
} tt_section;

/* Neighbouring blocks share samples, so only those at least this far apart are compared. */
enum { TT_BLOCKS_APART = 2 };

/* Each of the two is misled by something that the other is not: the distances by a cycle whose
 * amplitude sways in noise, and the ranks by one that is free of noise. */
typedef enum tt_likeness { TT_BY_DISTANCE, TT_BY_RANK, TT_LIKENESSES } tt_likeness;

typedef struct tt_recurrence {
    /* Per stretch and block: the log of the squared distance to the block's nearest stretch, once
     * both have a mean of 0 and a norm of 1. */
    tt_matrix distances;
    /* Per two blocks: minus the mean of those, or minus the mean log of their ranks among the
     * blocks. Symmetric. */
    tt_matrix likeness[TT_LIKENESSES];
} tt_recurrence;

/* Takes (blocks x per_block)^2 / 2 products of stretches. */
topotip_status tt_measure_recurrence(topotip_signal signal, tt_section section,
                                     const volatile int *cancel, tt_arena *arena,
                                     tt_recurrence *recurrence);

#endif
