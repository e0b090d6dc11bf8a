#include "cli/findings.h"

#include <math.h>
#include <stdlib.h>

#include "cli/terminal.h"

enum { MOST_SHOWN = 8 };

static void print_loop_change(const topotip_event *event) {
    const long change = lround(fabs(event->after - event->before));
    const bool gained = event->after > event->before;
    if (change > 1)
        fprintf(stderr, "%ld loops", change);
    else
        fputs(fmin(event->before, event->after) < 0.5 ? "A loop"
              : gained                                ? "Another loop"
                                                      : "One of the loops",
              stderr);
    fprintf(stderr, " %s%s", event->gradual ? "gradually " : "", gained ? "appeared" : "vanished");
}

static void print_shape_change(const topotip_event *event) {
    const bool rose = event->after > event->before;
    const char *verb =
        event->evidence == TOPOTIP_SIZE ? (rose ? "grew" : "shrank") : "changed shape";
    fprintf(stderr, "The cloud %s%s", event->gradual ? "gradually " : "", verb);
}

static void print_event(const run_results *run, const topotip_event *event) {
    const input_series *input = run->input;
    if (event->kind == TOPOTIP_TOPOLOGICAL)
        print_loop_change(event);
    else
        print_shape_change(event);
    const char *name = input->kind != TIME_NUMBER ? ""
                       : input->time_name         ? input->time_name
                                                  : "file";
    fprintf(stderr, " between %s%s%s and %s (%s, ", name, *name ? " = " : "",
            describe_time(input, event->earliest).text, describe_time(input, event->latest).text,
            event->kind == TOPOTIP_TOPOLOGICAL ? "topological" : "geometric");
    if (event->p_value < 0.001)
        fputs("p < 0.001).\n", stderr);
    else
        fprintf(stderr, "p = %.2g).\n", event->p_value);
    fprintf(stderr, "  %s went from %.3g to %.3g, by %.1f times one frame's noise. Moved:",
            topotip_indicator_name(event->evidence), event->before, event->after, event->effect);
    for (size_t i = 0; i < event->moved_count; i++)
        fprintf(stderr, "%s %s", i ? "," : "", topotip_indicator_name(event->moved[i]));
    fputs(".\n", stderr);
}

static void print_first_alarm(const run_results *run) {
    size_t row = 0;
    while (row < run->series->row_count && !topotip_is_alarm(run->findings->warnings[row]))
        row++;
    if (row == run->series->row_count)
        return;
    fprintf(stderr, "Watching frame by frame, the first alarm came at %s%s.\n",
            describe_time(run->input, run->series->rows[row].time).text,
            run->findings->event_count == 0 ? ", but the whole series does not bear it out" : "");
}

static int in_reading_order(const void *left, const void *right) {
    const topotip_event *a = left, *b = right;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind
                              : (a->time > b->time) - (a->time < b->time);
}

/* The strongest few, topological first, and each kind in the order of time. */
void print_findings(const run_results *run) {
    const topotip_findings *findings = run->findings;
    topotip_event shown[MOST_SHOWN];
    size_t count = 0;
    for (topotip_event_kind kind = TOPOTIP_TOPOLOGICAL; kind <= TOPOTIP_GEOMETRIC; kind++)
        for (size_t i = 0; i < findings->event_count && count < MOST_SHOWN; i++)
            if (findings->events[i].kind == kind)
                shown[count++] = findings->events[i];
    qsort(shown, count, sizeof *shown, in_reading_order);
    fputc('\n', stderr);
    for (size_t i = 0; i < count; i++)
        print_event(run, &shown[i]);
    if (findings->event_count > count)
        fprintf(stderr, "events.csv has %zu more.\n", findings->event_count - count);
    if (count == 0)
        fprintf(stderr, "No event: no lasting change of shape beyond noise, at the %.0f%% level.\n",
                100 * TOPOTIP_EVENT_LEVEL);
    else if (shown[0].kind != TOPOTIP_TOPOLOGICAL)
        fputs("No loop was seen to appear or vanish.\n", stderr);
    print_first_alarm(run);
}
