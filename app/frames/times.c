#include "app/frames/times.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/base/dates.h"
#include "app/base/numbers.h"
#include "app/base/units.h"

/* A time is given to at least three digits, and to a twentieth of the way to the next frame. */
enum { FEWEST_DIGITS = 3, MOST_DIGITS = 17, PARTS_OF_A_GAP = 20 };

enum { LONGEST_NAME = 200 };

const char *unnamed_time(const input_series *input) {
    if (cuts_windows(input->options))
        return "sample";
    if (input->live)
        return input->live->is_of_a_folder ? "file" : "frame";
    return input->numbered > input->sources.count ? "frame" : "file";
}

/* Spelt as the input's labels are, if it has such. */
static time_text as_stage(const input_series *input, time_text number) {
    const stage_form *form = &input->stages;
    if (!form->is_used)
        return number;
    time_text label;
    if (form->unit)
        snprintf(label.text, sizeof label.text, "%.30s %s", number.text, form->unit);
    else
        snprintf(label.text, sizeof label.text, "%s%s%.30s%s", form->before,
                 form->dash_is_minus ? "" : "-",
                 number.text + (form->counts_back && *number.text == '-' ? 1 : 0), form->after);
    return label;
}

time_text describe_time(const input_series *input, double time) {
    time_text result;
    if (input->kind == TIME_DATE)
        snprintf(result.text, sizeof result.text, "%s", format_date(time).text);
    else
        snprintf(result.text, sizeof result.text, fabs(time) < 1e5 ? "%.6g" : "%.16g", time);
    return as_stage(input, result);
}

time_text exact_time(const input_series *input, double time) {
    if (input->kind == TIME_DATE)
        return describe_time(input, time);
    time_text result;
    snprintf(result.text, sizeof result.text, "%s", format_number(time).text);
    return as_stage(input, result);
}

static double gap_near(const topotip_series *series, double time) {
    double gap = INFINITY;
    for (size_t i = 0; i < series->row_count; i++)
        if (series->rows[i].time != time)
            gap = fmin(gap, fabs(series->rows[i].time - time));
    return gap;
}

static time_text clock_time(double seconds) {
    time_text result;
    const double milliseconds = round(1000 * seconds), minutes = floor(milliseconds / 60000);
    const double rest = (milliseconds - 60000 * minutes) / 1000;
    snprintf(result.text, sizeof result.text, "%02.0f:%02.0f:%s%g", floor(minutes / 60),
             fmod(minutes, 60), rest < 10 ? "0" : "", rest);
    return result;
}

static time_text short_time(const input_series *input, const topotip_series *series, double time) {
    if (input->kind == TIME_DATE)
        return describe_time(input, time);
    if (input->kind != TIME_NUMBER)
        return clock_time(time);
    /* All of the whole part, so that 12,000 is no 1.2e+04. */
    const int whole_digits = fabs(time) >= 1 && fabs(time) < 1e17 ? (int)log10(fabs(time)) + 1 : 0;
    const double tolerance = gap_near(series, time) / PARTS_OF_A_GAP;
    time_text result;
    const double shown = fabs(time) < 1e-9 * tolerance ? 0 : time; /* 0 but for rounding */
    const int fewest = whole_digits > FEWEST_DIGITS ? whole_digits : FEWEST_DIGITS;
    for (int digits = fewest;; digits++) {
        snprintf(result.text, sizeof result.text, "%.*g", digits, shown);
        if (fabs(strtod(result.text, NULL) - time) <= tolerance || digits >= MOST_DIGITS)
            break;
    }
    return as_stage(input, result);
}

/* Dates and clock times speak for themselves. Numbers get the column's name and their unit. */
static time_phrase name_times(const input_series *input, const char *times) {
    time_phrase result;
    if (input->kind != TIME_NUMBER) {
        snprintf(result.text, sizeof result.text, "%s", times);
        return result;
    }
    const char *name = input->time_name ? input->time_name : unnamed_time(input);
    if (is_whole_number(name) || !*name || strlen(name) > LONGEST_NAME)
        name = "time";
    size_t length;
    const char *unit = time_unit_of_name(name, &length);
    if (!unit && input->time_name)
        unit = input->time_unit;
    snprintf(result.text, sizeof result.text, "%.*s = %s%s%s", (int)length, name, times,
             unit ? " " : "", unit ? unit : "");
    return result;
}

time_phrase describe_instant(const input_series *input, const topotip_series *series, double time) {
    return name_times(input, short_time(input, series, time).text);
}

time_phrase describe_interval(const input_series *input, const topotip_series *series,
                              double earliest, double latest) {
    char both[2 * sizeof(time_text) + 8];
    snprintf(both, sizeof both, "%s and %s", short_time(input, series, earliest).text,
             short_time(input, series, latest).text);
    return name_times(input, both);
}
