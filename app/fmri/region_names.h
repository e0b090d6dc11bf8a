/* The names of an atlas's regions, from a table of labels and names. */
#ifndef APP_FMRI_REGION_NAMES_H
#define APP_FMRI_REGION_NAMES_H

#include "app/fmri/atlas.h"

typedef struct region_name {
    char text[160];
} region_name;

/* Writes a name for each of the ascending `labels`: the number, and then any name given for it. */
bool name_regions(const char *path, const atlas_in_memory *in_memory, const int32_t *labels,
                  size_t count, region_name *names, topotip_error *error);

#endif
