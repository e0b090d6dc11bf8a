/* Frames usually share their axes. The spread along an axis that all have in common then shows a
 * stretch more clearly than each frame's own longest axis, which in a round cloud is
 * mostly noise. */
#ifndef TT_AXES_H
#define TT_AXES_H

#include "events/curves.h"

/* Fills two curves with the log spread along the longest and the shortest axis of the frames' mean
 * covariance. They say nothing where the rows have no covariance. */
topotip_status tt_read_common_axes(const tt_evidence *evidence, tt_curve *longest,
                                   tt_curve *shortest);

#endif
