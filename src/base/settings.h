/* The settings' rows of tables/options.def. */
#ifndef TT_SETTINGS_H
#define TT_SETTINGS_H

#include "topotip/settings.h"

/* No table has more rows than its struct has bytes. */
enum { TT_MAX_SETTINGS = sizeof(topotip_settings) };

/* Writes the value of each setting that can change a solve, and returns how many there are. */
size_t tt_list_key_settings(const topotip_settings *settings, double values[TT_MAX_SETTINGS]);

#endif
