#include "app/base/csv.h"

#include <string.h>

#include "app/base/numbers.h"

void put_numbers(FILE *file, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        fputc(',', file);
        fputs(format_number(values[i]).text, file);
    }
}

void put_count(FILE *file, size_t count) {
    fputc(',', file);
    fputs(format_count(count).text, file);
}

void put_text(FILE *file, const char *prefix, const char *text, const char *suffix) {
    /* A spreadsheet runs a cell that begins so, unless an apostrophe comes first. */
    const bool starts_formula = *text && strchr("=+-@\t\r", *text) && !looks_like_number(text);
    if (starts_formula && !*prefix)
        prefix = "'";
    const char *quote = strpbrk(text, ",;\t\"\r\n#") ? "\"" : "";
    fprintf(file, "%s%s", quote, prefix);
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', file);
        fputc(*text, file);
    }
    fprintf(file, "%s%s", suffix, quote);
}

void put_group(FILE *file, const char *name) {
    if (!name)
        return;
    put_text(file, "", name, "");
    fputc(',', file);
}
