/* What differs between the command line and Python: how they tell the user, and take an answer. */
#ifndef APP_COMMANDS_FRONT_END_H
#define APP_COMMANDS_FRONT_END_H

#include "app/fmri/study.h"
#include "app/run/clouds.h"
#include "app/run/results.h"

typedef struct front_end {
    void *context;

    /* Messages, which app/base/messages.h spells. A notice is for a quiet run too. */
    void (*notice)(void *context, const char *message);
    void (*say)(void *context, const char *message); /* may be NULL */

    /* The answers of the commands that have no results folder. */
    bool (*take_homology)(void *context, const measured_cloud *cloud, topotip_error *error);
    bool (*take_comparison)(void *context, const comparison *pair, topotip_error *error);
    bool (*take_simulation)(void *context, const topotip_simulation *simulation,
                            topotip_error *error);

    /* Of `watch`: a frame's row as a line of JSON, and whether the user has asked it to finish. */
    bool (*take_row)(void *context, const char *line, topotip_error *error);
    bool (*should_finish)(void);

    /* Any of these may be NULL. */
    topotip_progress progress;
    void (*expect)(void *context, const char *message); /* of the time that a run will take */
    void (*saw_study)(void *context, const study *s);
    void (*saw_input)(void *context, const input_series *input);
    void (*saw_results)(void *context, const run_results *run); /* NULL if none were computed */
    void (*will_write)(void); /* files that a stop would leave unfinished */
} front_end;

void notify(const front_end *front, const char *format, ...) __attribute__((format(printf, 2, 3)));
void say(const front_end *front, const char *format, ...) __attribute__((format(printf, 2, 3)));
void announce_writing(const front_end *front);

#endif
