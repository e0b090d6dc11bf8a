/* Whether one scan is the other, shifted by whole voxels. */
#ifndef APP_FMRI_SHIFTS_H
#define APP_FMRI_SHIFTS_H

#include "app/fmri/scan_pair.h"

/* True if a shift of a few voxels halves their mean difference. */
bool is_shifted(const scan_pair *pair);

#endif
