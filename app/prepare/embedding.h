/* Replacing the input's points by their UMAP. */
#ifndef APP_PREPARE_EMBEDDING_H
#define APP_PREPARE_EMBEDDING_H

#include "app/frames/input.h"

/* All frames together, or those of each time on their own; in both ways across the groups. Points
 * that are embedded together are standardised together, if that was asked for. */
bool embed_frames(input_series *series, topotip_error *error);

#endif
