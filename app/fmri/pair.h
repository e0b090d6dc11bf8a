/* The two files of an image that has its header apart: NAME.hdr and NAME.img. */
#ifndef APP_FMRI_PAIR_H
#define APP_FMRI_PAIR_H

#include "app/base/paths.h"

/* Whether the path has that ending, such as ".hdr", in any letter case and perhaps before ".gz". */
bool is_part(const char *path, const char *ending);

/* The file beside one of a pair that has that ending. It is the one spelt most like the path, but
 * may differ in the case of its ending and in being gzipped. It need not exist. */
path_text other_part(const char *path, const char *ending);

#endif
