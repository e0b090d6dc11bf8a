/* How much memory a piece of work takes at its peak. */
#ifndef TT_FOOTPRINT_H
#define TT_FOOTPRINT_H

#include "topotip/preparation.h"
#include "topotip/settings.h"

/* The most entries of a point plan that are always stored. */
#define TT_MAX_STORED_ENTRIES ((size_t)1 << 25)

static inline bool tt_stores_plan(size_t rows, size_t columns) {
    return (double)rows * (double)columns <= (double)TT_MAX_STORED_ENTRIES;
}

/* The default eps_points, for which the solver's sizes are chosen. */
#define TT_USUAL_EPS 0.003

/* A kernel gets at most this multiple of tt_leading_modes, beside those of its cycles. */
enum { TT_MOST_RANK_PER_LEADING = 8 };

/* Each includes those before it. */
typedef enum tt_stage { TT_HOMOLOGY, TT_COMPARISON, TT_SERIES } tt_stage;

/* All that memory depends on. The sizes are those of the largest cloud. */
typedef struct tt_workload {
    tt_stage stage;
    const topotip_settings *settings;
    size_t points, coordinates;
    size_t source_points; /* before a sample or landmarks were taken */
    bool is_distances, in_box;
    bool few_edges;  /* whether homology lists only the edges that it needs */
    bool wide_holes; /* whether those are all of them */
    size_t cycles;   /* that are kept, of all dimensions */
    size_t rank;     /* of a Gaussian kernel in open space */
    double coupled;  /* entries of a point coupling that is handed over */

    /* Of a series. */
    size_t rows, rows_kept; /* the latter to the end, with their details */
    bool reconstructs, pairs_rows;
} tt_workload;

/* With the least rank, and as many cycles as nearly any cloud has. */
tt_workload tt_workload_of(topotip_cloud cloud, tt_stage stage, const topotip_settings *settings);

/* About how many points the frame had before a sample or landmarks were taken. */
size_t tt_source_points(const topotip_prepared *frame);

/* The same work on the costliest cloud of that many points. */
tt_workload tt_worst_workload(tt_workload work, size_t points);

/* Whether the kernel is of squared distances between points of few enough coordinates. */
bool tt_has_rank_of_coordinates(const tt_workload *work);

/* Whether memory depends on `rank`, which is then to be forecast. */
bool tt_has_unknown_rank(const tt_workload *work);

/* The most modes that a kernel can be given, and those that this one is expected to get. */
size_t tt_rank_bound(const tt_workload *work);
size_t tt_rank_of(const tt_workload *work);

/* The modes that are first sought of a kernel of high rank. A weaker regularisation needs more. */
size_t tt_leading_modes(const topotip_settings *settings);

/* What homology holds beside its edges and its classes. */
double tt_homology_base_bytes(const tt_workload *work);

/* How many rows of a series are made in one batch. */
size_t tt_batch_rows(const tt_workload *work, size_t threads);

/* Only a series has more than one thread. */
double tt_peak_bytes(const tt_workload *work, size_t threads);

#endif
