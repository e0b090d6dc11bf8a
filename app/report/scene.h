/* An event's two frames as the page and the figure show them, in the plane that shows it best. */
#ifndef APP_REPORT_SCENE_H
#define APP_REPORT_SCENE_H

#include "app/report/segments.h"

typedef struct scene_point {
    double place[2];
    double score, cluster; /* the latter is NaN where it has none */
    bool is_significant;
    size_t number; /* its place in the frame */
} scene_point;

typedef struct scene_side {
    scene_point *points; /* the highest scores last, so that they are drawn on top */
    size_t point_count;
    size_t significant_count; /* among all the frame's points, which may be more */
    segment *loop;            /* the event's own, if this frame has it */
    size_t loop_count;
    segment outline[MOST_CELL_SEGMENTS];
    size_t outline_count;
    range extents[2]; /* as wide as the other side's */
} scene_side;

typedef struct event_scene {
    size_t axes[2];
    scene_side sides[SIDES];
    double highest_score;
    bool shows_clusters;
    size_t cluster_side; /* that with more of them, whose numbers the event uses */
} event_scene;

/* Of a row of the events, with about `most` points a side at most. As load_view_frame does, it
 * reports to the view. Free the scene on failure too. */
bool make_scene(const group_view *view, size_t row, size_t most, event_scene *scene);
void free_scene(event_scene *scene);

#endif
