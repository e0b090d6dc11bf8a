#include "app/base/csv.h"

#include <stdint.h>
#include <string.h>

#include "app/base/escapes.h"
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

void put_count_if_any(FILE *file, size_t count) {
    if (count == SIZE_MAX)
        fputc(',', file);
    else
        put_count(file, count);
}

void put_text(FILE *file, const char *prefix, const char *text, const char *suffix) {
    /* A spreadsheet runs a cell that begins so, unless an apostrophe comes first. */
    const char *after_guards =
        text + strspn(text, "'"); /* such text gets one more, to stay apart */
    const bool starts_formula =
        *after_guards && strchr("=+-@\t", *after_guards) && !looks_like_number(text);
    if (starts_formula && !*prefix)
        prefix = "'";
    /* Readers trim the spaces around a cell that has no quotes. */
    const bool has_edge_space = *text == ' ' || (*text && text[strlen(text) - 1] == ' ');
    const char *quote = has_edge_space || strpbrk(text, ",;\t\"\n#") ? "\"" : "";
    fprintf(file, "%s%s", quote, prefix);
    for (const char *inner = strchr(text, '"'); inner; inner = strchr(text, '"')) {
        put_escaped(file, text, (size_t)(inner - text), TO_STORE);
        fputs("\"\"", file);
        text = inner + 1;
    }
    put_escaped(file, text, strlen(text), TO_STORE);
    fprintf(file, "%s%s", suffix, quote);
}

void put_group(FILE *file, const char *name) {
    if (!name)
        return;
    put_text(file, "", name, "");
    fputc(',', file);
}
