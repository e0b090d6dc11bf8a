#include "app/fmri/edges.h"

#include <stdlib.h>

#include "app/base/compare.h"

/* Edges are apart if they mismatch by this much, and the scans differ there by so many times what
 * they do where the signal is flat. Chance adds to that as 1 / sqrt(blocks). */
static const double MOST_MISMATCH = 0.02, LEAST_EXCESS = 2, EXCESS_BY_CHANCE = 15;

/* Of the edges that are apart, this share must be brighter and this share darker. A lesion is one
 * or the other. */
static const double LEAST_OF_EACH = 0.15;

/* Outlines differ if each scan has this share of the tissue where the other has air. */
static const double MOST_ALONE = 0.01;

typedef struct ranked_block {
    double contrast; /* first, for `ascending` */
    const block *block;
} ranked_block;

static double median(double *values, size_t count) {
    qsort(values, count, sizeof *values, ascending);
    return count > 0 ? values[count / 2] : 0;
}

static bool goes_both_ways(const ranked_block *edges, size_t count, double noise) {
    double apart = 0, brighter = 0;
    for (size_t i = 0; i < count; i++) {
        const block *b = edges[i].block;
        if (b->mismatch > MOST_MISMATCH && b->difference > noise) {
            apart++;
            brighter += b->is_brighter;
        }
    }
    return fmin(brighter, apart - brighter) > LEAST_OF_EACH * apart;
}

/* The edges are the quarter of the blocks with most contrast, and the flats the quarter with least.
 * Noise differs as much in both. `values` has room for a quarter. */
static verdict judge_edges_by(const ranked_block *ranked, size_t count, double *values) {
    const size_t quarter = count / 4;
    for (size_t i = 0; i < quarter; i++)
        values[i] = ranked[count - 1 - i].block->mismatch;
    if (median(values, quarter) <= MOST_MISMATCH)
        return ALIGNED;
    for (size_t i = 0; i < quarter; i++)
        values[i] = ranked[count - 1 - i].block->difference;
    const double on_edges = median(values, quarter);
    size_t flats = 0;
    for (size_t i = 0; i < count && flats < quarter; i++)
        if (ranked[i].block->in_both)
            values[flats++] = ranked[i].block->difference;
    const double excess = LEAST_EXCESS + EXCESS_BY_CHANCE / sqrt((double)count);
    const double noise = excess * median(values, flats);
    return on_edges > noise && goes_both_ways(ranked + count - quarter, quarter, noise)
               ? EDGES_APART
               : UNCLEAR;
}

static bool outlines_differ(const block *blocks, size_t count) {
    double tissue = 0, alone[2] = {0}, below_air = 0;
    for (const block *b = blocks; b < blocks + count; b++) {
        tissue += b->tissue;
        alone[0] += b->alone[0];
        alone[1] += b->alone[1];
        below_air += b->below_air;
    }
    return fmin(alone[0], alone[1]) > MOST_ALONE * tissue + below_air;
}

/* They must be apart by every contrast: a lesion gives edges to one scan alone, and noise to each.
 */
bool judge_edges(const block *blocks, size_t count, verdict *found, topotip_error *error) {
    ranked_block *ranked = calloc(count, sizeof *ranked);
    double *values = calloc(count, sizeof *values);
    const bool ok = (ranked && values) || OUT_OF_MEMORY(error);
    *found = EDGES_APART;
    for (size_t by = 0; ok && by < CONTRASTS && *found != ALIGNED; by++) {
        for (size_t i = 0; i < count; i++)
            ranked[i] = (ranked_block){blocks[i].contrasts[by], &blocks[i]};
        qsort(ranked, count, sizeof *ranked, ascending);
        const verdict own = judge_edges_by(ranked, count, values);
        if (own != EDGES_APART)
            *found = own;
    }
    if (*found == UNCLEAR && outlines_differ(blocks, count))
        *found = EDGES_APART;
    free(ranked);
    free(values);
    return ok;
}
