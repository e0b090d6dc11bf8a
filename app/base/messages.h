/* A message is written once, and spelt for whoever reads it. Options in it are marked by control
 * characters, so that a user's own text is never taken for one.
 *
 *     written                   in the shell     in Python
 *     OPT("eps_points")         --eps-points     eps_points
 *     OPT("time=")              --time           time=
 *     OPT("force=True")         --force          force=True
 *     OPT("box='none'")         --box none       box='none'
 *     EITHER("command", "call") command          call
 */
#ifndef APP_BASE_MESSAGES_H
#define APP_BASE_MESSAGES_H

#include <stdio.h>

#define OPT(keyword) "\001" keyword "\003"
#define EITHER(shell, python) "\001" shell "\002" python "\003"

typedef enum message_syntax { SHELL_SYNTAX, PYTHON_SYNTAX } message_syntax;

/* As plain text, whatever the names in it hold. */
void write_message(FILE *file, const char *message, message_syntax syntax);

#endif
