/* A signal's outline, for the page. */
#ifndef APP_REPORT_PAGE_SIGNAL_H
#define APP_REPORT_PAGE_SIGNAL_H

#include "app/report/view.h"

enum { WORDS_PER_STRETCH = 3 };

/* A list of channels, in which each `step` stretches become one. NULL if memory ran out. */
json_t *signal_json(const group_view *view, size_t step);

#endif
