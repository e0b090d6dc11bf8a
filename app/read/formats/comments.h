/* The pairs in a frame's comment or title, such as time=0.5, "a key" = [1, 2] and Step: 10. */
#ifndef APP_READ_FORMATS_COMMENTS_H
#define APP_READ_FORMATS_COMMENTS_H

#include "app/read/formats/atoms.h"

typedef struct comment_value {
    const char *text; /* after any opening quote or bracket; NULL if the key is absent */
    const char *end;  /* the closing one; NULL for a bare value, which may run over several words */
    bool is_exact;    /* whether the key has the letter case that was asked for */
} comment_value;

/* `signs` are those that may follow the key. One in the same letter case is preferred. */
comment_value find_value(const char *comment, const char *key, const char *signs);

/* Makes it the frame's time, if it is a number with at most a unit after it. */
bool take_time(comment_value value, const char *name, atom_frame *frame);

/* The same from a title of GRO or PDB: the key that the options name, or else t=, time= or step=.
 */
bool take_title_time(const char *title, const command_options *options, atom_frame *frame);

#endif
