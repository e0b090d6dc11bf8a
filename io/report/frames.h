/* Reading the tables with many rows per frame, into a stored_folder whose curves are known. */
#ifndef IO_REPORT_FRAMES_H
#define IO_REPORT_FRAMES_H

#include "io/report/stored.h"

bool store_frames(const char *path, stored_folder *folder, topotip_error *error);
bool store_pairs(const char *path, stored_folder *folder, topotip_error *error);

bool tables_disagree(const char *path, topotip_error *error);

#endif
