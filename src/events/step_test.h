/* Whether a window's likeliest step is believed. */
#ifndef TT_STEP_TEST_H
#define TT_STEP_TEST_H

#include "events/step_fit.h"

/* Whether a step that stands out from the series' noise is also a change of the cloud, and not of
 * the number of points or of something too slight to matter. */
bool tt_step_matters(const tt_evidence *evidence, const tt_curve *curve, const tt_window *window,
                     const tt_step *step);

/* Writes the window's clearest step, and returns its log p-value, corrected for so many trials: 0
 * if it does not matter. */
double tt_test_window(const tt_evidence *evidence, const tt_curve *curve, const tt_window *window,
                      tt_step_rules rules, double trials, tt_step *step);

#endif
