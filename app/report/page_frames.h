/* A frame's cloud, bars and cell, for the page. */
#ifndef APP_REPORT_PAGE_FRAMES_H
#define APP_REPORT_PAGE_FRAMES_H

#include "app/report/view.h"

/* With the points of the drawn cycles, and `share` of the others. NULL on failure. */
json_t *frame_json(const group_view *view, size_t number, double share);

#endif
