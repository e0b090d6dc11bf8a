#include "network/network.h"

#include <math.h>

#include "base/budget.h"
#include "base/error.h"
#include "homology/incremental.h"

static void mark_incidence(const tt_network *network, size_t *place_of_row) {
    for (size_t i = 0; i < network->incidence.rows; i++)
        place_of_row[network->sorted.rows[i]] = i;
    for (size_t cycle = 0; cycle < network->public.bar_count; cycle++) {
        const topotip_bar *bar = &network->public.bars[cycle];
        if (bar->weights)
            for (size_t row = 0; row < network->incidence.rows; row++)
                tt_row(network->incidence, place_of_row[row])[cycle] = bar->weights[row];
        else
            for (size_t i = 0; i < bar->point_count; i++)
                tt_row(network->incidence, place_of_row[bar->points[i]])[cycle] = 1;
    }
}

tt_workload tt_network_workload(topotip_cloud cloud, tt_stage stage,
                                const topotip_settings *settings) {
    tt_workload work = tt_workload_of(cloud, stage, settings);
    work.few_edges = tt_needs_no_table(cloud.count, cloud.dimension,
                                       !cloud.is_distances && !cloud.box, settings);
    return work;
}

topotip_status tt_refuse_holes(topotip_cloud cloud, const topotip_settings *settings,
                               topotip_error *error) {
    const tt_workload work = tt_network_workload(cloud, TT_HOMOLOGY, settings);
    return tt_refuse_midway(&work, "holes or gaps so wide, or so many, that they", error);
}

static topotip_status take_diagram(tt_network *network, topotip_cloud cloud,
                                   const topotip_settings *settings, const tt_diagram *known) {
    tt_workload work = tt_network_workload(cloud, TT_HOMOLOGY, settings);
    tt_diagram diagram;
    if (known)
        diagram = *known;
    else
        TT_TRY(tt_longest_bars(&network->sorted, settings, &network->arena, &diagram));
    network->public = (topotip_network){.bar_count = diagram.bar_count,
                                        .bars = diagram.bars,
                                        .box_bar_count = diagram.box_bar_count,
                                        .box_bars = diagram.box_bars,
                                        .total_length = diagram.total_length};
    work.cycles = diagram.bar_count;
    return tt_fits(&work) ? TOPOTIP_OK : TOPOTIP_TOO_LARGE;
}

static topotip_status build(tt_network *network, topotip_cloud cloud, const tt_diagram *known,
                            const topotip_settings *settings, tt_arena *scratch,
                            topotip_error *error) {
    topotip_network *public = &network->public;
    tt_arena *arena = &network->arena;
    TT_TRY(tt_sort_cloud(cloud, settings->cancel, arena, &network->sorted));
    TT_TRY(take_diagram(network, cloud, settings, known));

    public->cloud = cloud;
    network->incidence = tt_new_matrix(arena, cloud.count, public->bar_count);
    size_t *place_of_row = TT_NEW(scratch, size_t, cloud.count);
    double *lengths = TT_NEW(scratch, double, public->bar_count);
    if (arena->failed || scratch->failed)
        return TOPOTIP_NO_MEMORY;
    mark_incidence(network, place_of_row);
    for (size_t i = 0; i < public->bar_count; i++)
        lengths[i] = public->bars[i].death - public->bars[i].birth;
    const topotip_hypergraph hypergraph = {cloud.count, public->bar_count,
                                           network->incidence.values, lengths};
    return topotip_hypergraph_entropies(hypergraph, settings->gamma, &public->entropies, error);
}

/* Borrows the cloud, and takes over the arena. */
static topotip_status create(topotip_cloud cloud, const topotip_settings *settings,
                             const tt_diagram *known, tt_arena arena, topotip_network **result,
                             topotip_error *error) {
    tt_arena scratch = {0};
    tt_network *network = TT_NEW(&arena, tt_network, 1);
    if (arena.failed) {
        tt_release(arena);
        return tt_explain(TOPOTIP_NO_MEMORY, error);
    }
    *network = (tt_network){.settings = *settings, .arena = arena};
    network->settings.cancel = NULL; /* the caller's flag need not outlive this call */
    const topotip_status status = build(network, cloud, known, settings, &scratch, error);
    tt_release(scratch);
    if (status == TOPOTIP_OK)
        *result = &network->public;
    else
        tt_release(network->arena);
    if (status == TOPOTIP_TOO_LARGE)
        tt_refuse_holes(cloud, settings, error);
    return tt_explain(status, error);
}

topotip_status tt_network_with_bars(topotip_cloud cloud, const topotip_settings *settings,
                                    const tt_diagram *known, tt_arena arena,
                                    topotip_network **result, topotip_error *error) {
    const topotip_cloud copy = tt_copy_rows(cloud, NULL, cloud.count, &arena);
    return create(copy, settings, known, arena, result, error);
}

static topotip_status check_input(topotip_cloud cloud, const topotip_settings *settings,
                                  topotip_error *error) {
    TT_TRY(topotip_check_settings(settings, error));
    TT_TRY(tt_check_values(cloud, error));
    const tt_workload work = tt_network_workload(cloud, TT_HOMOLOGY, settings);
    return tt_check_budget(&work, error);
}

topotip_status topotip_network_create(topotip_cloud cloud, const topotip_settings *settings,
                                      topotip_network **result, topotip_error *error) {
    *result = NULL;
    TT_TRY(check_input(cloud, settings, error));
    return tt_network_with_bars(cloud, settings, NULL, (tt_arena){0}, result, error);
}

topotip_status topotip_network_create_borrowing(topotip_cloud cloud,
                                                const topotip_settings *settings,
                                                topotip_network **result, topotip_error *error) {
    *result = NULL;
    TT_TRY(check_input(cloud, settings, error));
    return create(cloud, settings, NULL, (tt_arena){0}, result, error);
}

void topotip_network_free(topotip_network *network) {
    if (network)
        tt_release(tt_network_of(network)->arena);
}
