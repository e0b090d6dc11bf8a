/* Well-known formats that are not read. Each is named, with the way to read it. */
#ifndef APP_READ_FORMATS_FOREIGN_H
#define APP_READ_FORMATS_FOREIGN_H

#include "app/base/bytes.h"

/* By the file's first `count` bytes, after which there is a 0. */
bool check_is_not_foreign(const byte_source *source, const char *start, size_t count,
                          topotip_error *error);

#endif
