/* Names in a message. */
#ifndef APP_BASE_NAMES_H
#define APP_BASE_NAMES_H

#include <stddef.h>

typedef struct name_list {
    char text[400];
} name_list;

/* Between commas, and cut short with "..." if they do not fit. */
name_list list_names(char *const *names, size_t count);

#endif
