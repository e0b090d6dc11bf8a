/* Lists of names. */
#ifndef APP_BASE_NAMES_H
#define APP_BASE_NAMES_H

#include <stdbool.h>
#include <stddef.h>

typedef struct name_list {
    char text[400];
} name_list;

/* Between commas, and cut short with "..." if they do not fit. */
name_list list_names(char *const *names, size_t count);

/* Whether the first `length` characters are one of the words, in any letter case. The words end in
 * NULL. */
bool is_one_of(const char *word, size_t length, const char *const *words);

#endif
