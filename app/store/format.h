/* What the writer and the reader of a results folder agree on. */
#ifndef APP_STORE_FORMAT_H
#define APP_STORE_FORMAT_H

/* Raised whenever a reader of the earlier format would misread the new one, or the verdict of an
 * earlier folder must not stand. */
enum { RESULTS_FORMAT = 2 };

#define RECORD_NAME "run.json"
#define SOLVED_NAME "solved.bin"
#define PAGE_NAME "report.html"

/* What `watch` has taken from a pipe, which cannot be read again. */
#define STREAM_NAME ".topotip-watched"
/* The same of a file, only while it is watched. */
#define FILE_COPY_NAME ".topotip-read"

/* It says so while a run has begun and not finished. */
#define INCOMPLETE_NAME "incomplete.json"

#endif
