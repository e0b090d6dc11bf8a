/* A cloud's measure topological network: its longest bars, their cycles and their entropies. */
#ifndef TOPOTIP_NETWORK_H
#define TOPOTIP_NETWORK_H

#include "topotip/cloud.h"
#include "topotip/settings.h"

/* A Vietoris-Rips bar over Z/2 with its representative cycle. Points are row numbers, from 0. */
typedef struct topotip_bar {
    int dimension;
    bool cut_off;        /* it outlives the threshold, which stands as its death */
    double birth, death; /* in the cloud's own units */
    /* log(death / birth). In dimension 0 the birth is the usual spacing within the two components,
     * and one too small to be a cluster gives 0. */
    double prominence;
    /* Ascending, with every copy of a repeated point. In dimension 0, the smaller component. */
    size_t point_count;
    const size_t *points;
    /* simplex_count x (dimension + 1), with the first copy. In dimension 0, a point on each side.
     */
    size_t simplex_count;
    const size_t *simplices;
    /* edge_count x 2: the simplices' edges. In dimension 0, the component's spanning tree and the
     * edge that ends the bar. */
    size_t edge_count;
    const size_t *edges;
    const double *weights; /* per row of the cloud, under harmonic incidence; else NULL */
} topotip_bar;

typedef struct topotip_entropies {
    double pe;          /* persistence entropy, in nats */
    double he_v, he_e;  /* vertex and hyperedge entropy as shares of their bounds, in [0, 1] */
    double he_sym;      /* gamma he_v + (1 - gamma) he_e */
    double he_spectral; /* in bits */
    double he_v_nats, he_e_nats; /* he_v and he_e before the division */
} topotip_entropies;

typedef struct topotip_network {
    topotip_cloud cloud; /* the network's own copy */
    size_t bar_count;
    const topotip_bar *bars; /* longest first */
    topotip_entropies entropies;
    /* Loops and cavities that go round a periodic box, which any cloud that fills it has. They are
     * not among `bars`, and have no part in any indicator. */
    size_t box_bar_count;
    const topotip_bar *box_bars;
    double total_length; /* of all the other bars, kept or not */
} topotip_network;

/* Keeps the settings->cycles longest bars of each dimension asked for. A cloud without any has
 * entropies of 0. docs/limits.md gives the memory. */
TOPOTIP_API topotip_status topotip_network_create(topotip_cloud cloud,
                                                  const topotip_settings *settings,
                                                  topotip_network **network, topotip_error *error);
/* The same without a copy of the cloud, whose arrays must then outlive the network, unchanged. */
TOPOTIP_API topotip_status topotip_network_create_borrowing(topotip_cloud cloud,
                                                            const topotip_settings *settings,
                                                            topotip_network **network,
                                                            topotip_error *error);
TOPOTIP_API void topotip_network_free(topotip_network *network);

/* Any weighted hypergraph whose hyperedges are bars. */
typedef struct topotip_hypergraph {
    size_t point_count, cycle_count;
    const double *incidence;   /* point_count x cycle_count, finite and not negative */
    const double *bar_lengths; /* cycle_count, finite and not negative */
} topotip_hypergraph;

/* Equations (12) to (16) of the paper. Points and cycles without incidence are left out. */
TOPOTIP_API topotip_status topotip_hypergraph_entropies(topotip_hypergraph hypergraph, double gamma,
                                                        topotip_entropies *entropies,
                                                        topotip_error *error);

#endif
