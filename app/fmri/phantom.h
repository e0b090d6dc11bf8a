/* The folder that `simulate stroke` writes. */
#ifndef APP_FMRI_PHANTOM_H
#define APP_FMRI_PHANTOM_H

#include "app/options/options.h"

/* Two scans, of which the second has a lesion that has lost `lesion` of its signal; an atlas; and a
 * record of where the lesion is. */
bool write_phantom(const command_options *options, topotip_error *error);

#endif
