/* Topological optimal transport (TpOT) from a reference network to another. */
#ifndef TOPOTIP_TRANSPORT_H
#define TOPOTIP_TRANSPORT_H

#include <stdbool.h>

/* The highest rank of a kernel, past which LAPACK's workspace overflows its 32-bit size. Only an
 * eps_points far under the default, or 0, needs a rank near the number of points. */
#define TOPOTIP_MAX_RANK 32766

#include "topotip/network.h"
#include "topotip/preparation.h"

/* A cycle's partner when it has none. */
#define TOPOTIP_DIAGONAL SIZE_MAX

/* Why a solve stopped. The values of a solve that did not converge are those of its last step. */
typedef enum topotip_stop {
    TOPOTIP_STOP_CONVERGED,
    TOPOTIP_STOP_ITERATION_LIMIT, /* the objective was still falling after max_iterations */
    TOPOTIP_STOP_MARGINALS,       /* a coupling could not be balanced to 1e-4 */
} topotip_stop;

/* "converged", "iteration limit" or "marginals not met". */
TOPOTIP_API const char *topotip_stop_name(topotip_stop stop);

typedef struct topotip_transport {
    double geom, topo, hyper; /* the three distortions */
    double total;             /* their weighted sum; its square root is the TpOT value */
    double objective;         /* total plus the two entropic terms */
    double scale;
    topotip_stop stop;
    size_t iterations;
    double marginal_error; /* summed absolute error, of the worse coupling */

    /* Per cycle of the target, the reference's cycle that it continues, or TOPOTIP_DIAGONAL. */
    const size_t *partners;
    const double *field; /* per point of the target, of the kind in the settings */

    /* NULL unless asked for. Rows belong to the reference and columns to the target. */
    const double *point_coupling;
    /* A row and a column per cycle, and a last one for the diagonal, which may have no mass. */
    const double *cycle_coupling;
} topotip_transport;

/* Refuses, before any work, two frames whose networks and solve would be past a limit or would not
 * fit in memory together. The scale is the first one's. */
TOPOTIP_API topotip_status topotip_check_comparison(const topotip_prepared *reference,
                                                    const topotip_prepared *target,
                                                    const topotip_settings *settings,
                                                    topotip_error *error);

/* A network made ready to be compared with many others, from any number of threads. */
typedef struct topotip_reference topotip_reference;

/* `network` must outlive the reference. `scale` is the length s > 0 that divides all distances and
 * bars; topotip_series_scale gives the usual one. */
TOPOTIP_API topotip_status topotip_reference_create(const topotip_network *network, double scale,
                                                    const topotip_settings *settings,
                                                    topotip_reference **reference,
                                                    topotip_error *error);
TOPOTIP_API void topotip_reference_free(topotip_reference *reference);

/* Finds a local minimum of the objective, from the product coupling. The two clouds may differ in
 * size and dimension. A step costs N N' r for kernels of numerical rank r, and docs/limits.md gives
 * the memory. Large clouds use the settings' threads. */
TOPOTIP_API topotip_status topotip_transport_solve(const topotip_reference *reference,
                                                   const topotip_network *target,
                                                   bool keep_couplings,
                                                   topotip_transport **transport,
                                                   topotip_error *error);
TOPOTIP_API void topotip_transport_free(topotip_transport *transport);

#endif
