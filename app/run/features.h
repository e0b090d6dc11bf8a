/* The indicators of many clouds, each against the first. There is no search for events. */
#ifndef APP_RUN_FEATURES_H
#define APP_RUN_FEATURES_H

#include "app/run/results.h"

/* Refuses the options with which a cloud would not have one row of its own. */
bool check_feature_options(const command_options *options, topotip_error *error);

/* Makes a row per frame, with the frames in parallel. */
bool measure_features(const input_series *input, topotip_series **series, topotip_error *error);

#endif
