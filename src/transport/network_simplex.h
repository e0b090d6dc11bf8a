/* Transport without regularisation, by the network simplex method. Each solve starts from the last
 * one's tree, which stays feasible when the gains change. */
#ifndef TT_NETWORK_SIMPLEX_H
#define TT_NETWORK_SIMPLEX_H

#include <stdint.h>

#include "base/linalg.h"

typedef struct tt_marginals {
    size_t rows, columns;
    const double *row_masses, *column_masses; /* each with a sum of 1 */
    uint64_t denominator;                     /* masses that are multiples of 1 / this are exact */
} tt_marginals;

typedef struct tt_network_simplex {
    size_t rows, columns;
    struct tt_node *nodes; /* the rows, and then the columns */
    double *potentials;
    int64_t total;
    size_t next_row;            /* where the search for an entering arc resumes */
    const volatile int *cancel; /* may be NULL. Once set, a solve stops at a feasible plan */
} tt_network_simplex;

topotip_status tt_network_simplex_init(tt_network_simplex *plan, tt_marginals marginals,
                                       const volatile int *cancel, tt_arena *arena);

/* Writes a coupling of the largest summed gain. Both matrices are rows x columns, and may be the

 * * same. */
void tt_network_simplex_solve(tt_network_simplex *plan, tt_matrix gains, tt_matrix coupling);

#endif
