/* The evidence of the leading event: its curve, its two frames and its drivers. */
#include "app/report/figures.h"

#include <math.h>
#include <string.h>

#include "app/report/scene.h"
#include "app/report/time_panel.h"

enum { SIDE = 230, TOP = 105, CURVE_LEFT = 65, CLOUDS_LEFT = 370, CLOUD_CELL = 300 };
enum { BAR_LEFT = 915, DRIVERS_LEFT = 1080, DRIVERS_WIDTH = 110, MOST_DOTS = 5000 };

/* How many frames of the curve are shown on each side of the event. */
enum { CONTEXT = 60 };

static void draw_named_level(const panel *p, const stored_table *events, const char *name) {
    const bool is_before = strcmp(name, "before") == 0;
    const double level = number_named(events, 0, name);
    const bool is_upper = level > number_named(events, 0, is_before ? "after" : "before");
    char label[64];
    snprintf(label, sizeof label, "%s %.3g", name, level);
    draw_level(p, level);
    /* At the end where the curve has the other level, and so is out of the way. */
    draw_text(p->file, is_before ? p->left + p->width : p->left + 4,
              y_of(p, level) + (is_upper ? -4 : 12), is_before ? RIGHT_ALIGNED : LEFT_ALIGNED,
              label);
}

static void draw_evidence(FILE *file, const group_view *view) {
    const stored_table *events = &view->results.events, *curves = &view->results.curves;
    const size_t *frames = view->results.located->frames;
    const char *name = text_named(events, 0, "evidence");
    const row_span rows = {frames[BEFORE] > CONTEXT ? frames[BEFORE] - CONTEXT : 0,
                           frames[AFTER] + CONTEXT < curves->rows ? frames[AFTER] + CONTEXT
                                                                  : curves->rows - 1};
    range values = curve_range(view, name, rows);
    include(&values, number_named(events, 0, "before"));
    include(&values, number_named(events, 0, "after"));
    const panel p = {.file = file,
                     .left = CURVE_LEFT,
                     .top = TOP + events_height(view) - 14,
                     .width = SIDE,
                     .height = SIDE - events_height(view) + 14,
                     .x = padded(times_of(view, rows)),
                     .y = padded(padded(values)),
                     .dated = is_dated(view)};
    draw_events(&p, view);
    draw_curve(&p, view, name, rows);
    draw_named_level(&p, events, "before");
    draw_named_level(&p, events, "after");
    for (size_t side = 0; side < SIDES; side++)
        draw_ringed_dot(&p, time_at(&view->results, frames[side]),
                        number_named(curves, frames[side], name), 3.5, "white");
    draw_axes(&p, time_name(view), curve_label(name));
}

static bool has_significant_points(const event_scene *scene) {
    return scene->sides[BEFORE].significant_count + scene->sides[AFTER].significant_count > 0;
}

/* As assets/7-evidence.js draws them. */
static void draw_points(const panel *p, const event_scene *scene, const scene_side *side) {
    const bool any_lit = has_significant_points(scene);
    const double size = side->point_count > 600 ? 0.7 : 1;
    for (const scene_point *point = side->points; point < side->points + side->point_count;
         point++) {
        const double share = point->score / scene->highest_score;
        colour fill = any_lit ? (colour){PALE} : (colour){SLATE};
        if (scene->shows_clusters)
            fill = number_colour(point->cluster);
        else if (point->is_significant)
            fill = heat(share);
        const double radius = round(10 * size * (any_lit ? 1.5 + 2.5 * share : 2)) / 10;
        if (point->is_significant)
            draw_ringed_dot(p, point->place[0], point->place[1], radius, fill.text);
        else
            draw_dot(p, point->place[0], point->place[1], radius, fill.text);
    }
}

static void draw_side(FILE *file, const group_view *view, const event_scene *scene, size_t number) {
    const scene_side *side = &scene->sides[number];
    const panel p = square_panel(file, side->extents[0], side->extents[1],
                                 CLOUDS_LEFT + CLOUD_CELL * (double)number, TOP, SIDE);
    draw_outline(&p, side->outline, side->outline_count);
    draw_points(&p, scene, side);
    if (side->loop_count > 0) {
        begin_loop(&p, BLUE);
        put_segments(&p, side->loop, side->loop_count);
        end_path(&p);
    }
    draw_axes(&p, axis_name(view, scene->axes[0]), axis_name(view, scene->axes[1]));
    draw_frame_title(&p, view, view->results.located->frames[number],
                     number == BEFORE ? "before: " : "after: ");
}

static void draw_drivers(FILE *file, const group_view *view, const driver *drivers, size_t count) {
    draw_text(file, DRIVERS_LEFT + 20, TOP - 10, TITLE, "share of the change");
    for (size_t i = 0; i < count; i++) {
        const double top = TOP + 22 * (double)i, share = fmin(fmax(drivers[i].share, 0), 1);
        char percent[16];
        snprintf(percent, sizeof percent, "%.0f%%", 100 * share);
        draw_text(file, DRIVERS_LEFT - 6, top + 12, RIGHT_ALIGNED,
                  shortened(coordinate_name(view, drivers[i].coordinate), 15).text);
        draw_cell(file, DRIVERS_LEFT, top, DRIVERS_WIDTH * share, 16, (colour){BLUE});
        draw_text(file, DRIVERS_LEFT + DRIVERS_WIDTH * share + 5, top + 12, LEFT_ALIGNED, percent);
    }
}

static void draw_caption(FILE *file, const group_view *view, const event_scene *scene,
                         double width) {
    const double cluster = number_named(&view->results.events, 0, "cluster");
    char own[96] = "", caption[400];
    if (scene->shows_clusters && !isnan(cluster))
        snprintf(own, sizeof own, "The event's own is cluster %.0f %s, in %s. ", cluster,
                 scene->cluster_side == BEFORE ? "before" : "after", name_colour(cluster));
    snprintf(caption, sizeof caption,
             "The circles on the curve mark the two frames, which have one scale. %s%s%s%s",
             has_significant_points(scene)
                 ? "Larger points have higher scores, and ringed ones are significant. "
                 : "",
             scene->shows_clusters ? "Colours tell each frame's clusters apart. " : "", own,
             scene->sides[BEFORE].loop_count + scene->sides[AFTER].loop_count > 0
                 ? "The blue line is the event's own cycle."
                 : "");
    draw_paragraph(file, 20, TOP + SIDE + 58, width - 40, LEFT_ALIGNED, caption);
}

static void draw_event(FILE *file, const group_view *view, const event_scene *scene) {
    const stored_table *events = &view->results.events;
    driver drivers[MOST_DRIVERS];
    const size_t driver_count = leading_drivers(view, view->results.located, drivers);
    const double width = driver_count > 1 ? DRIVERS_LEFT + DRIVERS_WIDTH + 45 : BAR_LEFT + 75;
    begin_figure(file, width, TOP + SIDE + 85);
    const double next =
        draw_paragraph(file, 20, 30, width - 40, HEADING, text_named(events, 0, "sentence"));
    draw_paragraph(file, 20, next + 2, width - 40, LEFT_ALIGNED, text_named(events, 0, "location"));
    draw_evidence(file, view);
    for (size_t side = 0; side < SIDES; side++)
        draw_side(file, view, scene, side);
    if (has_significant_points(scene) && !scene->shows_clusters) {
        draw_colour_bar(file, BAR_LEFT, TOP, SIDE, (range){0, scene->highest_score});
        draw_text(file, BAR_LEFT + 30, TOP + SIDE / 2.0, UPRIGHT_LABEL, "score");
    }
    if (driver_count > 1)
        draw_drivers(file, view, drivers, driver_count);
    draw_caption(file, view, scene, width);
    draw_group_name(file, view);
    end_figure(file);
}

bool write_event_figure(FILE *file, const void *content) {
    const group_view *view = ((const report_data *)content)->lead;
    if (view->results.events.rows == 0) {
        begin_figure(file, 490, 60);
        draw_text(file, 245, 34, TITLE, "No event: no lasting change of shape beyond noise.");
        end_figure(file);
        return true;
    }
    event_scene scene;
    const bool ok = make_scene(view, 0, MOST_DOTS, &scene);
    if (ok)
        draw_event(file, view, &scene);
    free_scene(&scene);
    return ok;
}
