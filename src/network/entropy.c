#include "network/entropy.h"

#include <math.h>

#include "base/error.h"
#include "base/linalg.h"
#include "topotip/network.h"

double tt_entropy(const double *weights, size_t count, size_t stride) {
    double total = 0, entropy = 0;
    for (size_t i = 0; i < count; i++)
        total += fmax(weights[i * stride], 0);
    for (size_t i = 0; i < count; i++) {
        const double share = total > 0 ? weights[i * stride] / total : 0;
        if (share > 0)
            entropy -= share * log(share);
    }
    return entropy;
}

/* entropy / log(the number of positive weights), or 0 for fewer than two. */
static double share_of_bound(double entropy, const double *weights, size_t count) {
    size_t active = 0;
    for (size_t i = 0; i < count; i++)
        if (weights[i] > 0)
            active++;
    return active > 1 ? fmin(entropy / log((double)active), 1) : 0;
}

static topotip_status check_weights(const char *name, const double *weights, size_t count,
                                    topotip_error *error) {
    for (size_t i = 0; i < count; i++)
        if (!(weights[i] >= 0 && isfinite(weights[i])))
            return TT_FAIL(error, TOPOTIP_BAD_INPUT,
                           "%s %zu is %g, but must be finite and not negative", name, i,
                           weights[i]);
    return TOPOTIP_OK;
}

static topotip_status measure(topotip_hypergraph graph, double gamma, tt_arena *scratch,
                              topotip_entropies *out) {
    const size_t points = graph.point_count, cycles = graph.cycle_count;
    const tt_matrix incidence = tt_view((double *)graph.incidence, points, cycles);
    double *degrees = TT_NEW(scratch, double, points), *sizes = TT_NEW(scratch, double, cycles);
    double *spectrum = TT_NEW(scratch, double, cycles);
    const tt_matrix overlaps = tt_new_matrix(scratch, cycles, cycles);
    if (scratch->failed)
        return TOPOTIP_NO_MEMORY;
    for (size_t i = 0; i < points; i++)
        for (size_t u = 0; u < cycles; u++) {
            degrees[i] += tt_row(incidence, i)[u];
            sizes[u] += tt_row(incidence, i)[u];
        }
    /* The paper's points x points matrix has the same non-zero eigenvalues as this small one. */
    tt_product(1, tt_transposed(incidence), incidence, overlaps);
    TT_TRY(tt_eigen(overlaps, false, spectrum));

    out->pe = tt_entropy(graph.bar_lengths, cycles, 1);
    out->he_v_nats = tt_entropy(degrees, points, 1);
    out->he_e_nats = tt_entropy(sizes, cycles, 1);
    out->he_v = share_of_bound(out->he_v_nats, degrees, points);
    out->he_e = share_of_bound(out->he_e_nats, sizes, cycles);
    out->he_sym = gamma * out->he_v + (1 - gamma) * out->he_e;
    out->he_spectral = tt_entropy(spectrum, cycles, 1) / log(2);
    return TOPOTIP_OK;
}

topotip_status topotip_hypergraph_entropies(topotip_hypergraph hypergraph, double gamma,
                                            topotip_entropies *entropies, topotip_error *error) {
    topotip_settings settings = topotip_default_settings();
    settings.gamma = gamma;
    TT_TRY(topotip_check_settings(&settings, error));
    TT_TRY(check_weights("incidence", hypergraph.incidence,
                         hypergraph.point_count * hypergraph.cycle_count, error));
    TT_TRY(check_weights("bar length", hypergraph.bar_lengths, hypergraph.cycle_count, error));
    tt_arena scratch = {0};
    const topotip_status status = measure(hypergraph, gamma, &scratch, entropies);
    tt_release(scratch);
    return tt_explain(status, error);
}
