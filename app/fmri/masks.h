/* Tells the zeros that a mask or a field of view left from those of a lesion. docs/fmri.md has the
 * method and its figures. */
#ifndef APP_FMRI_MASKS_H
#define APP_FMRI_MASKS_H

#include "app/fmri/study.h"

/* Takes the label from each voxel that only some scans' masks or fields of view have, and counts it
 * as left out. The signals stay, since their outlines can show a movement. */
bool leave_out_masked(study *s, topotip_error *error);

#endif
