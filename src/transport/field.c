#include "transport/field.h"

#include <math.h>

#include "base/numbers.h"
#include "base/work.h"
#include "network/entropy.h"
#include "network/network.h"
#include "transport/assignment.h"
#include "transport/kernel.h"

topotip_status tt_match_cycles(tt_matrix gains, size_t *partners) {
    /* A pair that would lose is as good as none, so a gain of 0 stands for the diagonal. */
    tt_arena arena = {0};
    const tt_matrix padded = tt_new_matrix(&arena, gains.rows, tt_max(gains.rows, gains.columns));
    if (arena.failed)
        return TOPOTIP_NO_MEMORY;
    for (size_t v = 0; v < gains.rows; v++)
        for (size_t u = 0; u < gains.columns; u++)
            tt_row(padded, v)[u] = fmax(tt_entry(gains, v, u), 0);
    const topotip_status status = tt_assign(padded, NULL, partners);
    for (size_t v = 0; v < gains.rows && status == TOPOTIP_OK; v++)
        if (tt_row(padded, v)[partners[v]] == 0)
            partners[v] = TOPOTIP_DIAGONAL;
    tt_release(arena);
    return status;
}

static double cycle_entropy(tt_matrix incidence, size_t cycle) {
    return tt_entropy(incidence.values + cycle, incidence.rows, incidence.stride) /
           log((double)incidence.rows); /* a cloud with a bar has two points or more */
}

void tt_point_field(const topotip_network *reference, const topotip_network *target,
                    const size_t *partners, double *field) {
    const tt_matrix before = tt_network_of(reference)->incidence;
    const tt_matrix after = tt_network_of(target)->incidence;
    const size_t *rows = tt_network_of(target)->sorted.rows;
    for (size_t v = 0; v < after.columns; v++) {
        if (partners[v] == TOPOTIP_DIAGONAL)
            continue;
        const double change = fabs(cycle_entropy(after, v) - cycle_entropy(before, partners[v]));
        double size = 0;
        for (size_t i = 0; i < after.rows; i++)
            size += tt_row(after, i)[v];
        if (size == 0)
            continue;
        for (size_t i = 0; i < after.rows; i++)
            field[rows[i]] += change * tt_row(after, i)[v] / size;
    }
}

topotip_status tt_geom_field(const topotip_network *reference, const topotip_network *target,
                             const size_t *origins, const topotip_settings *settings, double scale,
                             double *field) {
    /* In a larger frame, the mean is over about this many points, evenly spaced in sorted order. */
    enum { MAX_OTHERS = 2048 };
    const tt_sorted_cloud *before = &tt_network_of(reference)->sorted,
                          *after = &tt_network_of(target)->sorted;
    tt_arena arena = {0};
    size_t *places = TT_NEW(&arena, size_t, before->count);
    const tt_kernel old_kernel = tt_kernel_of(before, settings->kernel, scale, &arena),
                    new_kernel = tt_kernel_of(after, settings->kernel, scale, &arena);
    if (arena.failed) {
        tt_release(arena);
        return TOPOTIP_NO_MEMORY;
    }
    for (size_t i = 0; i < before->count; i++)
        places[before->rows[i]] = i;
    for (size_t i = 0; i < after->count && !tt_is_cancelled(settings); i++) {
        const size_t origin = origins[after->rows[i]];
        double sum = 0, mass = 0;
        for (size_t j = 0; j < after->count && origin != SIZE_MAX;
             j += 1 + after->count / MAX_OTHERS) {
            const size_t other = origins[after->rows[j]];
            if (other == SIZE_MAX)
                continue;
            mass += after->masses[j];
            sum += after->masses[j] *
                   tt_square(tt_kernel_entry(&new_kernel, i, j) -
                             tt_kernel_entry(&old_kernel, places[origin], places[other]));
        }
        field[after->rows[i]] = mass > 0 ? sum / mass : 0;
    }
    tt_release(arena);
    return tt_check_cancel(settings->cancel);
}
