#include "app/run/whereabouts.h"

#include <stdarg.h>
#include <string.h>

#include "app/base/numbers.h"
#include "app/frames/times.h"

/* Up to so many coordinates are named, if together they have this share of the change, and
 * leave the others under half of what equal shares would. */
enum { MOST_DRIVERS = 3 };
static const double MOST_OF_THE_CHANGE = 0.6;

enum { MOST_RETURNS = 3 };

__attribute__((format(printf, 2, 3))) static void add(sentence *words, const char *format, ...) {
    const size_t length = strlen(words->text);
    va_list values;
    va_start(values, format);
    vsnprintf(words->text + length, sizeof words->text - length, format, values);
    va_end(values);
}

/* What goes before item `number` of a list of `count`. */
static const char *separator(size_t number, size_t count) {
    if (number == 0)
        return "";
    return number + 1 < count ? ", " : " and ";
}

static time_phrase time_of(const group_results *result, size_t row) {
    return describe_instant(result->group.input, result->series, result->series->rows[row].time);
}

/* An array's coordinates have only numbers for names. */
static bool is_unnamed(const input_series *input, size_t axis) {
    return is_whole_number(name_axis(input, axis).text);
}

static void add_place(sentence *words, const input_series *input, const double *place) {
    const bool named = !is_unnamed(input, 0);
    add(words, ", most plainly at %s", named ? "" : "(");
    for (size_t k = 0; k < input->axes.width; k++) {
        add(words, "%s", k > 0 ? ", " : "");
        if (named)
            add(words, "%s = ", name_axis(input, k).text);
        add(words, "%.4g", place[k]);
    }
    add(words, "%s", named ? "" : ")");
}

static void add_points(sentence *words, const group_results *result, const located_event *located) {
    const input_series *input = result->group.input;
    const topotip_location *location = located->location;
    const topotip_changed_frame *frame =
        located->peak_row == location->after.row ? &location->after : &location->before;
    add(words, "It lies in %zu of the %zu points at %s", frame->significant_count,
        result->series->rows[frame->row].points, time_of(result, frame->row).text);
    if (input->axes.width <= PLACE_COORDINATES && !input->options->distances)
        add_place(words, input, located->peak);
    add(words, ".");
}

/* The coordinate with the largest share, of those that are not among the first `count` leaders. */
static size_t next_driver(const topotip_location *location, const size_t *leaders, size_t count) {
    size_t best = SIZE_MAX;
    for (size_t k = 0; k < location->share_count; k++) {
        bool is_taken = false;
        for (size_t i = 0; i < count; i++)
            is_taken = is_taken || leaders[i] == k;
        if (!is_taken && (best == SIZE_MAX || location->shares[k] > location->shares[best]))
            best = k;
    }
    return best;
}

static void add_drivers(sentence *words, const input_series *input,
                        const topotip_location *location) {
    size_t leaders[MOST_DRIVERS], count = 0;
    double share = 0;
    while (share < MOST_OF_THE_CHANGE && count < MOST_DRIVERS && count < location->share_count) {
        leaders[count] = next_driver(location, leaders, count);
        share += location->shares[leaders[count]];
        count++;
    }
    const double even = (double)count / (double)(location->share_count + (count == 0));
    if (share < MOST_OF_THE_CHANGE || share <= (1 + even) / 2)
        return;
    add(words, " The change is mostly along ");
    for (size_t i = 0; i < count; i++)
        add(words, "%s%s%s (%.0f%%)", separator(i, count),
            is_unnamed(input, leaders[i]) ? "coordinate " : "", name_axis(input, leaders[i]).text,
            100 * location->shares[leaders[i]]);
    add(words, ".");
}

static void add_feature(sentence *words, const group_results *result, const topotip_event *event,
                        const topotip_location *location) {
    const bool came = event->features_after > event->features_before;
    const time_phrase time = time_of(result, came ? location->after.row : location->before.row);
    if (location->track != TOPOTIP_NONE)
        add(words, " The %s is track %zu.", event->evidence == TOPOTIP_LOOPS ? "loop" : "cavity",
            location->track);
    if (location->cluster != TOPOTIP_NONE)
        add(words, " The group that %s is cluster %zu at %s.", came ? "came" : "went",
            location->cluster, time.text);
}

sentence describe_location(const group_results *result, size_t event) {
    const located_event *located = &result->locations[event];
    sentence words = {""};
    if (located->location->extent == TOPOTIP_LOCAL)
        add_points(&words, result, located);
    else if (located->location->extent == TOPOTIP_WHOLE)
        add(&words, "The whole cloud changed, so no point is singled out.");
    else
        add(&words, "The frames do not show which points changed.");
    if (!located->location->frames_turned)
        add_drivers(&words, result->group.input, located->location);
    add_feature(&words, result, &result->findings->events[event], located->location);
    return words;
}

static void add_state(sentence *words, size_t state) {
    static const char *const ordinals[] = {"first", "second", "third", "fourth", "fifth"};
    if (state < sizeof ordinals / sizeof *ordinals)
        add(words, "the %s", ordinals[state]);
    else
        add(words, "state %zu", state);
}

/* Writes the first MOST_RETURNS rows at which an earlier state begins again, and returns how many
 * there are in all. */
static size_t find_returns(const group_results *result, size_t *rows) {
    const size_t *states = result->findings->states;
    size_t seen = 0, count = 0;
    for (size_t row = 0; row < result->series->row_count; row++) {
        if (states[row] == TOPOTIP_NONE || (row > 0 && states[row] == states[row - 1]))
            continue;
        if (states[row] == seen) {
            seen++;
            continue;
        }
        if (count < MOST_RETURNS)
            rows[count] = row;
        count++;
    }
    return count;
}

sentence describe_states(const group_results *result) {
    const size_t states = result->findings->state_count;
    size_t rows[MOST_RETURNS];
    const size_t returns = find_returns(result, rows);
    const size_t named = returns < MOST_RETURNS ? returns : MOST_RETURNS;
    sentence words = {""};
    add(&words, "%s state%s; it %s", in_words(states, true).text, plural(states),
        returns > 0 ? "returned to " : "did not return to an earlier one");
    for (size_t i = 0; i < named; i++) {
        add(&words, "%s", separator(i, returns));
        add_state(&words, result->findings->states[rows[i]]);
        add(&words, " at %s", time_of(result, rows[i]).text);
    }
    if (returns > named)
        add(&words, " and %zu more time%s", returns - named, plural(returns - named));
    add(&words, ".");
    return words;
}
