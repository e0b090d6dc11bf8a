/* Each atom adds a hash of what wrapping leaves alone, so that any change in that scatters the sum.
 * For each periodic edge it also adds a wave in its share of that edge, which wrapping changes only
 * by rounding. */
#include "app/read/formats/fingerprint.h"

#include <math.h>
#include <string.h>
#include <xxhash.h>

/* Waves per edge. With several, a small molecule in a large box is not all at one crest. */
static const double WAVES = 17;
static const double AMPLITUDE = 0x1p24;
/* Of a share, where positions have LAMMPS's six digits. */
static const double ROUNDING = 5e-6;

fingerprint begin_fingerprint(const lattice *box) {
    fingerprint print = {0};
    double edges[3][3]; /* with a unit step for an open one, whose length may change freely */
    for (size_t edge = 0; edge < 3; edge++)
        for (size_t axis = 0; axis < 3; axis++)
            edges[edge][axis] = box->periodic[edge] ? box->edges[edge][axis] : edge == axis;
    print.seed = XXH3_64bits(edges, sizeof edges);
    if (!invert(edges, print.to_shares))
        return print;
    memcpy(print.is_periodic, box->periodic, sizeof print.is_periodic);
    for (size_t edge = 0; edge < 3; edge++)
        for (size_t axis = 0; axis < 3; axis++)
            if (box->periodic[edge] && edges[edge][axis] != 0)
                print.is_shifted[axis] = true;
    return print;
}

static uint64_t hash_label(const char *label, uint64_t hash) {
    return label ? XXH3_64bits_withSeed(label, strlen(label), hash) : hash;
}

void add_atom(fingerprint *print, const atom_rows *rows, const input_row *row) {
    uint64_t hash = hash_label(row->group, hash_label(row->id, print->seed));
    hash = XXH3_64bits_withSeed(&row->weight, sizeof row->weight, hash);
    double position[3] = {0};
    for (size_t k = 0; k < row->width; k++) {
        size_t axis = 0;
        while (axis < 3 && rows->places[axis] != k)
            axis++;
        if (axis < 3)
            position[axis] = row->values[k];
        if (axis == 3 || !print->is_shifted[axis])
            hash = XXH3_64bits_withSeed(&row->values[k], sizeof *row->values, hash);
    }
    print->sum += hash;
    print->count++;
    for (size_t edge = 0; edge < 3; edge++) {
        if (!print->is_periodic[edge])
            continue;
        double share = 0;
        for (size_t axis = 0; axis < 3; axis++)
            share += position[axis] * print->to_shares[axis][edge];
        const double phase = (double)((hash >> (16 * edge)) & 0xffff);
        print->sum += (uint64_t)llround(AMPLITUDE * sin(2 * M_PI * WAVES * share + phase));
    }
}

bool matches_sum(const fingerprint *print, uint64_t sum) {
    const double tolerance = AMPLITUDE * 2 * M_PI * WAVES * ROUNDING * sqrt((double)print->count);
    return fmin((double)(print->sum - sum), (double)(sum - print->sum)) <= tolerance;
}
