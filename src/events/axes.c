#include "events/axes.h"

#include <math.h>

#include "base/error.h"
#include "base/linalg.h"
#include "base/numbers.h"

enum { AXES = TOPOTIP_COVARIANCE_AXES };

/* An axis with a smaller share of the variance is one that the cloud does not have. */
static const double FLAT = 1e-9;

/* log(spread along the axis) = log(size) + log(the axis's share of the variance) / 2. */
static void read_spread(const tt_evidence *evidence, const double *axis, tt_curve *curve) {
    const tt_curve *size = &evidence->curves[TOPOTIP_SIZE],
                   *length = &evidence->curves[TOPOTIP_LENGTH];
    for (size_t t = 0; t < evidence->frames; t++) {
        double share = 0;
        for (size_t k = 0; k < AXES; k++)
            share += axis[k] * tt_dot(evidence->rows[t]->covariance[k], axis, AXES);
        curve->values[t] = share > FLAT ? size->values[t] + log(share) / 2 : 0;
        curve->variances[t] = share > FLAT ? length->variances[t] : INFINITY;
    }
}

topotip_status tt_read_common_axes(const tt_evidence *evidence, tt_curve *longest,
                                   tt_curve *shortest) {
    double sums[AXES * AXES] = {0}, eigenvalues[AXES];
    for (size_t t = 0; t < evidence->frames; t++)
        for (size_t i = 0; i < AXES * AXES; i++)
            sums[i] += evidence->rows[t]->covariance[i / AXES][i % AXES];
    const tt_matrix axes = tt_view(sums, AXES, AXES);
    TT_TRY(tt_eigen(axes, true, eigenvalues));
    size_t least = 0;
    while (least + 1 < AXES && eigenvalues[least] <= FLAT * eigenvalues[AXES - 1])
        least++;
    read_spread(evidence, tt_row(axes, AXES - 1), longest);
    read_spread(evidence, tt_row(axes, least), shortest);
    return TOPOTIP_OK;
}
