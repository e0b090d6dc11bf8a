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

static void draw(const report_data *a, FILE *nowhere) {
    if (!write_page(nowhere, a) || !write_curves_figure(nowhere, a) ||
        !write_frames_figure(nowhere, a) || !write_field_figure(nowhere, a) ||
        (a->lead->results.name && !write_heat_maps_figure(nowhere, a)) ||
        (a->lead->results.pairs && !write_pairs_figure(nowhere, a)))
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
        report_data a;
        if (open_report_data(folder, NULL, &a, &(topotip_error){0}))
            draw(&a, nowhere);
        close_report_data(&a);
        link_file(FILES[i], join_path(STORED, FILES[i]).text);
    }
    return 0;
}
