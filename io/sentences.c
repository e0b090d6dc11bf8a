#include "io/sentences.h"

#include <math.h>

#include "io/dates.h"
#include "io/numbers.h"

const char *unnamed_time(const input_series *input) {
    return input->request->window > 0             ? "sample"
           : input->numbered > input->files.count ? "frame"
                                                  : "file";
}

time_text describe_time(const input_series *input, double time) {
    time_text result;
    if (input->kind == TIME_DATE)
        snprintf(result.text, sizeof result.text, "%s", format_date(time).text);
    else
        snprintf(result.text, sizeof result.text, fabs(time) < 1e5 ? "%.6g" : "%.15g", time);
    return result;
}

typedef struct clause {
    char subject[32];
    const char *verb;
} clause;

static clause describe_change(const topotip_event *event) {
    const bool rose = event->after > event->before;
    const long change = lround(fabs(event->after - event->before));
    const double fewer = fmin(event->before, event->after);
    clause c = {"The cloud", event->evidence != TOPOTIP_SIZE ? "changed shape"
                             : rose                          ? "grew"
                                                             : "shrank"};
    if (event->kind == TOPOTIP_GEOMETRIC)
        return c;
    if (event->evidence == TOPOTIP_CLUSTERS) {
        c.verb = !rose ? "merged" : change > 1 ? "split into several clusters" : "split in two";
        if (!rose && change > 1)
            snprintf(c.subject, sizeof c.subject, "%ld clusters", change + 1);
        else if (!rose || fewer >= 1.5)
            snprintf(c.subject, sizeof c.subject, "%s", rose ? "A cluster" : "Two clusters");
        return c;
    }
    const char *one = event->evidence == TOPOTIP_LOOPS ? "loop" : "cavity",
               *several = topotip_indicator_name(event->evidence);
    c.verb = rose ? "appeared" : "vanished";
    if (change > 1)
        snprintf(c.subject, sizeof c.subject, "%ld %s", change, several);
    else
        snprintf(c.subject, sizeof c.subject, "%s %s",
                 fewer < 0.5 ? "A"
                 : rose      ? "Another"
                             : "One of the",
                 fewer < 0.5 || rose ? one : several);
    return c;
}

sentence describe_event(const input_series *input, const topotip_event *event) {
    const clause change = describe_change(event);
    char certainty[32] = "p < 0.001";
    if (event->p_value >= 0.001)
        snprintf(certainty, sizeof certainty, "p = %.2g", event->p_value);
    const char *name = input->kind != TIME_NUMBER ? ""
                       : input->time_name
                           ? (is_whole_number(input->time_name) ? "time" : input->time_name)
                           : unnamed_time(input);
    sentence result;
    snprintf(result.text, sizeof result.text, "%s %s%s between %.200s%s%s and %s (%s).",
             change.subject, event->gradual ? "gradually " : "", change.verb, name,
             *name ? " = " : "", describe_time(input, event->earliest).text,
             describe_time(input, event->latest).text, certainty);
    return result;
}
