/* Reading where each event lies, into a stored_folder whose frames are known. */
#ifndef APP_STORE_STORED_EVENTS_H
#define APP_STORE_STORED_EVENTS_H

#include "app/store/stored.h"

bool store_events(const char *path, stored_folder *folder, topotip_error *error);

#endif
