#include "app/read/formats/comments.h"

#include <ctype.h>
#include <string.h>

#include "app/base/units.h"

#define SEPARATORS " \t,;"

/* The quote that closes the one at `text`, or NULL. */
static const char *closing_quote(const char *text) {
    for (const char *place = text + 1; *place; place++) {
        if (*place == *text)
            return place;
        if (*place == '\\' && place[1])
            place++;
    }
    return NULL;
}

/* The bracket that closes the one at `text`, or the end of the line. */
static const char *closing_bracket(const char *text) {
    bool quoted = false;
    for (size_t depth = 0; *text; text++) {
        if (*text == '\\' && text[1])
            text++;
        else if (*text == '"')
            quoted = !quoted;
        else if (!quoted && strchr("[{", *text))
            depth++;
        else if (!quoted && strchr("]}", *text) && --depth == 0)
            break;
    }
    return text;
}

/* A quote counts only where a word begins, so that an apostrophe in plain text hides nothing. */
static comment_value word_at(const char *text) {
    const char *end = NULL;
    if (*text == '"' || *text == '\'')
        end = closing_quote(text);
    else if (*text == '[' || *text == '{')
        end = closing_bracket(text);
    return (comment_value){.text = end ? text + 1 : text, .end = end};
}

/* A bare word ends at the first of the `stops` that no backslash escapes. */
static const char *skip_word(comment_value word, const char *stops) {
    if (word.end)
        return *word.end ? word.end + 1 : word.end;
    const char *place = word.text;
    while (!strchr(stops, *place))
        place += *place == '\\' && place[1] ? 2 : 1;
    return place;
}

comment_value find_value(const char *comment, const char *key, const char *signs) {
    comment_value found = {0};
    const size_t length = strlen(key);
    for (const char *place = comment; *place && !found.is_exact;) {
        const comment_value name = word_at(place + strspn(place, SEPARATORS));
        place = skip_word(name, SEPARATORS "=:");
        const bool is_key = (size_t)((name.end ? name.end : place) - name.text) == length &&
                            strncasecmp(name.text, key, length) == 0;
        place += strspn(place, " \t");
        const char sign = *place;
        if (sign != '=' && sign != ':')
            continue;
        place++;
        comment_value value = word_at(place + strspn(place, " \t"));
        value.is_exact = is_key && strncmp(name.text, key, length) == 0;
        if (is_key && strchr(signs, sign) && (!found.text || value.is_exact))
            found = value;
        /* A bare word that stands apart may be the next key, as in "Frame: time=3". */
        if (value.end || (sign == '=' && value.text == place))
            place = skip_word(value, SEPARATORS);
    }
    return found;
}

bool take_time(comment_value value, const char *name, atom_frame *frame) {
    const char *rest = value.text;
    double time;
    if (!rest || !pass_number(&rest, &time))
        return false;
    const bool stands_alone = strchr(SEPARATORS "\"')]}", *rest);
    rest += strspn(rest, " \t");
    char word[16];
    snprintf(word, sizeof word, "%.*s", (int)strcspn(rest, SEPARATORS "\"'"), rest);
    const char *next = rest + strlen(word);
    const bool is_next_key = next[strspn(next, " \t")] == '=';
    const bool is_unit = isalpha((unsigned char)*word) && !strpbrk(word, "0123456789");
    if (!stands_alone && !is_unit) /* such as a date */
        return false;
    frame->time_name = name;
    frame->time_unit = is_next_key ? NULL : time_unit_in(word);
    frame->time = time;
    return true;
}

/* In these the letter case counts, since T=300 is a temperature. */
static bool take_exact_time(const char *title, const char *key, atom_frame *frame) {
    const comment_value value = find_value(title, key, "=");
    return value.is_exact && take_time(value, key, frame);
}

bool take_title_time(const char *title, const command_options *options, atom_frame *frame) {
    const char *named = options->columns.time;
    if (named && strcmp(named, "t") != 0 && strcasecmp(named, "time") != 0)
        return take_time(find_value(title, named, "=:"), named, frame);
    if (take_exact_time(title, "t", frame)) {
        frame->time_unit = frame->time_unit ? frame->time_unit : "ps";
        return true;
    }
    return take_exact_time(title, "time", frame) ||
           (!named && take_exact_time(title, "step", frame));
}
