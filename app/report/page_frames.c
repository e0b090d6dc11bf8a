#include "app/report/page_frames.h"

#include <stdlib.h>

#include "app/base/json.h"
#include "app/report/packing.h"

/* Of one frame's points, on cycles and again off them, so that 16 bits can number all. */
enum { MOST_SHOWN = 30000, MOST_DRAWN_CYCLES = 20 };

typedef struct packer {
    const group_view *view;
    shown_frame frame;
    range field;
    size_t *bar_places; /* per bar, 1 more than its place among those drawn; or 0 */
    size_t *places;     /* per point of the frame, 1 more than its place among those shown; or 0 */
    size_t shown, edge_words;
    uint16_t *words; /* per shown point, its axes and then its field and cluster */
    uint16_t *edges; /* per edge, its bar's place and its ends */
} packer;

/* The longest, and any that is an event's own. */
static json_t *pack_bars(packer *p) {
    json_t *list = json_array();
    for (size_t i = 0, drawn = 0; i < p->frame.stored.bar_count; i++) {
        const stored_bar *bar = &p->frame.stored.bars[i];
        if (i >= MOST_DRAWN_CYCLES && !is_track_of_event(p->view, bar->track))
            continue;
        p->bar_places[i] = ++drawn;
        list =
            append_json(list, json_pack("[o, o, o, o]", short_json(bar->birth),
                                        short_json(bar->death), json_integer(llround(bar->track)),
                                        json_integer(llround(bar->dimension))));
    }
    return list;
}

static uint16_t *next_words(packer *p) {
    return p->words + p->shown++ * (p->view->axis_count + 1);
}

/* Adds the point to those shown, unless it is there, and returns its place among them. */
static uint16_t show(packer *p, size_t point) {
    const group_view *view = p->view;
    if (p->places[point] == 0) {
        uint16_t *words = next_words(p);
        for (size_t axis = 0; axis < view->axis_count; axis++)
            words[axis] = quantise(position(view, &p->frame, point, axis), view->extents[axis]);
        words[view->axis_count] = mark_word(field_at(view, &p->frame, point) / p->field.high,
                                            cluster_at(view, &p->frame, point));
        p->places[point] = p->shown;
    }
    return (uint16_t)(p->places[point] - 1);
}

/* The same for where an edge meets a face of the cell. */
static uint16_t show_cut(packer *p, const double *cut) {
    uint16_t *words = next_words(p);
    for (size_t axis = 0; axis < p->view->axis_count; axis++)
        words[axis] = quantise(cut[axis], p->view->extents[axis]);
    words[p->view->axis_count] = NO_POINT;
    return (uint16_t)(p->shown - 1);
}

static void pack_edge(packer *p, const stored_edge *edge) {
    double cuts[2][MOST_COLUMN_AXES];
    const bool is_cut = cut_edge(p->view, &p->frame, edge, cuts);
    for (size_t end = 0; end < (is_cut ? 2 : 1); end++) {
        p->edges[p->edge_words++] = (uint16_t)(p->bar_places[edge->cycle] - 1);
        p->edges[p->edge_words++] = show(p, edge->ends[end]);
        p->edges[p->edge_words++] = is_cut ? show_cut(p, cuts[end]) : show(p, edge->ends[1]);
    }
}

/* Its first corner, and then each edge, with whether space repeats along that. */
static json_t *cell_json(const periodic_cell *cell) {
    json_t *corner = json_array(), *edges = json_array(), *repeats = json_array();
    for (size_t k = 0; k < SPACE_AXES; k++) {
        json_t *edge = json_array();
        for (size_t axis = 0; axis < SPACE_AXES; axis++)
            edge = append_json(edge,
                               short_json((cell->high[k] - cell->low[k]) * cell->edges[k][axis]));
        corner = append_json(corner, finite_json(corner_position(cell, 0, k)));
        edges = append_json(edges, edge);
        repeats = append_json(repeats, json_integer(cell->repeats[k]));
    }
    return set_json(set_json(set_json(json_object(), "corner", corner), "edges", edges), "repeats",
                    repeats);
}

static json_t *pack_frame(packer *p, double share) {
    const stored_frame *frame = &p->frame.stored;
    for (size_t i = 0; i < frame->point_count; i++)
        include(&p->field, field_at(p->view, &p->frame, i));
    json_t *json = set_json(json_object(), "bars", pack_bars(p));
    for (size_t i = 0; i < frame->edge_count && p->shown < MOST_SHOWN; i++)
        if (p->bar_places[frame->edges[i].cycle] > 0)
            pack_edge(p, &frame->edges[i]);
    for (size_t i = 0; i < frame->point_count; i++)
        if (is_sampled(i, share))
            show(p, i);
    json = set_json(json, "points", base64_json(p->words, p->shown * (p->view->axis_count + 1)));
    json = set_json(json, "edges", base64_json(p->edges, p->edge_words));
    json = set_json(json, "field", short_json(p->field.high));
    return p->frame.cell.size > 0 ? set_json(json, "cell", cell_json(&p->frame.cell)) : json;
}

json_t *frame_json(const group_view *view, size_t number, double share) {
    packer p = {.view = view};
    if (!load_view_frame(view, number, &p.frame))
        return NULL;
    const size_t points = p.frame.stored.point_count, pieces = 2 * p.frame.stored.edge_count;
    p.bar_places = calloc(p.frame.stored.bar_count + 1, sizeof *p.bar_places);
    p.places = calloc(points, sizeof *p.places);
    p.words = calloc(points + pieces, (view->axis_count + 1) * sizeof *p.words);
    p.edges = calloc(3 * pieces + 1, sizeof *p.edges);
    json_t *json = NULL;
    if (p.bar_places && p.places && p.words && p.edges)
        json = pack_frame(&p, fmin(share, MOST_SHOWN / (double)points));
    const stored_table window = rows_at(&view->results.windows, time_at(&view->results, number));
    if (window.rows > 0)
        json = set_json(json, "start", json_real(number_at(&window, 0, WINDOW_START)));
    free_shown(&p.frame);
    free(p.bar_places);
    free(p.places);
    free(p.words);
    free(p.edges);
    return json;
}
