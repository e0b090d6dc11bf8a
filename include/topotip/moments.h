/* What a shift, a turn or a mirror image changes: the moments of the coordinates. A series has them
 * under settings.fixed_axes, and the last two kinds where its frames are a signal's windows. */
#ifndef TOPOTIP_MOMENTS_H
#define TOPOTIP_MOMENTS_H

#include <stddef.h>

typedef enum topotip_moment_kind {
    TOPOTIP_MEAN,        /* of one coordinate */
    TOPOTIP_SPREAD,      /* its standard deviation */
    TOPOTIP_CORRELATION, /* of two */
    TOPOTIP_SKEW,        /* the mean product of three, each standardised. They need not differ */
    /* Of a channel's last two delays. */
    TOPOTIP_ROUGHNESS,       /* the standard deviation of their difference */
    TOPOTIP_AUTOCORRELATION, /* their correlation */
} topotip_moment_kind;

typedef struct topotip_moment {
    topotip_moment_kind kind;
    size_t axis_count, axes[3]; /* the coordinates, ascending from 0 */
} topotip_moment;

/* The variance is that between samples of as many points, and for a spread or a roughness of its
 * logarithm. It is infinite where the frame cannot give the moment. */
typedef struct topotip_estimate {
    double value, variance;
} topotip_estimate;

#endif
