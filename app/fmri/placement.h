/* Where a header puts its voxels. */
#ifndef APP_FMRI_PLACEMENT_H
#define APP_FMRI_PLACEMENT_H

#include "app/fmri/header.h"
#include "app/fmri/volume.h"

/* As nibabel does, but in millimetres. `v` has its size. */
bool place_volume(const image_header *header, volume *v, topotip_error *error);

/* An image that states no unit is in millimetres, unless it is nearer in size to one that does when
 * it takes that one's unit. Masks are often saved with their scan's affine and without its unit. */
void share_units(volume *images, size_t count);

#endif
