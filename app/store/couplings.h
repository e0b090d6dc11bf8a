/* The folder that `compare` writes: both couplings as NumPy arrays, and its JSON. */
#ifndef APP_STORE_COUPLINGS_H
#define APP_STORE_COUPLINGS_H

#include "app/run/clouds.h"
#include "app/store/folder.h"

/* Claims the options' folder, and checks that it may be written. Release it on failure too. */
bool claim_couplings_folder(const input_series inputs[2], output_folder *folder,
                            topotip_error *error);
/* The comparison must have kept its couplings. */
bool write_couplings(output_folder *folder, const comparison *pair, topotip_error *error);

#endif
