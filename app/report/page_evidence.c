#include "app/report/page_evidence.h"

#include <stdlib.h>

#include "app/base/json.h"
#include "app/report/packing.h"
#include "app/report/scene.h"

static json_t *points_json(const scene_side *side, double highest_score) {
    uint16_t *words = calloc(side->point_count, WORDS_PER_SCENE_POINT * sizeof *words);
    if (!words)
        return NULL;
    size_t count = 0;
    for (const scene_point *point = side->points; point < side->points + side->point_count;
         point++) {
        for (size_t k = 0; k < 2; k++)
            words[count++] = quantise(point->place[k], side->extents[k]);
        words[count++] = mark_word(point->score / highest_score, point->cluster);
    }
    json_t *json = base64_json(words, count);
    free(words);
    return json;
}

static json_t *segments_json(const segment *segments, size_t count, const range extents[2]) {
    uint16_t *words = calloc(4 * count + 1, sizeof *words);
    if (!words)
        return NULL;
    for (size_t i = 0; i < 4 * count; i++)
        words[i] = quantise(segments[i / 4].ends[i / 2 % 2][i % 2], extents[i % 2]);
    json_t *json = base64_json(words, 4 * count);
    free(words);
    return json;
}

/* The significant points come last, so their number tells them. */
static json_t *side_json(const event_scene *scene, const scene_side *side, size_t frame) {
    json_int_t lit = 0;
    for (size_t i = 0; i < side->point_count; i++)
        lit += side->points[i].is_significant;
    json_t *json = json_object();
    json = set_json(json, "frame", json_integer((json_int_t)frame));
    json = set_json(json, "across", range_json(side->extents[0]));
    json = set_json(json, "up", range_json(side->extents[1]));
    json = set_json(json, "points", points_json(side, scene->highest_score));
    json = set_json(json, "lit", json_integer(lit));
    json = set_json(json, "significant", json_integer((json_int_t)side->significant_count));
    json = set_json(json, "loop", segments_json(side->loop, side->loop_count, side->extents));
    return set_json(json, "outline",
                    segments_json(side->outline, side->outline_count, side->extents));
}

static json_t *drivers_json(const group_view *view, const stored_event *event) {
    driver drivers[MOST_DRIVERS];
    const size_t count = leading_drivers(view, event, drivers);
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        json_t *name = stored_text_json(coordinate_name(view, drivers[i].coordinate));
        list = append_json(
            list, append_json(append_json(json_array(), name), short_json(drivers[i].share)));
    }
    return list;
}

static json_t *scene_json(const group_view *view, const stored_event *event,
                          const event_scene *scene) {
    json_t *axes = json_array(), *sides = json_array(), *json = json_object();
    for (size_t k = 0; k < 2; k++)
        axes = append_json(axes, stored_text_json(axis_name(view, scene->axes[k])));
    for (size_t side = 0; side < SIDES; side++)
        sides = append_json(sides, side_json(scene, &scene->sides[side], event->frames[side]));
    json = set_json(json, "number", json_integer((json_int_t)event->number));
    json = set_json(json, "axes", axes);
    json = set_json(json, "sides", sides);
    json = set_json(json, "highestScore", short_json(scene->highest_score));
    json = set_json(json, "clusterSide",
                    scene->shows_clusters ? json_integer((json_int_t)scene->cluster_side)
                                          : json_null());
    return set_json(json, "drivers", drivers_json(view, event));
}

json_t *evidence_json(const group_view *view, size_t row, size_t most) {
    event_scene scene;
    json_t *json = make_scene(view, row, most, &scene)
                       ? scene_json(view, &view->results.located[row], &scene)
                       : NULL;
    free_scene(&scene);
    return json;
}
