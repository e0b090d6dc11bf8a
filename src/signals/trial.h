/* A signal's verdict with one choice of windows, to compare it with others. */
#ifndef TT_TRIAL_H
#define TT_TRIAL_H

#include "topotip/signals.h"

/* What its best event says, from least to most. */
typedef enum tt_verdict { TT_NO_EVENT, TT_SHAPE_CHANGED, TT_LOOP_NAMED } tt_verdict;

typedef struct tt_trial {
    tt_verdict verdict;
    double flicker; /* where a loop is named: the share of the frames at which one comes or goes */
} tt_trial;

/* Of a plan that has its windows and their times. */
topotip_status tt_try_plan(topotip_signal signal, const topotip_signal_plan *plan,
                           const topotip_signal_request *request, const topotip_settings *settings,
                           tt_trial *trial, topotip_error *error);

/* Windows that are short beside a ringing's decay show loops that come and go before there is any
 * cycle, so less flicker is clearer. */
bool tt_is_clearer(tt_trial a, tt_trial b);

#endif
