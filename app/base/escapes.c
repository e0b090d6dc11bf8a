#include "app/base/escapes.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define ESCAPE_FORMAT "\\x%02x"
enum { ESCAPE_LENGTH = 4 };

static bool is_continuation(char byte) {
    return ((unsigned char)byte & 0xc0) == 0x80;
}

/* Of the UTF-8 sequence that a byte begins; 0 if it begins none. */
static size_t sequence_length(char first) {
    const unsigned char byte = (unsigned char)first;
    if (byte < 0x80)
        return 1;
    if (byte < 0xc2 || byte > 0xf4)
        return 0;
    if (byte < 0xe0)
        return 2;
    return byte < 0xf0 ? 3 : 4;
}

/* Whether a sequence of two bytes or more is well formed, and is no control or noncharacter. */
static bool is_plain_sequence(const char *text, size_t length) {
    static const uint32_t least[] = {[2] = 0xa0, [3] = 0x800, [4] = 0x10000};
    uint32_t code = (unsigned char)text[0] & (0x7fu >> length);
    for (size_t i = 1; i < length; i++) {
        if (!is_continuation(text[i]))
            return false;
        code = code << 6 | ((unsigned char)text[i] & 0x3fu);
    }
    const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    const bool is_noncharacter = (code >= 0xfdd0 && code <= 0xfdef) || (code & 0xfffe) == 0xfffe;
    return code >= least[length] && code <= 0x10ffff && !is_surrogate && !is_noncharacter;
}

static bool is_plain_ascii(const char *text, size_t left, escaping how) {
    if (*text == '\n')
        return how != TO_LINE;
    if (*text == '\t')
        return how == TO_STORE || how == TO_COPY;
    if (*text == '\\' && how == TO_STORE)
        return left < ESCAPE_LENGTH || text[1] != 'x' || strspn(text + 2, "0123456789abcdef") < 2;
    return *text >= ' ' && *text != 0x7f;
}

/* How many of the first bytes need no escape. */
static size_t plain_length(const char *text, size_t length, escaping how) {
    size_t plain = 0;
    while (plain < length) {
        const size_t left = length - plain, size = sequence_length(text[plain]);
        if (size == 0 || size > left)
            break;
        if (size == 1 ? !is_plain_ascii(text + plain, left, how)
                      : !is_plain_sequence(text + plain, size))
            break;
        plain += size;
    }
    return plain;
}

void put_escaped(FILE *file, const char *text, size_t length, escaping how) {
    for (const char *end = text + length; text < end;) {
        const size_t plain = plain_length(text, (size_t)(end - text), how);
        fwrite(text, 1, plain, file);
        text += plain;
        if (text < end)
            fprintf(file, ESCAPE_FORMAT, (unsigned char)*text++);
    }
}

char *escape_text(const char *text, escaping how) {
    const char *end = text + strlen(text);
    char *escaped = calloc((size_t)(end - text) + 1, ESCAPE_LENGTH);
    for (char *next = escaped; escaped && text < end;) {
        const size_t plain = plain_length(text, (size_t)(end - text), how);
        memcpy(next, text, plain);
        next += plain;
        text += plain;
        if (text < end)
            next += snprintf(next, ESCAPE_LENGTH + 1, ESCAPE_FORMAT, (unsigned char)*text++);
    }
    return escaped;
}

int cut_length(const char *text, size_t most) {
    const size_t length = strnlen(text, most);
    if (length < most || length == 0)
        return (int)length;
    size_t last = length - 1; /* where the last character begins */
    while (last > 0 && is_continuation(text[last]))
        last--;
    return (int)(last + sequence_length(text[last]) > length ? last : length);
}

void end_at_character(char *text, size_t size) {
    text[cut_length(text, size - 1)] = '\0';
}

size_t whole_words(const char *text, size_t most) {
    for (size_t length = most; length > 0; length--)
        if (text[length - 1] == ' ')
            return length - 1;
    return strcspn(text, " ");
}
