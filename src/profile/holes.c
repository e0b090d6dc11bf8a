/* The terms are:
 *   - the hole's width over the spacing of the points on its cycle. This sees a ring of few points,
 *     or one with outliers inside, whose bar is born late or dies early;
 *   - the bar's prominence times the local dimension, since in many dimensions all distances are
 *     alike, and a small ratio means more;
 *   - log log of the number of points, since the largest hole in noise grows at that rate. */
#include "profile/holes.h"

#include <math.h>

/* The spacing is the distance to this neighbour: the second on each side, along a curve. */
enum { SPACING_NEIGHBOUR = 4 };

/* By chance a ring's widest gap is up to this many spacings. A wider one is an opening, as in a C,
 * and then the gap sets the spacing. */
static const double WIDEST_CHANCE_GAP = 1.75;

tt_candidate tt_hole_terms(const tt_sample *sample, double local_dimension,
                           const topotip_bar *bar) {
    const size_t neighbour = tt_min(SPACING_NEIGHBOUR, sample->neighbour_count) - 1;
    double spacing = 0;
    for (size_t i = 0; i < bar->point_count; i++)
        spacing +=
            sqrt(tt_neighbours_of(sample, sample->point_of_row[bar->points[i]])[neighbour].key);
    spacing =
        fmax(sample->unit * spacing / (double)bar->point_count, bar->birth / WIDEST_CHANCE_GAP);
    return (tt_candidate){{log(bar->death / spacing), local_dimension * bar->prominence,
                           log(log((double)sample->count))}};
}
