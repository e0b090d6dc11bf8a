/* A transition from one level to another that dwarfs the scatter about both. The odds for a step
 * miss some of these, since a path that is smooth on the way could be smooth noise. */
#ifndef TT_SEPARATION_H
#define TT_SEPARATION_H

#include "events/ramp.h"

/* The logarithm of the distance between the levels on either side of the ramp, over the larger of
 * their standard deviations. Minus infinity where a level is too short to judge. */
double tt_log_separation(const tt_window *window, tt_ramp ramp);

/* A size that doubles and stays there has changed, even if its path could be noise, as when a quiet
 * signal turns wild. So has a correlation that reverses. This sets the change against the widest
 * sway. It is infinite but for the size, the elongation, and a centre, spread or correlation. */
double tt_log_p_of_magnitude(const tt_curve *curve, const tt_window *window, tt_ramp ramp);

#endif
