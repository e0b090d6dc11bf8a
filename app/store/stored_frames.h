/* Reading the tables with many rows per frame, into a stored_folder whose curves are known. */
#ifndef APP_STORE_STORED_FRAMES_H
#define APP_STORE_STORED_FRAMES_H

#include "app/store/stored.h"

bool store_frames(const char *path, stored_folder *folder, topotip_error *error);
bool store_pairs(const char *path, stored_folder *folder, topotip_error *error);

bool tables_disagree(const char *path, topotip_error *error);

#endif
