/* The limits on input that are not the library's. docs/limits.md states them. */
#ifndef APP_BASE_LIMITS_H
#define APP_BASE_LIMITS_H

enum {
    LONGEST_LINE = 1 << 24, /* bytes */
    MOST_COLUMNS = 1 << 17,
    /* Past UNPACKED_FREELY bytes, a file may unpack to MOST_UNPACKING times its size. Measurements
     * shrink by 3 to 30. */
    UNPACKED_FREELY = 1 << 24,
    MOST_UNPACKING = 200,
};

#endif
