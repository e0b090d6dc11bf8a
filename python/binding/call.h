/* One call from the Python package, through ctypes. It is a second front end to the commands. */
#ifndef PYTHON_BINDING_CALL_H
#define PYTHON_BINDING_CALL_H

#include <stdatomic.h>

#include "app/commands/commands.h"
#include "app/store/save.h"

enum { MOST_ANSWERS = 5 };

/* python/topotip/_structs.py has the same layout. Start from all zeros. */
typedef struct python_call {
    const input_source *operands;
    size_t operand_count;
    const char *const *options; /* each name and then its value, ending in NULL */

    /* What only some functions take. */
    const atlas_in_memory *atlas;
    topotip_bytes solved;
    const named_bytes *files;
    size_t file_count;
    size_t part, parts;
    struct python_monitor *monitor;
    topotip_bytes table; /* CSV, for that */
    bool output_is_temporary, keeps_couplings, tells_duration;

    /* Shared with the waiting thread, through topotip_cancel and topotip_python_progress. */
    int cancel;
    atomic_size_t done, total;
    _Atomic(char *) duration; /* a sentence, for topotip_python_duration */

    /* What comes back: arrays whose meaning the function gives, and messages that each end in a 0.
     * Those are the notices, and last the failure's if there is one. */
    buffer answers[MOST_ANSWERS];
    char *messages;
    size_t messages_size;
    FILE *message_stream; /* while the call runs */
} python_call;

/* Runs the body with the options of a command, such as RUN. */
topotip_status run_for_python(int command_flag, command_body *body, python_call *call);

/* The python_call that a body was given. */
static inline python_call *python_call_of(const command_call *call) {
    return call->front.context;
}

TOPOTIP_API void topotip_python_progress(const python_call *call, size_t *done, size_t *total);
/* Copies what the call expects of its time. False until it has said, and after it was taken. */
TOPOTIP_API bool topotip_python_duration(python_call *call, char *text, size_t size);
/* How many bytes a call may use. */
TOPOTIP_API size_t topotip_python_memory_limit(void);
TOPOTIP_API void topotip_python_free(python_call *call);

#endif
