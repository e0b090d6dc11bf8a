#include "cli/findings.h"

#include <math.h>
#include <stdlib.h>

#include "app/fmri/maps.h"
#include "app/frames/times.h"
#include "app/run/remarks.h"
#include "app/run/sentences.h"
#include "app/run/whereabouts.h"
#include "cli/terminal.h"

enum { MOST_SHOWN = 8 };

/* Three significant digits, or as many as give a small change two of its own, up to nine. */
static int digits_to_show(const topotip_event *event) {
    const double share =
        fabs(event->after - event->before) / fmax(fabs(event->before), fabs(event->after));
    return share > 0 && share < 0.1 ? (int)fmin(2 - floor(log10(share)), 9) : 3;
}

static void print_event(const group_results *result, size_t number) {
    const input_series *input = result->group.input;
    const topotip_event *event = &result->findings->events[number];
    print_line("%s", describe_event(input, result->series, event).text);
    const int digits = digits_to_show(event);
    const int effect_decimals = event->effect < 10 ? 1 : 0;
    print_line("  %s went from %.*g to %.*g, by %.*f times one frame's noise.",
               name_evidence(input, event).text, digits, event->before, digits, event->after,
               effect_decimals, event->effect);
    print_line("  %s", describe_location(result, number).text);
}

static void print_remarks(const run_results *run) {
    json_t *remarks = remarks_json(run, run->groups);
    for (size_t i = 0; i < json_array_size(remarks); i++)
        print_line("%s", json_string_value(json_array_get(remarks, i)));
    json_decref(remarks);
}

static void print_first_alarm(const group_results *result) {
    size_t row = 0;
    while (row < result->series->row_count && !topotip_is_alarm(result->findings->warnings[row]))
        row++;
    if (row == result->series->row_count)
        return;
    print_line(
        "Watching frame by frame, the first alarm came at %s%s.",
        describe_instant(result->group.input, result->series, result->series->rows[row].time).text,
        result->findings->event_count == 0 ? ", but the whole series does not bear it out" : "");
}

void print_findings(const run_results *run) {
    const group_results *result = run->groups;
    const topotip_findings *findings = result->findings;
    fputc('\n', stderr);
    for (size_t i = 0; i < findings->event_count && i < MOST_SHOWN; i++)
        print_event(result, i);
    if (findings->event_count > MOST_SHOWN)
        fprintf(stderr, "events.csv has %zu more.\n", findings->event_count - MOST_SHOWN);
    if (findings->event_count == 0 && findings->scope.frames > 1)
        fprintf(stderr, "No event: no lasting change of shape beyond noise, at the %.0f%% level.\n",
                100 * TOPOTIP_EVENT_LEVEL);
    print_remarks(run);
    print_first_alarm(result);
}

void print_group_findings(const run_results *run) {
    size_t changed = 0;
    fputc('\n', stderr);
    for (const group_results *result = run->groups; result < run->groups + run->group_count;
         result++) {
        const size_t count = result->findings->event_count;
        if (count == 0)
            continue;
        changed++;
        print_plain(
            "%s: %s", result->group.name,
            describe_event(result->group.input, result->series, result->findings->events).text);
        if (count > 1)
            fprintf(stderr, " And %zu more.", count - 1);
        fputc('\n', stderr);
    }
    fprintf(stderr, "Groups with an event: %zu of %zu, at the %.0f%% level for all together.\n",
            changed, run->group_count, 100 * TOPOTIP_EVENT_LEVEL);
    if (run->options.command == RUN)
        fputs("Each group was tested on its own, so this does not show that any two differ. To "
              "compare\n"
              "arms of subjects, use topotip.cohort in Python.\n",
              stderr);
    fputs("The report says for each what was tested, and what was left out.\n", stderr);
}

void print_ranking(const run_results *run) {
    ranked_region *ranked = rank_regions(run);
    fputs("\nRegions by the rise in geom from the first scan to the last:\n", stderr);
    for (size_t i = 0; ranked && i < run->group_count && i < MOST_SHOWN; i++)
        print_line("  %8.4f  %s", ranked[i].geom, ranked[i].result->group.name);
    fputs("This is a research tool, validated on phantoms, and no clinical one.\n", stderr);
    free(ranked);
}
