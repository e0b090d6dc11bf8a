/* Squared size is linear in tau along a geodesic. So tau is extrapolated from each end of a gap, at
 * the rate at which the squared size changed in the neighbouring gap, until the two lines meet. */
#include "series/pace.h"

#include <math.h>

#include "base/numbers.h"

static const topotip_row *observed(const tt_timeline *timeline, size_t number) {
    return &timeline->rows[timeline->observed_rows[number]];
}

static double duration_of(const tt_timeline *timeline, size_t gap) {
    return observed(timeline, gap + 1)->time - observed(timeline, gap)->time;
}

/* The rate of change of the squared size over a gap, in `size` squared per `period`. */
static double rate(const tt_timeline *timeline, size_t gap, double size, double period) {
    const topotip_row *from = observed(timeline, gap), *to = observed(timeline, gap + 1);
    return (tt_square(to->profile.values[TOPOTIP_SIZE] / size) -
            tt_square(from->profile.values[TOPOTIP_SIZE] / size)) /
           (duration_of(timeline, gap) / period);
}

double tt_geodesic_tau(const tt_timeline *timeline, tt_gap_position place, topotip_pace pace) {
    if (pace == TOPOTIP_PACE_EVEN || place.gap == 0 || place.gap + 2 >= timeline->observed_count)
        return place.share;
    const topotip_profile *from = &observed(timeline, place.gap)->profile,
                          *to = &observed(timeline, place.gap + 1)->profile;
    const double size = fmax(from->values[TOPOTIP_SIZE], to->values[TOPOTIP_SIZE]);
    const double noise = size * sqrt(from->variances[TOPOTIP_SIZE] + to->variances[TOPOTIP_SIZE]);
    if (fabs(to->values[TOPOTIP_SIZE] - from->values[TOPOTIP_SIZE]) <= 3 * noise)
        return place.share; /* the change of size is within its noise */
    /* Keeps the rates in range, in any unit of time. A power of two changes no digit. */
    const double period = ldexp(1, ilogb(duration_of(timeline, place.gap)));
    const double own = rate(timeline, place.gap, size, period);
    const double leaving = fmax(rate(timeline, place.gap - 1, size, period) / own, 0);
    const double arriving = fmax(rate(timeline, place.gap + 1, size, period) / own, 0);
    if ((leaving - 1) * (arriving - 1) >= 0)
        return place.share; /* the lines do not meet inside the gap */
    const double from_start = leaving * place.share, from_end = 1 - arriving * (1 - place.share);
    return leaving > 1 ? fmin(from_start, from_end) : fmax(from_start, from_end);
}
