/* What the library keeps behind a topotip_reference and a topotip_transport. */
#ifndef TT_TRANSPORT_H
#define TT_TRANSPORT_H

#include "topotip/transport.h"
#include "transport/features.h"

struct topotip_reference {
    tt_features features;
    topotip_settings settings;
    tt_arena arena;
};

typedef struct tt_transport {
    topotip_transport public;
    tt_arena arena;
} tt_transport;

/* What is wanted of the point coupling. The arrays are as in tt_coupling_outputs, or NULL. */
typedef struct tt_solve_outputs {
    bool couplings;
    size_t *images, *pairs;
} tt_solve_outputs;

/* As topotip_transport_solve. */
topotip_status tt_solve(const topotip_reference *reference, const topotip_network *target,
                        tt_solve_outputs outputs, topotip_transport **transport,
                        topotip_error *error);

/* The same for a target that has been prepared at the same scale. */
topotip_status tt_solve_prepared(const topotip_reference *reference,
                                 const topotip_reference *target, tt_solve_outputs outputs,
                                 topotip_transport **transport);

#endif
