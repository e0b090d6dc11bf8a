#include "geodesic/matching.h"

#include "base/numbers.h"
#include "network/network.h"
#include "transport/assignment.h"

topotip_status tt_round_coupling(const topotip_network *from, const topotip_network *to,
                                 const double *coupling, size_t *pairs) {
    const bool swapped = to->cloud.count > from->cloud.count;
    const tt_matrix given = tt_view((double *)coupling, from->cloud.count, to->cloud.count);
    const tt_matrix mass = swapped ? tt_transposed(given) : given;
    /* Sorted order, so that the rows' order cannot break a tie. */
    const size_t *large_rows = tt_network_of(swapped ? to : from)->sorted.rows;
    const size_t *small_rows = tt_network_of(swapped ? from : to)->sorted.rows;
    const size_t large = mass.rows, small = mass.columns;

    /* Each point of the smaller cloud has large / small seats that must be taken, and one more that
     * may be. A penalty above any mass keeps the second kind for last. */
    const size_t required = large / small * small;
    const double penalty = 2 / (double)large;
    tt_arena arena = {0};
    const tt_matrix gains = tt_new_matrix(&arena, large, tt_round_up(large, small));
    size_t *seats = TT_NEW(&arena, size_t, large);
    for (size_t i = 0; i < large && !arena.failed; i++)
        for (size_t seat = 0; seat < gains.columns; seat++)
            tt_row(gains, i)[seat] = tt_entry(mass, large_rows[i], small_rows[seat % small]) -
                                     (seat < required ? 0 : penalty);
    const topotip_status status = arena.failed ? TOPOTIP_NO_MEMORY : tt_assign(gains, seats);
    for (size_t i = 0; i < large && status == TOPOTIP_OK; i++) {
        pairs[2 * large_rows[i] + swapped] = large_rows[i];
        pairs[2 * large_rows[i] + !swapped] = small_rows[seats[i] % small];
    }
    tt_release(arena);
    return status;
}
