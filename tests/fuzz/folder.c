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
        unlink(inside(folder, FILES[i]).text);
    rmdir(folder);
}

static void link_file(const char *name, const char *target) {
    unlink(inside(folder, name).text);
    if (symlink(target, inside(folder, name).text) != 0)
        abort();
}

static void draw(const album *a, FILE *nowhere) {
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
            link_file(FILES[i], inside(STORED, FILES[i]).text);
    }
    for (size_t i = 0; i < FILE_COUNT; i++) {
        link_file(FILES[i], file_of(data, size).text);
        album a;
        if (open_album(folder, &a, &(topotip_error){0}))
            draw(&a, nowhere);
        close_album(&a);
        link_file(FILES[i], inside(STORED, FILES[i]).text);
    }
    return 0;
}
