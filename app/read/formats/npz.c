/* Which arrays of an NPZ file are the points and the times. The series is its one array of three
 * axes, or else its arrays of two axes are a frame each. */
#include <stdlib.h>
#include <string.h>

#include "app/base/dates.h"
#include "app/base/numbers.h"
#include "app/read/formats/archive.h"
#include "app/read/formats/formats.h"
#include "app/read/formats/npy.h"
#include "topotip/series.h"

typedef struct choice {
    const archive *npz;
    const command_options *options;
    const member *times;  /* or NULL */
    const member *points; /* the first */
    size_t count;         /* of the arrays of points */
} choice;

static bool ask_which(const archive *npz, const char *problem, const char *option,
                      topotip_error *error) {
    char *keys[32];
    size_t count = 0;
    for (; count < npz->count && count < sizeof keys / sizeof *keys; count++)
        keys[count] = npz->members[count].key;
    return BAD_INPUT(error, "%s %s; its arrays are %s. Name one with %s", npz->path, problem,
                     list_names(keys, count).text, option);
}

static const member *find_list(const archive *npz, const char *key) {
    for (const member *m = npz->members; m < npz->members + npz->count; m++)
        if (list_length(m) > 0 && strcasecmp(m->key, key) == 0)
            return m;
    return NULL;
}

static bool choose_times(choice *c, topotip_error *error) {
    static const char *const names[] = {"time",  "times",     "t",         "date",
                                        "dates", "timestamp", "timestamps"};
    const char *wanted = c->options->columns.time;
    if (wanted && is_whole_number(wanted)) /* a column's number */
        return true;
    if (wanted) {
        c->times = find_list(c->npz, wanted);
        return c->times || strcasecmp(wanted, "frame") == 0 ||
               ask_which(c->npz, "has no list of times of that name", OPT("time="), error);
    }
    for (size_t k = 0; !c->times && k < sizeof names / sizeof *names; k++)
        c->times = find_list(c->npz, names[k]);
    for (size_t i = 0; !c->times && i < c->npz->count; i++)
        if (is_time_with_unit(c->npz->members[i].key))
            c->times = find_list(c->npz, c->npz->members[i].key);
    return true;
}

static const char *after_last_digit(const char *key) {
    const char *end = key + strlen(key);
    while (end > key && !strchr("0123456789", end[-1]))
        end--;
    return end;
}

/* Whether two keys differ only in their numbers, as "arr_9" and "arr_10" do. */
static bool are_numbered_alike(const char *a, const char *b) {
    return strcspn(a, "0123456789-") == strcspn(b, "0123456789-") &&
           strncmp(a, b, strcspn(a, "0123456789-")) == 0 &&
           strcmp(after_last_digit(a), after_last_digit(b)) == 0;
}

/* How likely it is to be the points. A pickled list may be of frames, and so rivals an array of two
 * axes. Where there is nothing better, what is chosen is refused with its cause. */
static size_t standing_of(const choice *c, const member *m) {
    if (c->times && m->index == c->times->index && c->npz->count > 1)
        return 0;
    if (m->is_pickled)
        return m->rank > 0 ? 4 : 1;
    return m->has_numbers ? 2 * m->rank : 1;
}

static bool outranks(const choice *c, const member *m, const member *other) {
    const size_t standing = standing_of(c, m), others = standing_of(c, other);
    return standing > others || (standing == others && other->is_pickled);
}

static bool is_chosen(const choice *c, const member *m) {
    if (c->count == 1)
        return m == c->points;
    return !m->is_pickled && standing_of(c, m) == standing_of(c, c->points);
}

/* The one that the user named, or else the first of the best. False if none has that name. */
static bool find_points(choice *c) {
    const char *wanted = c->options->array;
    c->points = c->npz->members;
    for (size_t i = 0; i < c->npz->count; i++) {
        const member *m = &c->npz->members[i];
        if (wanted ? strcmp(m->key, wanted) == 0 : outranks(c, m, c->points))
            c->points = m;
    }
    return !wanted || strcmp(c->points->key, wanted) == 0;
}

/* Counts the arrays that are further frames. Returns whether no other could be the points. */
static bool count_frames(choice *c) {
    size_t rivals = 0, pickles = 0;
    for (const member *m = c->npz->members; m < c->npz->members + c->npz->count; m++) {
        if (m == c->points || standing_of(c, m) != standing_of(c, c->points))
            continue;
        if (m->is_pickled)
            pickles++;
        else if (m->rank == 2 && are_numbered_alike(m->key, c->points->key))
            c->count++;
        else
            rivals++;
    }
    return rivals == 0 && (pickles == 0 || c->count > 1 || c->points->is_pickled);
}

static bool choose_points(choice *c, topotip_error *error) {
    c->count = 1;
    if (!find_points(c))
        return ask_which(c->npz, "has no array of that name", OPT("array="), error);
    if (!c->options->array && !count_frames(c))
        return ask_which(c->npz, "has several arrays that could be the points", OPT("array="),
                         error);
    if (c->points == c->times)
        c->times = NULL;
    return true;
}

/* Writes whether the times are per row, or clears them where they are none of this array's. */
static bool fit_times(choice *c, const input_series *series, bool *are_per_row,
                      topotip_error *error) {
    const size_t frames = c->points->rank == 3 ? c->points->shape[0] : c->count;
    const size_t length = list_length(c->times);
    const bool is_one_table = c->points->rank < 3 && c->count == 1;
    if (length == frames && !reads_signals(c->options))
        return true;
    /* Beside a single cloud a "t" may be anything, and so may a scalar beside a series. */
    *are_per_row = is_one_table && length == c->points->shape[0] &&
                   (reads_signals(c->options) || c->options->columns.time ||
                    (c->options->command == RUN && has_one_source(series)));
    if (*are_per_row)
        return true;
    const bool is_one_cloud = is_one_table && !reads_signals(c->options);
    if ((is_one_cloud || length == 1) && !c->options->columns.time) {
        c->times = NULL;
        return true;
    }
    return BAD_INPUT(error,
                     "%s has %zu times in \"%s\", but %zu %s; mend that, or number them with " OPT(
                         "time='frame'"),
                     c->npz->path, length, c->times->key,
                     is_one_table ? c->points->shape[0] : frames, is_one_table ? "rows" : "frames");
}

static bool read_times(const choice *c, input_series *series, array_times *times,
                       topotip_error *error) {
    const size_t length = list_length(c->times);
    if (length > TOPOTIP_MAX_ROWS && !times->are_per_row)
        return TOO_LARGE(error, "%s has %zu frames, past the limit of %d; split the series",
                         c->npz->path, length, TOPOTIP_MAX_ROWS);
    times->name = c->times->key;
    open_member m;
    const bool ok = open_array_in(c->npz, c->times, &m, error) &&
                    read_array_times(&m.array, length, times, error);
    if (!close_member(&m, ok, error))
        return false;
    if (times->are_dates) {
        series->kind = TIME_DATE;
        series->spelling = ISO_SPELLING;
    }
    return collect_time_unit(series, times->are_seconds ? "s" : NULL, error);
}

static bool collect_points(const choice *c, array_times times, input_series *series,
                           topotip_error *error) {
    bool ok = true;
    for (const member *entry = c->npz->members; ok && entry < c->npz->members + c->npz->count;
         entry++) {
        if (!is_chosen(c, entry))
            continue;
        open_member m;
        ok = open_array_in(c->npz, entry, &m, error) &&
             collect_array(&m.array, c->times ? &times : NULL, series, error);
        ok = close_member(&m, ok, error);
        if (c->times)
            times.items++; /* where there are several arrays, each is a frame */
    }
    return ok;
}

bool read_npz(byte_source *source, input_series *series, topotip_error *error) {
    archive npz;
    choice c = {.npz = &npz, .options = series->options};
    array_times times = {0};
    const bool ok = open_archive(source, &npz, error) && choose_times(&c, error) &&
                    choose_points(&c, error) &&
                    (!c.times || fit_times(&c, series, &times.are_per_row, error)) &&
                    (!c.times || read_times(&c, series, &times, error)) &&
                    collect_points(&c, times, series, error);
    free(times.items);
    close_archive(&npz);
    return ok;
}
