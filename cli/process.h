/* What the command needs of the operating system. */
#ifndef CLI_PROCESS_H
#define CLI_PROCESS_H

#include <stdbool.h>

enum { DONE = 0, FAILED = 1, BAD_USAGE = 2, INTERRUPTED = 130 };

/* From now on Ctrl-C ends the process at once. What a run has solved is already on disk. */
void exit_on_interrupt(void);
/* Sets what follows "interrupted" in its message. The words are borrowed. */
void say_on_interrupt(const char *words);

/* After that: the first Ctrl-C, hang-up or request to terminate only sets was_asked_to_finish. */
void finish_on_interrupt(void);
bool was_asked_to_finish(void);

/* From now on Ctrl-C and requests to terminate are ignored, so that writing finishes. */
void finish_uninterrupted(void);

double seconds_now(void);

#endif
