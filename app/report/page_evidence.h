/* An event's two frames and its drivers, for the page. */
#ifndef APP_REPORT_PAGE_EVIDENCE_H
#define APP_REPORT_PAGE_EVIDENCE_H

#include "app/report/view.h"

enum { WORDS_PER_SCENE_POINT = 3 };

/* Of a row of the events, with about `most` points a side at most. NULL on failure. */
json_t *evidence_json(const group_view *view, size_t row, size_t most);

#endif
