#include "support/check.h"

void check_between(double value, double low, double high, const char *text, const char *file,
                   int line) {
    if (value >= low && value <= high)
        return;
    print_error("%s is %.17g, outside [%.17g, %.17g]\n", text, value, low, high);
    _fail(file, line);
}
