/* Whether a cloud is as include/topotip/cloud.h asks. */
#ifndef TT_CHECK_H
#define TT_CHECK_H

#include "topotip/cloud.h"

topotip_status tt_check_cloud(topotip_cloud cloud, topotip_error *error);

/* The same for a cloud of any size, such as one that is yet to be sampled. */
topotip_status tt_check_values(topotip_cloud cloud, topotip_error *error);

/* The same again, for `work` that needs coordinates without a box. */
topotip_status tt_check_open_space(topotip_cloud cloud, const char *work, topotip_error *error);

#endif
