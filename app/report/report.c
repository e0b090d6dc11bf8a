#include "app/report/report.h"

#include "app/base/json.h"
#include "app/base/output.h"
#include "app/report/figures.h"
#include "app/report/page.h"
#include "app/report/view.h"

typedef struct picture {
    const char *name;
    file_writer write; /* whose content is a report_data */
    bool needs_groups, needs_pairs;
} picture;

static const picture PICTURES[] = {
    {.name = "report.html", .write = write_page},
    {.name = "figures/curves.svg", .write = write_curves_figure},
    {.name = "figures/frames.svg", .write = write_frames_figure},
    {.name = "figures/field.svg", .write = write_field_figure},
    {.name = "figures/heat_maps.svg", .write = write_heat_maps_figure, .needs_groups = true},
    {.name = "figures/group_clouds.svg", .write = write_group_clouds_figure, .needs_groups = true},
    {.name = "figures/group_curves.svg", .write = write_group_curves_figure, .needs_groups = true},
    {.name = "figures/pairs.svg", .write = write_pairs_figure, .needs_pairs = true},
};
enum { PICTURE_COUNT = sizeof PICTURES / sizeof *PICTURES };

static bool is_drawn(const picture *p, bool grouped, bool paired) {
    return (grouped || !p->needs_groups) && (paired || !p->needs_pairs);
}

json_t *with_report_names(json_t *names, bool grouped, bool paired) {
    for (const picture *p = PICTURES; p < PICTURES + PICTURE_COUNT; p++)
        if (is_drawn(p, grouped, paired))
            names = append_json(names, json_string(p->name));
    return names;
}

bool draw_report(const char *folder, const volatile int *cancel, topotip_error *error) {
    report_data report;
    bool ok = open_report_data(folder, cancel, &report, error);
    for (const picture *p = PICTURES; ok && p < PICTURES + PICTURE_COUNT; p++)
        if (is_drawn(p, report.lead->results.name != NULL, report.lead->results.pairs != NULL))
            ok = check_not_cancelled(cancel, error) &&
                 write_file(join_path(folder, p->name).text, p->write, &report, error);
    if (report.load_failure.status != TOPOTIP_OK)
        *error = report.load_failure;
    close_report_data(&report);
    return ok;
}
