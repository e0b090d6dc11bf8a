/* The text that a live_text holds, by places in it. */
#ifndef APP_LIVE_HELD_TEXT_H
#define APP_LIVE_HELD_TEXT_H

#include "app/live/live_text.h"

/* Reads the header and what waits, up to `end`. Free the piece on failure too. */
bool read_held(const live_text *text, size_t end, piece *p, topotip_error *error);

/* Counts the text up to `end` as taken, and copies it. */
bool keep_held(live_text *text, size_t end, topotip_error *error);

/* Takes a frame of the piece that ends at that place. */
bool take_held_frame(live_text *text, const piece *p, size_t number, size_t end,
                     topotip_error *error);

/* Lets go of what waits before `end`, which held so many frames or samples. */
void drop_held(live_text *text, size_t end, size_t numbers);

/* Removes a stretch as if it had never come. */
void cut_held(live_text *text, size_t start, size_t end);

/* The same for a new stream up to `end`, whose frames an earlier one gave. The last has that time.
 */
void cut_repeated(live_text *text, size_t end, double time);
/* At the first new frame, or the end: refuses a stream whose repeats were not the earlier one's. */
bool end_repeats(live_text *text, topotip_error *error);

/* The last line of a stretch, without its end. */
text_span last_line_of(const char *start, const char *end);

#endif
