#include "app/store/first_format.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <regex.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xxhash.h>

#include "app/store/format.h"
#include "app/store/stored_rows.h"

/* Places among the columns, after any group's. */
enum {
    TIME = 0,
    CYCLE = 1,
    BAR_DIMENSION = 2,
    CURVE_POINTS = 3,
    CURVE_CYCLES = 4,
    BAR_CUT_OFF = 7
};

/* The names that each table's last column may have, so that an added one shows. */
static const char *const LAST_COLUMNS[][2] = {{"curves.csv", "^(alarm|.*_high|date)$"},
                                              {"events.csv", "^sentence$"},
                                              {"bars.csv", "^prominence$"},
                                              {"points.csv", "^(field|weight|id)$"},
                                              {"cycles.csv", "^weight$"},
                                              {"edges.csv", "^to$"},
                                              {"triangles.csv", "^c$"},
                                              {"field.csv", "^field$"},
                                              {"regions.csv", "^events$"},
                                              {"pairs.csv", "^[-+.e0-9]+$"}};

typedef struct old_folder {
    const char *path;
    const json_t *record;
    const volatile int *cancel;
} old_folder;

/* How many stretches of rows have had the same key. */
typedef struct stretches {
    double count;
    uint64_t key;
} stretches;

/* Each member means something for some of the tables. */
typedef struct table_counts {
    bool is_sound; /* it has no added column, its rows are of one width, and its last line is whole
                    */
    double rows;
    stretches frames, cycles;
    double points, bars;    /* the sums of the curves */
    double ended, cavities; /* among the bars. One that ends has an edge */
} table_counts;

static void count_stretch(stretches *s, uint64_t key) {
    if (s->count == 0 || key != s->key)
        s->count++;
    s->key = key;
}

static uint64_t with_cell(uint64_t key, const stored_row *row, size_t column) {
    const char *cell = column < row->count ? row->cells[column] : "";
    return XXH64(cell, strlen(cell), key);
}

static void count_row(const stored_row *row, table_counts *counts) {
    const uint64_t group = row->group ? XXH64(row->group, strlen(row->group), 0) : 0;
    const uint64_t frame = with_cell(group, row, TIME);
    counts->rows++;
    count_stretch(&counts->frames, frame);
    count_stretch(&counts->cycles, with_cell(frame, row, CYCLE));
    counts->points += number_in(row, CURVE_POINTS);
    counts->bars += number_in(row, CURVE_CYCLES);
    counts->ended += number_in(row, BAR_CUT_OFF) == 0;
    counts->cavities += number_in(row, BAR_DIMENSION) == 2;
}

static bool ends_in_line_feed(const char *path) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return false;
    char last = 0;
    const bool was_read = read_at(descriptor, lseek(descriptor, 0, SEEK_END) - 1, &last, 1);
    close(descriptor);
    return was_read && last == '\n';
}

/* A file that is not as it should be is no failure here. */
static bool can_go_on(bool was_read, const topotip_error *error) {
    return was_read || (error->status != TOPOTIP_NO_MEMORY && error->status != TOPOTIP_CANCELLED);
}

static bool matches(const char *pattern, const char *text) {
    regex_t compiled;
    if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB) != 0)
        return false;
    const bool found = regexec(&compiled, text, 0, NULL, 0) == 0;
    regfree(&compiled);
    return found;
}

static bool has_own_header(const char *name, const stored_row *header) {
    for (size_t i = 0; i < sizeof LAST_COLUMNS / sizeof *LAST_COLUMNS; i++)
        if (strcmp(LAST_COLUMNS[i][0], name) == 0)
            return header->count > 0 &&
                   matches(LAST_COLUMNS[i][1], header->cells[header->count - 1]);
    return true;
}

static bool count_table(const old_folder *f, const char *name, table_counts *counts,
                        topotip_error *error) {
    *counts = (table_counts){0};
    if (!ends_in_line_feed(join_path(f->path, name).text))
        return true;
    stored_rows rows;
    const bool grouped = json_object_get(f->record, "groups") != NULL;
    bool ok = open_rows(f->path, name, "", grouped, false, &rows, error);
    const bool has_header = ok && has_own_header(name, &rows.row);
    ok = ok && next_row(&rows, error);
    rows.source.cancel = f->cancel;
    for (; ok && !rows.ended; ok = next_row(&rows, error))
        count_row(&rows.row, counts);
    counts->is_sound = ok && has_header;
    close_rows(&rows);
    return can_go_on(ok, error);
}

static double count_recorded_frames(const json_t *record) {
    const json_t *groups = json_object_get(record, "groups");
    size_t count = json_array_size(json_object_get(record, "frames"));
    for (size_t g = 0; g < json_array_size(groups); g++)
        count += json_array_size(json_object_get(json_array_get(groups, g), "frames"));
    return (double)count;
}

/* The page's data has a list of each group's kinds of event, in quotes. */
static double count_kinds(const char *page, size_t size) {
    static const char opening[] = "\"events\":{\"kind\":[";
    const char *end = page + size;
    double quotes = 0;
    for (const char *c = page; (c = memmem(c, (size_t)(end - c), opening, strlen(opening)));)
        for (c += strlen(opening); c < end && *c != ']'; c++)
            quotes += *c == '"';
    return quotes / 2;
}

/* Nothing else says how many events there were. 0 without a page. */
static double count_events_on_page(const char *folder) {
    const int descriptor =
        open(join_path(folder, PAGE_NAME).text, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return 0;
    const size_t size = (size_t)lseek(descriptor, 0, SEEK_END);
    char *page = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    if (page == MAP_FAILED)
        return 0;
    const double count = count_kinds(page, size);
    munmap(page, size);
    return count;
}

/* Only too few count against a table, since too many are the fault of the one that says how many.
 */
static bool check_table(const old_folder *f, const char *name, bool *is_whole,
                        topotip_error *error) {
    table_counts own, curves, bars;
    if (!count_table(f, name, &own, error) || !count_table(f, "curves.csv", &curves, error) ||
        !count_table(f, "bars.csv", &bars, error))
        return false;
    const bool is_events = strcmp(name, "events.csv") == 0;
    const double frames = count_recorded_frames(f->record);
    const struct {
        const char *name;
        double found, least;
    } needs[] = {
        {"curves.csv", own.rows, frames},
        {"events.csv", own.rows, is_events ? count_events_on_page(f->path) : 0},
        {"bars.csv", own.rows, curves.is_sound ? curves.bars : 0},
        {"points.csv", own.rows, curves.is_sound ? curves.points : 0},
        {"cycles.csv", own.cycles.count, bars.is_sound ? bars.rows : 0},
        {"edges.csv", own.cycles.count, bars.ended},
        {"triangles.csv", own.cycles.count, bars.cavities},
        {"field.csv", own.frames.count, frames},
        {"pairs.csv", own.rows, frames},
        {"regions.csv", own.rows, (double)json_array_size(json_object_get(f->record, "groups"))},
    };
    *is_whole = own.is_sound;
    for (size_t i = 0; i < sizeof needs / sizeof *needs; i++)
        if (strcmp(needs[i].name, name) == 0 && needs[i].found < needs[i].least)
            *is_whole = false;
    return true;
}

/* Gzip has a checksum of its own. */
static bool check_packed(const old_folder *f, const char *path, bool *is_whole,
                         topotip_error *error) {
    byte_source source;
    char block[1 << 14];
    bool ok = open_bytes(path, &source, error);
    source.cancel = f->cancel;
    source.unpacks_freely = true;
    for (size_t count = 1; ok && count > 0;)
        ok = read_bytes(&source, block, sizeof block, &count, error);
    *is_whole = ok && !gzdirect(source.file);
    close_bytes(&source);
    return can_go_on(ok, error);
}

bool looks_whole(const char *folder, const json_t *record, const char *name,
                 const volatile int *cancel, bool *is_whole, topotip_error *error) {
    const old_folder f = {.path = folder, .record = record, .cancel = cancel};
    const path_text path = join_path(folder, name);
    if (fnmatch("*.csv", name, 0) == 0)
        return check_table(&f, name, is_whole, error);
    if (fnmatch("*.gz", name, 0) == 0)
        return check_packed(&f, path.text, is_whole, error);
    *is_whole = access(path.text, F_OK) == 0;
    return true;
}
