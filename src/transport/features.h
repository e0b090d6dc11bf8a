/* A network as the solver sees it: a few numbers per point, in place of an N x N kernel.
 *
 * The kernel splits into orthogonal parts, k(i, j) = mean + centrality_i + centrality_j +
 * sum of sign_a mode_ia mode_ja, so that under any coupling
 *
 *     geom = (mean - mean')^2 + energy + energy' - 4 <centrality, centrality'>
 *            - 2 sum of sign_a sign'_b G_ab^2,
 *
 * where G = modes^T coupling modes'. No large terms cancel, whatever the cloud's size. */
#ifndef TT_FEATURES_H
#define TT_FEATURES_H

#include "network/network.h"
#include "transport/kernel.h"

enum { TT_ANCHORS = 16 };

typedef struct tt_features {
    const topotip_network *network;
    double scale;
    tt_kernel kernel;
    size_t rank, cycles;
    tt_matrix all;        /* sorted points x (centrality, modes, incidence), each column centred */
    const double *masses; /* per sorted point */
    double *eigenvalues;  /* per mode: its mean square, with its sign */
    double mean, energy;  /* of the whole kernel */
    bool has_tail;        /* whether only its leading modes are kept (tail.h) */
    double *incidence_means; /* per cycle, the mean of its column before centring */
    double incidence_energy; /* the sum over cycles of their columns' mean squares */
    /* Points far apart, chosen by the cloud's geometry alone. */
    size_t anchor_count, anchors[TT_ANCHORS];
} tt_features;

/* Of a solve between two networks like this one, at the least rank. */
tt_workload tt_comparison_of(const topotip_network *network, const topotip_settings *settings);

/* The rank is chosen by error, up to tt_rank_bound. TOPOTIP_TOO_LARGE as soon as it is too high for
 * a solve to fit in memory. */
topotip_status tt_extract_features(const topotip_network *network, double scale,
                                   const topotip_settings *settings, tt_arena *arena,
                                   tt_features *features);

/* The parts of a matrix whose columns are laid out as `features->all`. */
static inline tt_matrix tt_centrality(tt_matrix laid_out) {
    return tt_columns(laid_out, 0, 1);
}

static inline tt_matrix tt_modes(const tt_features *features, tt_matrix laid_out) {
    return tt_columns(laid_out, 1, features->rank);
}

static inline tt_matrix tt_incidence(const tt_features *features, tt_matrix laid_out) {
    return tt_columns(laid_out, 1 + features->rank, features->cycles);
}

#endif
