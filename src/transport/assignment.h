/* The exact linear assignment problem. */
#ifndef TT_ASSIGNMENT_H
#define TT_ASSIGNMENT_H

#include "base/linalg.h"

/* Gives each row its own column so that the summed gain is the largest. There must be at least as
 * many columns as rows, and the gains must be finite. At worst rows^2 columns operations. `cancel`
 * may be NULL. */
topotip_status tt_assign(tt_matrix gains, const volatile int *cancel, size_t *column_of_row);

#endif
