#include "io/sentences.h"

#include <math.h>

#include "io/dates.h"

time_text describe_time(const input_series *input, double time) {
    time_text result;
    if (input->kind == TIME_DATE)
        snprintf(result.text, sizeof result.text, "%s", format_date(time).text);
    else
        snprintf(result.text, sizeof result.text, fabs(time) < 1e5 ? "%.6g" : "%.15g", time);
    return result;
}

sentence describe_event(const input_series *input, const topotip_event *event) {
    const bool rose = event->after > event->before;
    const char *subject = "The cloud", *verb = event->evidence != TOPOTIP_SIZE ? "changed shape"
                                               : rose                          ? "grew"
                                                                               : "shrank";
    char several[32], certainty[32] = "p < 0.001";
    if (event->kind == TOPOTIP_TOPOLOGICAL) {
        const long change = lround(fabs(event->after - event->before));
        snprintf(several, sizeof several, "%ld loops", change);
        subject = change > 1                                ? several
                  : fmin(event->before, event->after) < 0.5 ? "A loop"
                  : rose                                    ? "Another loop"
                                                            : "One of the loops";
        verb = rose ? "appeared" : "vanished";
    }
    if (event->p_value >= 0.001)
        snprintf(certainty, sizeof certainty, "p = %.2g", event->p_value);
    const char *name = input->kind != TIME_NUMBER ? ""
                       : input->time_name         ? input->time_name
                                                  : "file";
    sentence result;
    snprintf(result.text, sizeof result.text, "%s %s%s between %.200s%s%s and %s (%s).", subject,
             event->gradual ? "gradually " : "", verb, name, *name ? " = " : "",
             describe_time(input, event->earliest).text, describe_time(input, event->latest).text,
             certainty);
    return result;
}
