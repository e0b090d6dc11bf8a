/* The input stands for each file of a results folder in turn. Then it damages one file of a folder
 * with groups and pairs, which has every kind of figure. */
#include <ftw.h>

#include "app/base/output.h"
#include "app/commands/commands.h"
#include "app/report/figures.h"
#include "app/report/page.h"
#include "app/report/view.h"
#include "fuzz/input.h"

static const char *const FILES[] = {"run.json",  "curves.csv", "events.csv", "bars.csv",
                                    "edges.csv", "points.csv", "pairs.csv"};
enum { FILE_COUNT = sizeof FILES / sizeof *FILES };

/* It holds links to the files that are read, and the grouped results. */
static char folder[] = "/tmp/topotip-fuzz-XXXXXX";
static path_text grouped;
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

static void write_grouped_results(void) {
    const input_source source = {.name = STORED "/../../../fuzz/seeds/delimited/groups.csv"};
    command_call call = {.options = default_options(RUN), .operands = &source, .operand_count = 1};
    call.options.columns = (column_request){.id = "id", .groups = "g"};
    call.options.every = 9;
    call.options.all_pairs = true;
    call.options.settings.threads = 1;
    call.options.output = grouped.text;
    topotip_error error;
    if (!execute(run_command, &call, &error))
        abort();
}

/* Both folders must open while they are whole, or else damage would show nothing. */
static void set_up(void) {
    nowhere = fopen("/dev/null", "w");
    if (!nowhere || !mkdtemp(folder) || atexit(remove_folder) != 0)
        abort();
    grouped = join_path(folder, "grouped");
    write_grouped_results();
    const char *const folders[] = {STORED, grouped.text};
    for (size_t i = 0; i < 2; i++) {
        link_files_of(folders[i]);
        if (!draw_folder())
            abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!nowhere)
        set_up();
    link_files_of(STORED);
    for (size_t i = 0; i < FILE_COUNT; i++) {
        link_file(FILES[i], file_of(data, size).text);
        draw_folder();
        link_file(FILES[i], join_path(STORED, FILES[i]).text);
    }

    enum { MOST_DAMAGE = 6 }; /* two bytes, so that most of the file stays readable */
    const char *name = FILES[size % FILE_COUNT];
    const buffer content = content_of(join_path(grouped.text, name).text);
    damage_bytes(content, data, size < MOST_DAMAGE ? size : MOST_DAMAGE);
    link_files_of(grouped.text);
    link_file(name, file_of((const uint8_t *)content.data, content.size).text);
    draw_folder();
    free(content.data);
    return 0;
}
