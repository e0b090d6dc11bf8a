/* Times that are labels with a number in them, such as "E8.5", "day_3" or "48h". */
#ifndef APP_BASE_STAGES_H
#define APP_BASE_STAGES_H

#include <stdbool.h>

/* What a column's labels have around their numbers. All zeros is for a column that has none. */
typedef struct stage_form {
    bool is_used;
    char before[32], after[32];
    bool dash_is_minus; /* since not all labels have one before the number */
    bool counts_back;   /* as "500 BC" and "20 ka" do, whose times are negative */
    /* Where they differ in their units, as "8h" and "1d" do, the shortest. Otherwise NULL. */
    const char *unit;
} stage_form;

/* Makes the form fit one more label. False if none fits them all. */
bool add_stage(stage_form *form, const char *label);

/* Puts a later file's labels on the scale of the first's. False if they have none in common. */
bool align_stages(const stage_form *first, stage_form *later);

bool parse_stage(const stage_form *form, const char *label, double *time);

#endif
