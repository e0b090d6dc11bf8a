#include "io/report/report.h"

#include "io/report/figures.h"
#include "io/report/page.h"
#include "io/report/scene.h"

const output_file REPORT_FILES[] = {
    {"report.html", write_page},
    {"figures/curves.svg", write_curves_figure},
    {"figures/frames.svg", write_frames_figure},
    {"figures/field.svg", write_field_figure},
    {"figures/heat_maps.svg", write_heat_maps_figure},
    {NULL, NULL},
};

bool draw_report(const char *folder, topotip_error *error) {
    album a;
    bool ok = open_album(folder, &a, error);
    for (const output_file *file = REPORT_FILES; ok && file->name; file++)
        if (file->write != write_heat_maps_figure || a.lead->results.name)
            ok = write_file(inside(folder, file->name).text, file->write, &a, error);
    close_album(&a);
    return ok;
}
