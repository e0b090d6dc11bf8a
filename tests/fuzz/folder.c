/* A results folder in which the input stands for each file in turn. */
#include "app/report/figures.h"
#include "app/report/page.h"
#include "app/report/view.h"
#include "fuzz/input.h"

static const char *const FILES[] = {"run.json",  "curves.csv", "events.csv", "bars.csv",
                                    "edges.csv", "points.csv", "pairs.csv"};
enum { FILE_COUNT = sizeof FILES / sizeof *FILES };

static char folder[] = "/tmp/topotip-fuzz-XXXXXX";

static void remove_folder(void) {
    for (size_t i = 0; i < FILE_COUNT; i++)
        unlink(join_path(folder, FILES[i]).text);
    rmdir(folder);
}

static void link_file(const char *name, const char *target) {
    unlink(join_path(folder, name).text);
    if (symlink(target, join_path(folder, name).text) != 0)
        abort();
}

static void draw(const report_data *report, FILE *nowhere) {
    if (!write_page(nowhere, report) || !write_curves_figure(nowhere, report) ||
        !write_frames_figure(nowhere, report) || !write_field_figure(nowhere, report) ||
        (report->lead->results.name && !write_heat_maps_figure(nowhere, report)) ||
        (report->lead->results.pairs && !write_pairs_figure(nowhere, report)))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static FILE *nowhere;
    if (!nowhere) {
        if (!mkdtemp(folder) || atexit(remove_folder) != 0 || !(nowhere = fopen("/dev/null", "w")))
            abort();
        for (size_t i = 0; i < FILE_COUNT; i++)
            link_file(FILES[i], join_path(STORED, FILES[i]).text);
    }
    for (size_t i = 0; i < FILE_COUNT; i++) {
        link_file(FILES[i], file_of(data, size).text);
        report_data report;
        if (open_report_data(folder, NULL, &report, &(topotip_error){0}))
            draw(&report, nowhere);
        close_report_data(&report);
        link_file(FILES[i], join_path(STORED, FILES[i]).text);
    }
    return 0;
}
