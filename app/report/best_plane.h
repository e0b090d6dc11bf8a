/* Which two axes show an event best. */
#ifndef APP_REPORT_BEST_PLANE_H
#define APP_REPORT_BEST_PLANE_H

#include "app/report/view.h"

/* One of an event's two frames. */
typedef struct scored_frame {
    shown_frame frame;
    stored_score *scores;
    size_t significant_count;
    size_t cycle; /* the event's own; the number of bars if it has none */
} scored_frame;

void choose_plane(const group_view *view, const stored_event *event,
                  const scored_frame frames[SIDES], size_t axes[2]);

#endif
