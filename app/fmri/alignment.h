/* Whether the head lay in one place in every scan. docs/fmri.md has the method and its figures. */
#ifndef APP_FMRI_ALIGNMENT_H
#define APP_FMRI_ALIGNMENT_H

#include "app/fmri/study.h"

/* Fails if a scan is not aligned with the first, is much coarser, or has another contrast. */
bool check_alignment(const study *s, const volume *scans, topotip_error *error);

#endif
