/* The page's data in few bytes. assets/1-data.js unpacks it. */
#ifndef APP_REPORT_PACKING_H
#define APP_REPORT_PACKING_H

#include <stdint.h>

#include "app/report/view.h"

/* In place of a cluster: for a point that has none, and for the end of a cut edge. */
enum { NO_CLUSTER = 254, NO_POINT = 255 };

json_t *base64_json(const uint16_t *words, size_t count);
/* Its place in the range, from 0 to 65535. */
uint16_t quantise(double value, range extent);
/* A byte for a share from 0 to 1, which is 0 only for 0, and then one for the cluster. */
uint16_t mark_word(double share, double cluster);

/* To six digits. */
json_t *short_json(double value);
json_t *range_json(range r);
/* Format 1 stored names without escapes. */
json_t *stored_text_json(const char *text);

#endif
