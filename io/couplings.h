/* The folder that `compare` writes: both couplings as NumPy arrays, and its JSON. */
#ifndef IO_COUPLINGS_H
#define IO_COUPLINGS_H

#include <jansson.h>

#include "io/output.h"
#include "topotip/transport.h"

typedef struct comparison {
    const topotip_network *reference, *target;
    const topotip_transport *transport; /* with its couplings */
    const json_t *json;
} comparison;

/* For check_folder, and for write_folder with a comparison as content. */
output_folder couplings_folder(const char *path, bool force);

#endif
