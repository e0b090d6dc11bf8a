/* Whether two scans show the same picture on different scales of intensity. */
#ifndef APP_FMRI_CONTRAST_H
#define APP_FMRI_CONTRAST_H

#include "app/fmri/study.h"

/* Writes whether the scan is near to a rising function of the first, and far from a multiple. */
bool compare_contrast(const study *s, size_t scan, bool *differs, topotip_error *error);

#endif
