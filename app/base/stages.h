/* Times that are labels with a number in them, such as "E8.5", "day_3" or "48h". */
#ifndef APP_BASE_STAGES_H
#define APP_BASE_STAGES_H

#include <stdbool.h>

/* What a column's labels have around their numbers. All zeros is for a column that has none. */
typedef struct stage_form {
    bool is_used;
    char before[32], after[32];
    bool dash_is_minus; /* since not all labels have one before the number */
    /* Where they differ in their units, as "8h" and "1d" do, the shortest. Otherwise NULL. */
    const char *unit;
} stage_form;

/* Makes the form fit one more label. False if none fits them all. */
bool add_stage(stage_form *form, const char *label);

/* Whether labels of both forms are on one scale. */
bool are_alike(const stage_form *a, const stage_form *b);

bool parse_stage(const stage_form *form, const char *label, double *time);

#endif
