#include "app/run/features.h"

#include <stdlib.h>

#include "app/run/compute.h"

bool check_feature_options(const command_options *o, topotip_error *error) {
    const struct {
        bool is_given;
        const char *name;
    } refused[] = {
        {o->steps > 0, "steps"},
        {o->keyframes > 0, "keyframes"},
        {o->every > 1, "every"},
        {o->window > 0, "window"},
        {o->delay[0] > 0, "delay"},
        {o->columns.time != NULL, "time"},
        {o->columns.groups != NULL, "group"},
        {o->reference != NULL, "reference"},
        {o->embed != NOT_EMBEDDED, "embed"},
    };
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++)
        if (refused[i].is_given)
            return BAD_SETTING(error,
                               OPT("%s") " is for a series, but features have one row per cloud, "
                                         "which depends on that cloud and the reference alone",
                               refused[i].name);
    return true;
}

bool measure_features(const input_series *input, topotip_series **series, topotip_error *error) {
    if (input->dropped_frames > 0)
        return BAD_INPUT(
            error,
            "a cloud has a missing value or a weight of 0 in every row, so it has no features");
    input_group group = group_from(input, 0);
    const topotip_schedule schedule = {.sink = discard_details};
    const bool ok = fit_standardising(&group, 0, error) &&
                    topotip_series_run(source_of(&group), &schedule, &input->options->settings,
                                       series, error) == TOPOTIP_OK;
    free(group.moments);
    return ok;
}
