#include "app/base/stages.h"

#include <stdio.h>
#include <string.h>

#include "app/base/numbers.h"
#include "app/base/units.h"

static const char DIGITS[] = "0123456789";

typedef struct affix {
    char text[32];
} affix;

typedef struct stage {
    affix before, after; /* as they are written, but for a dash before the number */
    bool has_dash;
    double number;
} stage;

static bool copy_part(affix *part, const char *text, size_t length) {
    snprintf(part->text, sizeof part->text, "%.*s", (int)length, text);
    return length < sizeof part->text;
}

/* False unless the label has exactly one number. */
static bool split_stage(const char *label, stage *s) {
    const size_t start = strcspn(label, DIGITS);
    size_t end = start + strspn(label + start, DIGITS);
    if (label[end] == '.' && strspn(label + end + 1, DIGITS) > 0)
        end += 1 + strspn(label + end + 1, DIGITS);
    s->has_dash = start > 0 && label[start - 1] == '-';
    affix number;
    return !strpbrk(label + end, DIGITS) && copy_part(&number, label + start, end - start) &&
           parse_number(number.text, '.', &s->number) &&
           copy_part(&s->before, label, s->has_dash ? start - 1 : start) &&
           copy_part(&s->after, label + end, strlen(label + end));
}

/* Without its spaces and underscores. */
static affix word_of(const char *text) {
    affix word = {""};
    for (size_t length = 0; *text; text++)
        if (!strchr(" _", *text))
            word.text[length++] = *text;
    return word;
}

static bool are_same_word(const char *a, const char *b) {
    return strcasecmp(word_of(a).text, word_of(b).text) == 0;
}

/* Where all that is around the number is a unit of time. Otherwise NULL. */
static const char *unit_around(const char *before, const char *after) {
    const affix first = word_of(before), second = word_of(after);
    if (*first.text && *second.text)
        return NULL;
    const char *unit = time_unit_in(*first.text ? first.text : second.text);
    return unit && seconds_in(unit) > 0 ? unit : NULL;
}

static const char *unit_of(const stage_form *form) {
    return form->unit ? form->unit : unit_around(form->before, form->after);
}

static bool means_ago(const char *after) {
    static const char *const words[] = {"BC", "BCE", "BP", "ka", "kya", "Ma", "Mya", "Ga"};
    const affix word = word_of(after);
    const size_t length = strlen(word.text);
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (strcmp(word.text, words[i]) == 0)
            return true;
    return strstr(word.text, "ago") || (length > 2 && strcmp(word.text + length - 2, "BP") == 0);
}

bool add_stage(stage_form *form, const char *label) {
    stage s;
    if (!split_stage(label, &s))
        return false;
    if (!form->is_used) {
        form->is_used = true;
        form->counts_back = means_ago(s.after.text);
        memcpy(form->before, s.before.text, sizeof form->before);
        memcpy(form->after, s.after.text, sizeof form->after);
    }
    if (!s.has_dash || !*s.before.text)
        form->dash_is_minus = true;
    if (are_same_word(form->before, s.before.text) && are_same_word(form->after, s.after.text))
        return true;
    const char *earlier = unit_of(form);
    const char *unit = unit_around(s.before.text, s.after.text);
    if (!earlier || !unit)
        return false;
    form->unit = seconds_in(unit) < seconds_in(earlier) ? unit : earlier;
    return true;
}

bool align_stages(const stage_form *first, stage_form *later) {
    if (first->dash_is_minus != later->dash_is_minus)
        return false;
    if (!first->unit && !later->unit && are_same_word(first->before, later->before) &&
        are_same_word(first->after, later->after))
        return true;
    if (!unit_of(first) || !unit_of(later))
        return false;
    later->unit = unit_of(first);
    return true;
}

bool parse_stage(const stage_form *form, const char *label, double *time) {
    stage s;
    if (!form->is_used || !split_stage(label, &s))
        return false;
    const bool is_negative = (s.has_dash && form->dash_is_minus) != form->counts_back;
    *time = is_negative ? -s.number : s.number;
    if (!form->unit)
        return are_same_word(form->before, s.before.text) &&
               are_same_word(form->after, s.after.text);
    const char *unit = unit_around(s.before.text, s.after.text);
    if (unit)
        *time = *time * seconds_in(unit) / seconds_in(form->unit);
    return unit != NULL;
}
