/* A cloud's kernel k(i, j), which is never stored: its rows are made as they are needed. */
#ifndef TT_KERNEL_H
#define TT_KERNEL_H

#include <math.h>

#include "cloud/cloud.h"
#include "topotip/settings.h"

typedef struct tt_kernel {
    topotip_kernel kind;
    tt_space space;       /* coordinates in open space, in scales; or the cloud's own distances */
    double unit, scale;   /* of those distances */
    const double *masses; /* per sorted point, borrowed */
} tt_kernel;

/* In a box the distances are chords (cloud/chords.h). Check arena->failed before use. */
tt_kernel tt_kernel_of(const tt_sorted_cloud *cloud, topotip_kernel kind, double scale,
                       tt_arena *arena);

/* length / scale, rounded to 2^-32. The solver can magnify a last bit up to its tolerance, so the
 * bits that a change of unit disturbs are dropped before it sees them. */
static inline double tt_in_scales(double length, double scale) {
    return rint(length / scale * 0x1p32) * 0x1p-32;
}

/* The squared distances, in scales, from one point to each. */
void tt_kernel_squares(const tt_kernel *kernel, size_t point, double *squares);

double tt_kernel_entry(const tt_kernel *kernel, size_t a, size_t b);

/* Per row, the means by mass of its entries and of their squares. */
typedef struct tt_row_moments {
    double *means, *mean_squares;
} tt_row_moments;

/* product = C^T K C factor, where K is the kernel, and C takes from a column its sum times the
 * masses. That is the kernel less its mean and its centralities. The product may be the factor.
 * `moments` may be NULL. It costs N^2 (coordinates + columns). */
topotip_status tt_centred_product(const tt_kernel *kernel, tt_matrix factor,
                                  const topotip_settings *settings, tt_matrix product,
                                  const tt_row_moments *moments);

#endif
