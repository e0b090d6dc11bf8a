/* The overlap of two densities a and b is their Bhattacharyya coefficient, the integral of
 * sqrt(a b). A part that only one of them has hardly pulls on it. Motions are tried from an even
 * spread, and the best few are refined by compass search. */
#include "location/search.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/work.h"

/* The overlap is estimated from so many of the moving points, and at first from fewer. */
enum { PROBES = 1024, FIRST_PROBES = 256 };

/* By the number of axes. These put a start within about two cells of any turn, and of any shift. */
static const size_t TURN_STARTS[] = {1, 2, 96, 2400}, SHIFT_STARTS[] = {1, 16, 100, 300};
enum { MOST_STARTS = 20000, REFINED = 6 };

/* In sizes, along each axis: how far apart the centres of two differing shapes may be. */
static const double REACH = 0.75;

/* In cells: the first and the last step of the compass search. */
static const double WIDEST_STEP = 1, FINEST_STEP = 0.1;

typedef struct motion {
    double turn[TT_GRID_AXES][TT_GRID_AXES], shift[TT_GRID_AXES];
    double overlap;
} motion;

typedef struct probe {
    double place[TT_GRID_AXES], weights[TT_CHANNELS];
} probe;

typedef struct problem {
    const tt_search *search;
    const double *picture;
    probe *probes;
    size_t count;
} problem;

static void move_place(const motion *m, const double *place, double *image) {
    for (size_t a = 0; a < TT_GRID_AXES; a++)
        image[a] = m->shift[a] + m->turn[a][0] * place[0] + m->turn[a][1] * place[1] +
                   m->turn[a][2] * place[2];
}

/* The search's hot loop in open space. `axes` is a constant at each call, so that this unrolls. */
static inline double overlap_in_open_space(const problem *p, const motion *m, size_t probes,
                                           size_t axes) {
    const size_t cells = p->search->projection->cells[0],
                 channels = p->search->projection->channels;
    const double width = (double)cells;
    double sum = 0;
    for (const probe *q = p->probes; q < p->probes + probes; q++) {
        long cell = 0;
        bool is_inside = true;
        for (size_t a = 0; a < axes; a++) {
            double along = m->shift[a] + width / 2;
            for (size_t b = 0; b < axes; b++)
                along += m->turn[a][b] * q->place[b];
            is_inside &= along >= 0 && along < width;
            cell = cell * (long)cells + (long)(is_inside ? along : 0);
        }
        for (size_t c = 0; c < channels && is_inside; c++)
            sum += q->weights[c] * p->picture[channels * (size_t)cell + c];
    }
    return sum;
}

static double overlap_of(const problem *p, const motion *m, size_t most_probes) {
    const tt_projection *projection = p->search->projection;
    const size_t probes = tt_min(most_probes, p->count);
    if (!p->search->pool->lattice && projection->axes == 2)
        return overlap_in_open_space(p, m, probes, 2);
    if (!p->search->pool->lattice && projection->axes == 3)
        return overlap_in_open_space(p, m, probes, 3);
    double sum = 0;
    for (size_t i = 0; i < probes; i++) {
        double image[TT_GRID_AXES];
        move_place(m, p->probes[i].place, image);
        const double *cell = p->picture + projection->channels * tt_cell_at(projection, image);
        for (size_t c = 0; c < projection->channels; c++)
            sum += p->probes[i].weights[c] * cell[c];
    }
    return sum;
}

/* Follows the motion's turn by one in the plane of axes a and b. */
static void turn_in_plane(motion *m, size_t a, size_t b, double angle) {
    const double cosine = cos(angle), sine = sin(angle);
    for (size_t k = 0; k < TT_GRID_AXES; k++) {
        const double along = m->turn[a][k], across = m->turn[b][k];
        m->turn[a][k] = cosine * along - sine * across;
        m->turn[b][k] = sine * along + cosine * across;
    }
}

/* Coordinate k of a Kronecker sequence, which covers the unit cube evenly however far it is taken.
 * Its steps are the fractional parts of the golden ratio and of the roots of 2, 3, 7, 11 and 13. */
static double even_spread(size_t number, size_t k) {
    static const double steps[] = {0.6180339887, 0.4142135624, 0.7320508076,
                                   0.6457513111, 0.3166247904, 0.6055512755};
    return fmod(0.5 + (double)number * steps[k], 1);
}

static bool tries_shifts(const tt_search *search) {
    return search->centres_differ || search->pool->lattice;
}

/* Number 0 is no motion. Euler's angles are spread evenly if the middle one's cosine is. */
static motion start_motion(const tt_search *search, size_t number) {
    const tt_projection *projection = search->projection;
    motion m = {.turn = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    if (search->turns) {
        m.turn[0][0] = number % 2 == 0 ? 1 : -1;
        number /= 2;
    }
    if (search->turns && projection->axes > 1)
        turn_in_plane(&m, 0, 1, 2 * TT_PI * (even_spread(number, 0) - 0.5));
    if (search->turns && projection->axes > 2 && number > 0) {
        turn_in_plane(&m, 1, 2, acos(2 * even_spread(number, 1) - 1));
        turn_in_plane(&m, 0, 1, 2 * TT_PI * even_spread(number, 2));
    }
    for (size_t a = 0; a < tt_min(projection->axes, TT_GRID_AXES); a++) {
        const double open_span = search->centres_differ ? 2 * REACH * projection->size : 0;
        const double span = projection->wraps[a] ? (double)projection->cells[a] : open_span;
        m.shift[a] = span * (even_spread(number, TT_GRID_AXES + a) - 0.5);
    }
    return m;
}

/* By the first angle, or in a box by the first shift, with the mirror images in the odd parts. */
static bool is_in_part(const tt_search *search, size_t number) {
    if (search->parts == 0)
        return true;
    const double share =
        search->turns ? even_spread(number / 2, 0) : even_spread(number, TT_GRID_AXES);
    const bool has_right_hand = !search->turns || number % 2 == search->part % 2;
    return has_right_hand && (size_t)(share * (double)search->parts) == search->part;
}

/* Writes the REFINED best, and returns how many there are. */
static size_t try_starts(const problem *p, motion *best) {
    const tt_search *search = p->search;
    const size_t axes = search->projection->axes;
    const size_t starts = tt_min((search->turns ? TURN_STARTS[axes] : 1) *
                                     (tries_shifts(search) ? SHIFT_STARTS[axes] : 1),
                                 MOST_STARTS);
    size_t count = 0;
    for (size_t number = 0; number < starts; number++) {
        if (!is_in_part(search, number))
            continue;
        motion m = start_motion(search, number);
        m.overlap = overlap_of(p, &m, FIRST_PROBES);
        if (count == REFINED && m.overlap <= best[REFINED - 1].overlap)
            continue;
        count = tt_min(count + 1, REFINED);
        size_t place = count - 1;
        for (; place > 0 && best[place - 1].overlap < m.overlap; place--)
            best[place] = best[place - 1];
        best[place] = m;
    }
    return count;
}

static bool keep_if_better(const problem *p, motion trial, motion *m) {
    trial.overlap = overlap_of(p, &trial, PROBES);
    if (!(trial.overlap > m->overlap))
        return false;
    *m = trial;
    return true;
}

/* Along each axis, and in each plane by the angle that moves a usual point as far. */
static bool try_steps(const problem *p, double step, motion *m) {
    const tt_projection *projection = p->search->projection;
    bool improved = false;
    for (size_t a = 0; a < projection->axes; a++) {
        motion shifted = *m;
        shifted.shift[a] += step;
        improved |= keep_if_better(p, shifted, m);
        for (size_t b = 0; p->search->turns && b < a; b++) {
            motion turned = *m;
            turn_in_plane(&turned, a, b, step / projection->size);
            improved |= keep_if_better(p, turned, m);
        }
    }
    return improved;
}

static motion refine(const problem *p, motion m) {
    m.overlap = overlap_of(p, &m, PROBES);
    double step = WIDEST_STEP;
    while (step >= FINEST_STEP)
        if (!try_steps(p, step, &m) && !try_steps(p, -step, &m))
            step /= 2;
    return m;
}

/* The integral of sqrt(a b) is the sum, over the points of a, of mass sqrt(b) / sqrt(a). The layers
 * take turns, so that the first probes are a sample of them all. */
static void list_probes(problem *p, tt_stack moving, const double *centre, const double *own) {
    const tt_projection *projection = p->search->projection;
    for (size_t number = 0; number < PROBES * moving.count && p->count < PROBES; number++) {
        const tt_layer *layer = &moving.layers[number % moving.count];
        const size_t point = number / moving.count;
        if (point >= layer->pooled)
            continue;
        probe *added = &p->probes[p->count++];
        tt_project(projection, centre, tt_row(layer->points, point), added->place);
        const double *roots = own + projection->channels * tt_cell_at(projection, added->place);
        for (size_t c = 0; c < projection->channels; c++)
            added->weights[c] = layer->masses[point] * tt_share_in_channel(layer, point, c) /
                                (roots[c] + 2 * projection->floor);
    }
}

static void apply(const tt_projection *projection, const motion *m, const double *centre,
                  tt_stack moving) {
    for (const tt_layer *layer = moving.layers; layer < moving.layers + moving.count; layer++)
        for (size_t i = 0; i < layer->points.rows; i++) {
            double *point = tt_row(layer->points, i), place[TT_GRID_AXES], image[TT_GRID_AXES];
            tt_project(projection, centre, point, place);
            move_place(m, place, image);
            for (size_t a = 0; a < projection->axes; a++)
                for (size_t k = 0; k < layer->points.columns; k++)
                    point[k] += (image[a] - place[a]) * tt_row(projection->back, a)[k];
        }
}

static topotip_status move_onto(problem *p, tt_stack moving, const double *centre,
                                tt_arena *scratch) {
    const tt_search *search = p->search;
    double *own_centre = TT_NEW(scratch, double, search->pool->dimension);
    double *own = tt_new_picture(search->projection, scratch);
    p->probes = TT_NEW(scratch, probe, PROBES);
    if (scratch->failed)
        return TOPOTIP_NO_MEMORY;
    tt_find_stack_centre(search->pool, moving, own_centre);
    tt_shift_stack(moving, own_centre, centre);
    tt_draw(search->projection, centre, moving, NULL, own);
    list_probes(p, moving, centre, own);
    motion starts[REFINED];
    const size_t count = try_starts(p, starts);
    motion best = refine(p, count > 0 && search->parts > 0 ? starts[0] : start_motion(search, 0));
    for (size_t i = 0; i < count && search->parts == 0; i++)
        keep_if_better(p, refine(p, starts[i]), &best);
    apply(search->projection, &best, centre, moving);
    return tt_check_cancel(search->pool->cancel);
}

topotip_status tt_move_onto(const tt_search *search, tt_stack moving, const double *picture,
                            const double *centre) {
    tt_arena scratch = {0};
    problem p = {.search = search, .picture = picture};
    const topotip_status status = move_onto(&p, moving, centre, &scratch);
    tt_release(scratch);
    return status;
}
