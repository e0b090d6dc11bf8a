/* The search for steps: in every curve, in windows of every length. */
#ifndef TT_STEP_SEARCH_H
#define TT_STEP_SEARCH_H

#include "events/change.h"
#include "events/step_fit.h"

/* Fills the empty list `changes` (tt_change), in order of time. */
topotip_status tt_find_steps(const tt_evidence *evidence, tt_list *changes);

/* The log p-value of the best step in a window that is the whole series. */
double tt_step_log_p(const tt_evidence *evidence, const tt_curve *curve, const tt_window *window);

#endif
