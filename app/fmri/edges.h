/* Whether two scans have their edges in the same places. That tells of movements that are too
 * large to fit, or not rigid. */
#ifndef APP_FMRI_EDGES_H
#define APP_FMRI_EDGES_H

#include "app/fmri/blocks.h"

typedef enum verdict { UNCLEAR, ALIGNED, MOVED, EDGES_APART } verdict;

/* Writes any verdict but MOVED. */
bool judge_edges(const block *blocks, size_t count, verdict *found, topotip_error *error);

#endif
