/* The flow z that is homologous to a cycle and has the least sum of t z^2 is a real cocycle divided
 * by t. A cocycle is a gradient plus one that vanishes on the spanning tree, and that one follows,
 * edge by edge, from its values on the birth edges of the living classes. So the unknowns are a
 * potential per vertex and a value per class, conjugate gradients find them, and no triangle is
 * listed. */
#include "homology/harmonic.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/work.h"
#include "homology/bits.h"

/* As shares of the largest flow: a flow counts in full from CAP on, and one under NOISE is the
 * solver's error. Conjugate gradients stop at a preconditioned residual of TOLERANCE. */
static const double CAP = 0.07, NOISE = 1e-7, TOLERANCE = 1e-10;

/* An edge's value is that of `from` times `factor`, summed over its rules, in order. */
typedef struct rule {
    uint32_t edge, from;
    double factor;
} rule;

typedef struct flow_problem {
    const tt_edge *edges;
    size_t vertex_count, edge_count, class_count;
    uint32_t *births; /* per living class */
    tt_list rules;
    double *conductances; /* per edge, 1 / t */
    double *values;       /* per edge, from its low end to its high end */
} flow_problem;

static topotip_status add_rule(flow_problem *problem, uint32_t edge, uint32_t from, double factor) {
    rule *entry = TT_APPEND(&problem->rules, rule);
    if (entry)
        *entry = (rule){edge, from, factor};
    return entry ? TOPOTIP_OK : TOPOTIP_NO_MEMORY;
}

/* A cocycle vanishes on the cycle of a class that has died. */
static topotip_status follow_birth(flow_problem *problem, tt_cycles *loops, const tt_pair *pairs,
                                   uint32_t rank) {
    const size_t pair = tt_pair_born_at(loops, tt_edge_simplex(loops->filtration, rank));
    if (pair == TT_NO_PAIR)
        return TOPOTIP_OK; /* an edge of the spanning tree */
    if (pairs[pair].death.size == 0 || pairs[pair].death.edge >= problem->edge_count) {
        problem->births[problem->class_count++] = rank;
        return TOPOTIP_OK;
    }
    tt_list cycle;
    TT_TRY(tt_cycle_of(loops, pair, &cycle));
    const tt_term *terms = cycle.items;
    for (size_t i = 1; i < cycle.count; i++)
        TT_TRY(add_rule(problem, rank, terms[i].simplex.edge,
                        -(double)terms[i].coefficient / (double)terms[0].coefficient));
    return TOPOTIP_OK;
}

/* An edge that closes a triangle has the sum of the other two sides' values. Also fills the
 * conductances, with t = 1 + the number of triangles on the edge. */
static topotip_status build_rules(flow_problem *problem, tt_cycles *loops, const tt_pair *pairs,
                                  const tt_graph *graph) {
    const tt_filtration *filtration = loops->filtration;
    for (uint32_t rank = 0; rank < problem->edge_count; rank++) {
        TT_TRY(tt_check_cancel_at(filtration->settings->cancel, rank));
        const tt_edge e = problem->edges[rank];
        const uint32_t apex = tt_find_lune(graph, e) ? tt_next_in_lune(graph, 0) : TT_NONE;
        tt_add_edge(graph, e);
        if (apex == TT_NONE) {
            TT_TRY(follow_birth(problem, loops, pairs, rank));
            continue;
        }
        TT_TRY(add_rule(problem, rank, tt_rank(filtration, e.low, apex), e.low < apex ? 1 : -1));
        TT_TRY(add_rule(problem, rank, tt_rank(filtration, apex, e.high), apex < e.high ? 1 : -1));
    }
    for (size_t rank = 0; rank < problem->edge_count; rank++) {
        int triangles = 0;
        tt_find_lune(graph, problem->edges[rank]);
        for (size_t w = 0; w < graph->words; w++)
            triangles += __builtin_popcountll(graph->lune[w]);
        problem->conductances[rank] = 1.0 / (1 + triangles);
    }
    return TOPOTIP_OK;
}

/* Sets problem->values to the flow of these unknowns: the potentials, and then the
 * classes' values. */
static void make_flow(const flow_problem *problem, const double *unknowns) {
    const rule *rules = problem->rules.items;
    memset(problem->values, 0, problem->edge_count * sizeof(double));
    for (size_t k = 0; k < problem->class_count; k++)
        problem->values[problem->births[k]] = unknowns[problem->vertex_count + k];
    for (size_t i = 0; i < problem->rules.count; i++)
        problem->values[rules[i].edge] += rules[i].factor * problem->values[rules[i].from];
    for (size_t e = 0; e < problem->edge_count; e++)
        problem->values[e] =
            problem->conductances[e] * (problem->values[e] + unknowns[problem->edges[e].high] -
                                        unknowns[problem->edges[e].low]);
}

/* The transpose: writes the boundary of the flow in problem->values, and then its part in each
 * class. */
static void read_flow(const flow_problem *problem, double *parts) {
    const rule *rules = problem->rules.items;
    memset(parts, 0, problem->vertex_count * sizeof *parts);
    for (size_t e = 0; e < problem->edge_count; e++) {
        parts[problem->edges[e].high] += problem->values[e];
        parts[problem->edges[e].low] -= problem->values[e];
    }
    for (size_t i = problem->rules.count; i-- > 0;)
        problem->values[rules[i].from] += rules[i].factor * problem->values[rules[i].edge];
    for (size_t k = 0; k < problem->class_count; k++)
        parts[problem->vertex_count + k] = problem->values[problem->births[k]];
}

/* Replaces the chain in problem->values by the flow, with a Jacobi preconditioner. `work` is five
 * rows of zeros, with a column per unknown. */
static topotip_status conjugate_gradients(const flow_problem *problem, const volatile int *cancel,
                                          tt_matrix work) {
    const size_t size = work.columns;
    double *unknowns = tt_row(work, 0), *residual = tt_row(work, 1), *direction = tt_row(work, 2),
           *response = tt_row(work, 3), *diagonal = tt_row(work, 4);
    for (size_t e = 0; e < problem->edge_count; e++) {
        diagonal[problem->edges[e].high] += problem->conductances[e];
        diagonal[problem->edges[e].low] += problem->conductances[e];
    }
    for (size_t i = 0; i < size; i++)
        if (diagonal[i] == 0)
            diagonal[i] = 1;
    read_flow(problem, residual);
    double previous = INFINITY;
    for (size_t step = 0; step < 20 * size; step++) {
        TT_TRY(tt_check_cancel(cancel));
        double error = 0;
        for (size_t i = 0; i < size; i++)
            error += tt_square(residual[i]) / diagonal[i];
        if (error <= tt_square(TOLERANCE))
            break;
        for (size_t i = 0; i < size; i++)
            direction[i] = residual[i] / diagonal[i] + error / previous * direction[i];
        make_flow(problem, direction);
        read_flow(problem, response);
        const double length = error / tt_dot(direction, response, size);
        for (size_t i = 0; i < size; i++) {
            unknowns[i] += length * direction[i];
            residual[i] -= length * response[i];
        }
        previous = error;
    }
    make_flow(problem, unknowns);
    return TOPOTIP_OK;
}

/* `degrees` starts as zeros. */
static void weigh_vertices(const flow_problem *problem, double *degrees, double *weights) {
    double largest = 0;
    for (size_t e = 0; e < problem->edge_count; e++) {
        problem->values[e] = fabs(problem->values[e]) / sqrt(problem->conductances[e]);
        largest = fmax(largest, problem->values[e]);
    }
    memset(weights, 0, problem->vertex_count * sizeof *weights);
    for (size_t e = 0; e < problem->edge_count; e++) {
        const double flow =
            problem->values[e] > NOISE * largest ? fmin(problem->values[e] / largest / CAP, 1) : 0;
        weights[problem->edges[e].high] += flow;
        weights[problem->edges[e].low] += flow;
        degrees[problem->edges[e].high]++;
        degrees[problem->edges[e].low]++;
    }
    for (size_t v = 0; v < problem->vertex_count; v++)
        weights[v] /= fmax(degrees[v], 1);
}

static topotip_status solve(flow_problem *problem, tt_cycles *loops, const tt_pair *pairs,
                            const tt_list *cycle, tt_arena *arena, double *weights) {
    const tt_graph graph = tt_new_graph(problem->vertex_count, arena);
    problem->births = TT_NEW(arena, uint32_t, loops->listed);
    problem->conductances = TT_NEW(arena, double, problem->edge_count);
    problem->values = TT_NEW(arena, double, problem->edge_count);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    TT_TRY(build_rules(problem, loops, pairs, &graph));
    const tt_matrix work = tt_new_matrix(arena, 6, problem->vertex_count + problem->class_count);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    for (size_t i = 0; i < cycle->count; i++)
        problem->values[tt_term_at(cycle, i)->simplex.edge] =
            (double)tt_term_at(cycle, i)->coefficient;
    TT_TRY(conjugate_gradients(problem, loops->filtration->settings->cancel, work));
    weigh_vertices(problem, tt_row(work, 5), weights);
    return TOPOTIP_OK;
}

topotip_status tt_harmonic_weights(tt_cycles *loops, const tt_pair *pairs, const tt_list *cycle,
                                   uint32_t edge_count, double *weights) {
    /* An edge has two values and about two rules, in a list that doubles as it grows. */
    if (!tt_has_room(loops->filtration,
                     (double)edge_count * (2 * sizeof(double) + 4 * sizeof(rule))))
        return TOPOTIP_TOO_LARGE;
    flow_problem problem = {.edges = loops->filtration->edges,
                            .vertex_count = loops->filtration->vertex_count,
                            .edge_count = edge_count};
    tt_arena arena = {0};
    const topotip_status status = solve(&problem, loops, pairs, cycle, &arena, weights);
    free(problem.rules.items);
    tt_release(arena);
    return status;
}
