#include "app/report/scene.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/report/best_plane.h"

/* The scale of scores reaches at least this far, so that noise alone stays faint. */
static const double LEAST_HIGHEST_SCORE = 4;

static bool load_side(const group_view *view, const stored_event *event, size_t side,
                      scored_frame *scored) {
    if (!load_view_frame(view, event->frames[side], &scored->frame) ||
        !load_stored_scores(&view->results, event, side, &scored->scores, view->load_failure))
        return false;
    const stored_frame *frame = &scored->frame.stored;
    for (size_t i = 0; i < frame->point_count; i++)
        scored->significant_count += scored->scores[i].is_significant;
    while (scored->cycle < frame->bar_count && frame->bars[scored->cycle].track != event->track)
        scored->cycle++;
    return true;
}

static double own_length(const scored_frame *scored) {
    const stored_frame *frame = &scored->frame.stored;
    return scored->cycle < frame->bar_count
               ? frame->bars[scored->cycle].death - frame->bars[scored->cycle].birth
               : 0;
}

/* In the frame that lacks the feature, its track may go on as a loop of noise. */
static void keep_longer_cycle(scored_frame frames[SIDES]) {
    scored_frame *lacking =
        &frames[own_length(&frames[BEFORE]) < own_length(&frames[AFTER]) ? BEFORE : AFTER];
    lacking->cycle = lacking->frame.stored.bar_count;
}

static int by_score(const void *left, const void *right) {
    const scene_point *a = left, *b = right;
    if (a->is_significant != b->is_significant)
        return a->is_significant ? 1 : -1;
    if (a->score != b->score)
        return a->score > b->score ? 1 : -1;
    return (a->number > b->number) - (a->number < b->number);
}

/* An even sample, in which a few significant points among many are not lost. */
static bool take_points(const group_view *view, const scored_frame *scored, const size_t axes[2],
                        size_t most, scene_side *side) {
    const shown_frame *frame = &scored->frame;
    const size_t count = frame->stored.point_count;
    const double share = (double)most / (double)count;
    const double shares[2] = {
        share, fmax(share, (double)most / 8 / (double)(scored->significant_count + 1))};
    size_t passed[2] = {0};
    side->points = calloc(count, sizeof *side->points);
    if (!side->points)
        return OUT_OF_MEMORY(view->load_failure);
    for (size_t i = 0; i < count; i++) {
        const bool lit = scored->scores[i].is_significant;
        if (!is_sampled(passed[lit]++, shares[lit]))
            continue;
        scene_point *point = &side->points[side->point_count++];
        *point = (scene_point){.score = scored->scores[i].score,
                               .cluster = cluster_at(view, frame, i),
                               .is_significant = lit,
                               .number = i};
        for (size_t k = 0; k < 2; k++) {
            point->place[k] = position(view, frame, i, axes[k]);
            include(&side->extents[k], point->place[k]);
        }
    }
    qsort(side->points, side->point_count, sizeof *side->points, by_score);
    return true;
}

/* A loop with more edges than there may be points is thinned too. */
static bool take_loop(const group_view *view, const scored_frame *scored, const size_t axes[2],
                      size_t most, scene_side *side) {
    const stored_frame *frame = &scored->frame.stored;
    size_t count = 0, passed = 0;
    for (size_t i = 0; i < frame->edge_count; i++)
        count += frame->edges[i].cycle == scored->cycle;
    side->loop = calloc(2 * count + 2, sizeof *side->loop);
    if (!side->loop)
        return OUT_OF_MEMORY(view->load_failure);
    for (size_t i = 0; count > 0 && i < frame->edge_count; i++)
        if (frame->edges[i].cycle == scored->cycle &&
            is_sampled(passed++, (double)most / (double)count))
            side->loop_count += edge_segments(view, &scored->frame, &frame->edges[i], axes,
                                              side->loop + side->loop_count);
    for (size_t i = 0; i < 2 * side->loop_count; i++)
        for (size_t k = 0; k < 2; k++)
            include(&side->extents[k], side->loop[i / 2].ends[i % 2][k]);
    return true;
}

static bool make_side(const group_view *view, const scored_frame *scored, const size_t axes[2],
                      size_t most, scene_side *side) {
    side->extents[0] = side->extents[1] = EMPTY_RANGE;
    side->significant_count = scored->significant_count;
    side->outline_count = cell_segments(&scored->frame.cell, axes, side->outline);
    for (size_t k = 0; k < 2 && side->outline_count > 0; k++)
        include_corners(&side->extents[k], &scored->frame.cell, axes[k]);
    return take_points(view, scored, axes, most, side) && take_loop(view, scored, axes, most, side);
}

/* Both show one place, unless the cloud has travelled and that is no part of the change. */
static void match_extents(range *before, range *after, bool has_fixed_axes) {
    const range both = {fmin(before->low, after->low), fmax(before->high, after->high)};
    const double width = fmax(before->high - before->low, after->high - after->low);
    if (has_fixed_axes || both.high - both.low <= 1.5 * width) {
        *before = *after = both;
        return;
    }
    const double middles[] = {(before->low + before->high) / 2, (after->low + after->high) / 2};
    *before = (range){middles[BEFORE] - width / 2, middles[BEFORE] + width / 2};
    *after = (range){middles[AFTER] - width / 2, middles[AFTER] + width / 2};
}

static double last_cluster(const group_view *view, const shown_frame *frame) {
    double last = -1;
    for (size_t i = 0; i < frame->stored.point_count; i++)
        last = fmax(last, cluster_at(view, frame, i));
    return last;
}

static bool fill_scene(const group_view *view, size_t row, scored_frame frames[SIDES], size_t most,
                       event_scene *scene) {
    const stored_table *events = &view->results.events;
    keep_longer_cycle(frames);
    choose_plane(view, &view->results.located[row], frames, scene->axes);
    for (size_t side = 0; side < SIDES; side++) {
        if (!make_side(view, &frames[side], scene->axes, most, &scene->sides[side]))
            return false;
        for (size_t i = 0; i < scene->sides[side].point_count; i++)
            scene->highest_score = fmax(scene->highest_score, scene->sides[side].points[i].score);
    }
    for (size_t k = 0; k < 2; k++)
        match_extents(&scene->sides[BEFORE].extents[k], &scene->sides[AFTER].extents[k],
                      is_set(view, "fixed_axes"));
    const double before = last_cluster(view, &frames[BEFORE].frame);
    const double after = last_cluster(view, &frames[AFTER].frame);
    scene->cluster_side = after >= before ? AFTER : BEFORE;
    scene->shows_clusters =
        fmax(before, after) > 0 && (!isnan(number_named(events, row, "cluster")) ||
                                    strcmp(text_named(events, row, "evidence"), "clusters") == 0);
    return true;
}

bool make_scene(const group_view *view, size_t row, size_t most, event_scene *scene) {
    const stored_event *event = &view->results.located[row];
    scored_frame frames[SIDES] = {0};
    *scene = (event_scene){.highest_score = LEAST_HIGHEST_SCORE};
    const bool ok = load_side(view, event, BEFORE, &frames[BEFORE]) &&
                    load_side(view, event, AFTER, &frames[AFTER]) &&
                    fill_scene(view, row, frames, most, scene);
    for (size_t side = 0; side < SIDES; side++) {
        free_shown(&frames[side].frame);
        free(frames[side].scores);
    }
    return ok;
}

void free_scene(event_scene *scene) {
    for (size_t side = 0; side < SIDES; side++) {
        free(scene->sides[side].points);
        free(scene->sides[side].loop);
    }
}
