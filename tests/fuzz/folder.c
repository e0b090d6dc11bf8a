/* The input stands for each file of a results folder in turn. Then it damages one file of a folder
 * with groups, pairs and a box, and one of a signal with an event. Between them they have every
 * kind of table and figure, and checksums. Last it damages the note of a swap. */
#include <ftw.h>
#include <math.h>
#include <string.h>
#include <xxhash.h>

#include "app/base/output.h"
#include "app/commands/commands.h"
#include "app/report/figures.h"
#include "app/report/page.h"
#include "app/report/view.h"
#include "app/store/format.h"
#include "app/store/listing.h"
#include "app/store/stage.h"
#include "fuzz/input.h"

/* Those that format 1 has come first. */
static const char *const FILES[] = {
    "run.json",    "curves.csv", "events.csv",         "bars.csv",          "cycles.csv",
    "edges.csv",   "points.csv", "pairs.csv",          "report.html",       "changes.csv",
    "drivers.csv", "boxes.csv",  "signal_outline.csv", "signal_windows.csv"};
enum { FIRST_FORMAT_FILES = 9, FILE_COUNT = sizeof FILES / sizeof *FILES };

/* It holds links to the files that are read, and the two folders of results. */
static char folder[] = "/tmp/topotip-fuzz-XXXXXX";
static path_text grouped, of_signal;
static FILE *nowhere;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

static void remove_folder(void) {
    nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

static void link_file(const char *name, const char *target) {
    unlink(join_path(folder, name).text);
    if (symlink(target, join_path(folder, name).text) != 0)
        abort();
}

static void link_files_of(const char *results) {
    for (size_t i = 0; i < FILE_COUNT; i++)
        link_file(FILES[i], join_path(results, FILES[i]).text);
}

static void draw_with(file_writer write, const report_data *report) {
    if (!write(nowhere, report))
        abort();
}

/* Returns whether the folder opened. Then all of it must be drawn. */
static bool draw_folder(void) {
    report_data report;
    topotip_error error = {0};
    const bool opened = open_report_data(folder, NULL, &report, &error);
    if (opened) {
        draw_with(write_page, &report);
        draw_with(write_curves_figure, &report);
        draw_with(write_event_figure, &report);
        draw_with(write_frames_figure, &report);
        draw_with(write_field_figure, &report);
        if (report.lead->results.name) {
            draw_with(write_heat_maps_figure, &report);
            draw_with(write_group_clouds_figure, &report);
            draw_with(write_group_curves_figure, &report);
        }
        if (report.lead->results.pairs)
            draw_with(write_pairs_figure, &report);
    } else {
        require_reason(&error);
    }
    close_report_data(&report);
    return opened;
}

/* Returns whether the folder passes for what was written. */
static bool check_folder(void) {
    json_t *record;
    folder_changes changes;
    topotip_error error = {0};
    const bool ok = load_record(join_path(folder, RECORD_NAME).text, &record, &error) &&
                    check_results(folder, record, NULL, &changes, &error) &&
                    check_may_overwrite(folder, &changes, &error);
    if (!ok)
        require_reason(&error);
    json_decref(record);
    return ok;
}

/* Whatever a damaged note says, a swap that is settled does not stay open. */
static void settle_damaged_swap(const uint8_t *damage, size_t size) {
    char text[] = "{\"old\": [\"figures/a\", \"b\"], \"new\": [\"figures/a\", \"b\"]}";
    damage_bytes((buffer){.data = text, .size = sizeof text - 1}, damage, size);
    const path_text inner = join_path(folder, "swapped");
    const path_text note = staged_path(inner.text, ".swap.json");
    if (!make_folders(staged_path(inner.text, "b").text) ||
        symlink(file_of((const uint8_t *)text, sizeof text - 1).text, note.text) != 0)
        abort();
    topotip_error error = {0};
    if (!settle_swap(inner.text, &error))
        require_reason(&error);
    else if (has_open_swap(inner.text))
        abort();
    unlink(note.text);
}

static void write_results(const char *input, command_options options, const char *output) {
    const input_source source = {.name = input};
    command_call call = {.options = options, .operands = &source, .operand_count = 1};
    call.options.settings.threads = 1;
    call.options.output = output;
    topotip_error error;
    if (!execute(run_command, &call, &error))
        abort();
}

static void write_grouped_results(void) {
    command_options options = default_options(RUN);
    options.columns = (column_request){.id = "id", .groups = "g"};
    options.every = 9;
    options.all_pairs = true;
    options.box = "9";
    write_results(STORED "/../../../fuzz/seeds/delimited/groups.csv", options, grouped.text);
}

/* A wave that grows fivefold halfway. */
static void write_signal_results(void) {
    const path_text input = join_path(folder, "wave.txt");
    FILE *file = fopen(input.text, "w");
    for (int i = 0; file && i < 146; i++)
        fprintf(file, "%.3f\n", (i < 73 ? 1 : 5) * sin(i));
    if (!file || fclose(file) != 0)
        abort();
    command_options options = default_options(RUN);
    options.delay[0] = 3;
    options.delay[1] = 1;
    options.window = options.every = 12;
    write_results(input.text, options, of_signal.text);
}

/* The folders must open while they are whole, or else damage would show nothing. */
static void set_up(void) {
    nowhere = fopen("/dev/null", "w");
    if (!nowhere || !mkdtemp(folder) || atexit(remove_folder) != 0)
        abort();
    grouped = join_path(folder, "grouped");
    of_signal = join_path(folder, "signal");
    write_grouped_results();
    write_signal_results();
    const char *const folders[] = {STORED, grouped.text, of_signal.text};
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
        link_files_of(folders[i]);
        if (!check_folder() || !draw_folder())
            abort();
    }
}

static void damage_file(const char *results, const char *name, const uint8_t *damage, size_t size) {
    if (!path_exists(join_path(results, name).text))
        return;
    const buffer content = content_of(join_path(results, name).text);
    const XXH64_hash_t before = XXH64(content.data, content.size, 0);
    damage_bytes(content, damage, size);
    link_files_of(results);
    link_file(name, file_of((const uint8_t *)content.data, content.size).text);
    /* A record's own checksum does not cover the white space that ends it. */
    const bool is_same = XXH64(content.data, content.size, 0) == before;
    if (check_folder() != is_same && strcmp(name, RECORD_NAME) != 0)
        abort();
    draw_folder();
    free(content.data);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!nowhere)
        set_up();
    link_files_of(STORED);
    for (size_t i = 0; i < FIRST_FORMAT_FILES; i++) {
        link_file(FILES[i], file_of(data, size).text);
        if (i == size % FIRST_FORMAT_FILES)
            check_folder();
        draw_folder();
        link_file(FILES[i], join_path(STORED, FILES[i]).text);
    }

    enum { MOST_DAMAGE = 6 }; /* two bytes, so that most of the file stays readable */
    const size_t damage = size < MOST_DAMAGE ? size : MOST_DAMAGE;
    damage_file(grouped.text, FILES[size % FILE_COUNT], data, damage);
    damage_file(of_signal.text, FILES[size % FILE_COUNT], data, damage);
    if (size % FILE_COUNT == 0) /* not each time, since it waits for the disk */
        settle_damaged_swap(data, damage);
    return 0;
}
