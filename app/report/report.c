#include "app/report/report.h"

#include "app/base/json.h"
#include "app/report/figures.h"
#include "app/report/page.h"
#include "app/report/view.h"
#include "app/store/format.h"
#include "app/store/listing.h"

typedef struct picture {
    const char *name;
    file_writer write; /* whose content is a report_data */
    bool needs_groups, needs_pairs;
} picture;

static const picture PICTURES[] = {
    {.name = PAGE_NAME, .write = write_page},
    {.name = "figures/curves.svg", .write = write_curves_figure},
    {.name = "figures/event.svg", .write = write_event_figure},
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

/* A file that run.json does not list would not be ours to replace later. */
static bool belongs_in(const picture *p, const stored_results *lead) {
    return is_drawn(p, lead->name != NULL, lead->pairs != NULL) &&
           is_listed(json_object_get(lead->record, "files"), p->name);
}

static bool stage_pictures(const output_folder *folder, const report_data *report,
                           topotip_error *error) {
    const stored_results *lead = &report->lead->results;
    bool ok = true;
    for (const picture *p = PICTURES; ok && p < PICTURES + PICTURE_COUNT; p++)
        if (belongs_in(p, lead))
            ok = check_not_cancelled(report->folder.cancel, error) &&
                 stage_file(folder, p->name, p->write, report, error);
    if (report->load_failure.status != TOPOTIP_OK)
        *error = report->load_failure;
    return ok;
}

bool stage_report(const output_folder *folder, const volatile int *cancel, topotip_error *error) {
    report_data report;
    const bool opened = open_report_data(folder->stage.text, cancel, &report, error);
    /* Tables that were just written and do not read back will never do so. */
    if (!opened && error->status == TOPOTIP_CALLBACK_FAILED && !report.folder.scratch.has_failed) {
        error->status = TOPOTIP_BAD_INPUT;
        locate_failure(error, "the results of this input cannot be stored");
    }
    const bool ok = opened && stage_pictures(folder, &report, error);
    close_report_data(&report);
    return ok;
}

static bool commit_pictures(const output_folder *folder, const stored_results *lead,
                            topotip_error *error) {
    json_t *names = json_array();
    for (const picture *p = PICTURES; p < PICTURES + PICTURE_COUNT; p++)
        if (belongs_in(p, lead))
            names = append_json(names, json_string(p->name));
    const bool ok = names ? commit_some(folder, names, error) : OUT_OF_MEMORY(error);
    json_decref(names);
    return ok;
}

bool redraw_report(const output_folder *folder, const volatile int *cancel, topotip_error *error) {
    report_data report;
    const bool ok = open_report_data(folder->path, cancel, &report, error) &&
                    stage_pictures(folder, &report, error) &&
                    commit_pictures(folder, &report.lead->results, error);
    close_report_data(&report);
    return ok;
}
