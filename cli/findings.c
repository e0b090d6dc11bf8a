#include "cli/findings.h"

#include <stdlib.h>

#include "io/fmri/maps.h"
#include "io/sentences.h"

enum { MOST_SHOWN = 8 };

/* By the flags of the dimensions, from 1. */
static const char *const FEATURES[] = {
    "cluster",           "loop",           "cluster or loop",        "cavity",
    "cluster or cavity", "loop or cavity", "cluster, loop or cavity"};

static void print_event(const run_results *run, const topotip_event *event) {
    fprintf(stderr, "%s\n", describe_event(run->group.input, event).text);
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
            describe_time(run->group.input, run->series->rows[row].time).text,
            run->findings->event_count == 0 ? ", but the whole series does not bear it out" : "");
}

static int in_reading_order(const void *left, const void *right) {
    const topotip_event *a = left, *b = right;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind
                              : (a->time > b->time) - (a->time < b->time);
}

/* The strongest few, topological first, and each kind in the order of time. */
void print_findings(const all_results *all) {
    const run_results *run = all->groups;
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
        fprintf(stderr, "No %s was seen to appear or vanish.\n",
                FEATURES[all->request.settings.dimensions - 1]);
    print_first_alarm(run);
}

void print_group_findings(const all_results *all) {
    size_t changed = 0;
    fputc('\n', stderr);
    for (const run_results *run = all->groups; run < all->groups + all->group_count; run++) {
        const size_t count = run->findings->event_count;
        if (count == 0)
            continue;
        changed++;
        fprintf(stderr, "%s: %s", run->group.name,
                describe_event(run->group.input, run->findings->events).text);
        if (count > 1)
            fprintf(stderr, " And %zu more.", count - 1);
        fputc('\n', stderr);
    }
    fprintf(stderr, "Groups with an event: %zu of %zu, at the %.0f%% level for all together.\n",
            changed, all->group_count, 100 * TOPOTIP_EVENT_LEVEL);
}

void print_ranking(const all_results *all) {
    ranked_region *ranked = rank_regions(all);
    fputs("\nRegions by the rise in geom from the first scan to the last:\n", stderr);
    for (size_t i = 0; ranked && i < all->group_count && i < MOST_SHOWN; i++)
        fprintf(stderr, "  %8.4f  %s\n", ranked[i].geom, ranked[i].run->group.name);
    fputs("This is a research tool, validated on phantoms, and no clinical one.\n", stderr);
    free(ranked);
}
