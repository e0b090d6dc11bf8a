/* How long a watcher waits. */
#ifndef APP_LIVE_PATIENCE_H
#define APP_LIVE_PATIENCE_H

/* It looks again after so many milliseconds. An input rests once nothing has come for so many
 * looks, which make two seconds. */
enum { LOOK_INTERVAL = 50, LOOKS_TO_REST = 40 };

#endif
