/* What the command needs of the operating system. */
#ifndef CLI_PROCESS_H
#define CLI_PROCESS_H

#include <stddef.h>

/* From now on Ctrl-C ends the process at once. Nothing is on disk yet, so nothing is left. */
void exit_on_interrupt(void);

/* From now on Ctrl-C and requests to terminate are ignored, so that writing finishes. */
void finish_uninterrupted(void);

/* The least of the machine's memory, the container's limit and the process's; 0 if unknown. */
size_t memory_at_hand(void);

double seconds_now(void);

#endif
