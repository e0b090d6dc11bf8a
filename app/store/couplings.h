/* The folder that `compare` writes: both couplings as NumPy arrays, and its JSON. */
#ifndef APP_STORE_COUPLINGS_H
#define APP_STORE_COUPLINGS_H

#include "app/store/folder.h"
#include "topotip/transport.h"

typedef struct comparison {
    const topotip_network *reference, *target;
    const topotip_transport *transport; /* with its couplings */
    const json_t *json;
} comparison;

/* Claims the folder, and checks that it may be written. Release it on failure too. */
bool claim_couplings_folder(const char *path, bool force, const path_list inputs[2],
                            output_folder *folder, topotip_error *error);
bool write_couplings(output_folder *folder, const comparison *c, topotip_error *error);

#endif
