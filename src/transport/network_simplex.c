/* Masses are whole numbers, and each row has a trifle more than its share (Orden's perturbation).
 * Then no arc of a tree is empty, every pivot gains, and none can recur. */
#include "transport/network_simplex.h"

#include <math.h>
#include <string.h>

#include "base/numbers.h"
#include "topotip/cancel.h"

#define NO_NODE SIZE_MAX

/* A unit of mass is this many trifles, which is over twice as many as there can be rows. */
static const int64_t UNIT = (int64_t)1 << 18, MAX_UNITS = (int64_t)1 << 44;

typedef struct tt_node {
    size_t parent, first_child, next_sibling, previous_sibling, depth;
    int64_t flow; /* between it and its parent, from the row to the column */
} node;

static void attach(node *nodes, size_t child, size_t parent, int64_t flow) {
    nodes[child].parent = parent;
    nodes[child].flow = flow;
    nodes[child].previous_sibling = NO_NODE;
    nodes[child].next_sibling = nodes[parent].first_child;
    if (nodes[parent].first_child != NO_NODE)
        nodes[nodes[parent].first_child].previous_sibling = child;
    nodes[parent].first_child = child;
}

static void detach(node *nodes, size_t child) {
    const node n = nodes[child];
    if (n.previous_sibling == NO_NODE)
        nodes[n.parent].first_child = n.next_sibling;
    else
        nodes[n.previous_sibling].next_sibling = n.next_sibling;
    if (n.next_sibling != NO_NODE)
        nodes[n.next_sibling].previous_sibling = n.previous_sibling;
}

/* The heaviest takes what rounding leaves over. */
static void round_masses(const double *masses, size_t count, int64_t total, int64_t *amounts) {
    size_t heaviest = 0;
    int64_t rest = total;
    for (size_t i = 0; i < count; i++) {
        amounts[i] = (int64_t)fmax(rint(masses[i] * (double)total), 1) * UNIT;
        rest -= amounts[i] / UNIT;
        heaviest = masses[i] > masses[heaviest] ? i : heaviest;
    }
    amounts[heaviest] += rest * UNIT;
}

/* The north-west corner rule: each arc exhausts its row or its column. */
static void start_tree(tt_network_simplex *plan, int64_t *amounts) {
    const size_t count = plan->rows + plan->columns;
    for (size_t i = 0; i < count; i++) {
        plan->nodes[i] = (node){.parent = NO_NODE, .first_child = NO_NODE};
        amounts[i] += i < plan->rows;
    }
    amounts[count - 1] += (int64_t)plan->rows;
    for (size_t arcs = 1, row = 0, column = plan->rows, newest = column; arcs < count; arcs++) {
        const int64_t flow = amounts[row] < amounts[column] ? amounts[row] : amounts[column];
        attach(plan->nodes, newest, newest == row ? column : row, flow);
        amounts[row] -= flow;
        amounts[column] -= flow;
        newest = amounts[row] == 0 ? ++row : ++column;
    }
}

topotip_status tt_network_simplex_init(tt_network_simplex *plan, tt_marginals m, tt_arena *arena) {
    *plan = (tt_network_simplex){.rows = m.rows,
                                 .columns = m.columns,
                                 .total = MAX_UNITS - MAX_UNITS % (int64_t)m.denominator};
    plan->nodes = TT_NEW(arena, node, m.rows + m.columns);
    plan->potentials = TT_NEW(arena, double, m.rows + m.columns);
    int64_t *amounts = TT_NEW(arena, int64_t, m.rows + m.columns);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    round_masses(m.row_masses, m.rows, plan->total, amounts);
    round_masses(m.column_masses, m.columns, plan->total, amounts + m.rows);
    start_tree(plan, amounts);
    return TOPOTIP_OK;
}

/* Of the arc between a node and its parent. */
static double *entry_at(const tt_network_simplex *plan, tt_matrix matrix, size_t child) {
    const size_t parent = plan->nodes[child].parent;
    return tt_row(matrix, tt_min(child, parent)) + (tt_max(child, parent) - plan->rows);
}

/* Along each arc of the tree the two potentials sum to its gain. */
static void price_subtree(tt_network_simplex *plan, tt_matrix gains, size_t top) {
    node *nodes = plan->nodes;
    for (size_t at = top;;) {
        if (nodes[at].parent != NO_NODE) {
            nodes[at].depth = nodes[nodes[at].parent].depth + 1;
            plan->potentials[at] = *entry_at(plan, gains, at) - plan->potentials[nodes[at].parent];
        }
        if (nodes[at].first_child != NO_NODE) {
            at = nodes[at].first_child;
            continue;
        }
        while (at != top && nodes[at].next_sibling == NO_NODE)
            at = nodes[at].parent;
        if (at == top)
            return;
        at = nodes[at].next_sibling;
    }
}

/* The best arc of the next row that has any better than `tolerance`. False if no row has. */
static bool find_arc(tt_network_simplex *plan, tt_matrix gains, double tolerance, size_t ends[2]) {
    const double *prices = plan->potentials + plan->rows;
    for (size_t tried = 0; tried < plan->rows; tried++) {
        const size_t row = plan->next_row = (plan->next_row + 1) % plan->rows;
        const double *row_gains = tt_row(gains, row);
        double best = plan->potentials[row] + tolerance;
        ends[0] = row;
        ends[1] = NO_NODE;
        for (size_t j = 0; j < plan->columns; j++)
            if (row_gains[j] - prices[j] > best) {
                best = row_gains[j] - prices[j];
                ends[1] = plan->rows + j;
            }
        if (ends[1] != NO_NODE)
            return true;
    }
    return false;
}

/* The new arc closes a cycle. On the way up from either end, flow is taken from every arc whose
 * lower node is of that end's kind. Returns the lower node of the one that empties first. */
static size_t push_flow(const tt_network_simplex *plan, const size_t ends[2], int64_t *amount) {
    node *nodes = plan->nodes;
    size_t emptied = NO_NODE;
    *amount = INT64_MAX;
    for (int pass = 0; pass < 2; pass++)
        for (size_t at[2] = {ends[0], ends[1]}; at[0] != at[1];) {
            const size_t side = nodes[at[1]].depth > nodes[at[0]].depth;
            node *lower = &nodes[at[side]];
            const bool loses = (at[side] >= plan->rows) == side;
            if (pass == 1) {
                lower->flow += loses ? -*amount : *amount;
            } else if (loses && lower->flow < *amount) {
                *amount = lower->flow;
                emptied = at[side];
            }
            at[side] = lower->parent;
        }
    return emptied;
}

/* The subtree under the emptied arc is turned over, to hang from the new one. */
static void pivot(tt_network_simplex *plan, tt_matrix gains, const size_t ends[2]) {
    node *nodes = plan->nodes;
    int64_t flow;
    const size_t emptied = push_flow(plan, ends, &flow), side = emptied >= plan->rows;
    for (size_t at = ends[side], parent = ends[!side]; parent != emptied;) {
        const node was = nodes[at];
        detach(nodes, at);
        attach(nodes, at, parent, flow);
        flow = was.flow;
        parent = at;
        at = was.parent;
    }
    price_subtree(plan, gains, ends[side]);
}

void tt_network_simplex_solve(tt_network_simplex *plan, tt_matrix gains, tt_matrix coupling) {
    double largest = 0;
    for (size_t i = 0; i < plan->rows; i++)
        for (size_t j = 0; j < plan->columns; j++)
            largest = fabs(tt_row(gains, i)[j]) > largest ? fabs(tt_row(gains, i)[j]) : largest;
    price_subtree(plan, gains, 0);
    size_t ends[2];
    while (!topotip_is_cancelled(plan->cancel) && find_arc(plan, gains, 1e-12 * largest, ends))
        pivot(plan, gains, ends);
    for (size_t i = 0; i < plan->rows; i++)
        memset(tt_row(coupling, i), 0, plan->columns * sizeof(double));
    for (size_t at = 1; at < plan->rows + plan->columns; at++) {
        const int64_t units = (plan->nodes[at].flow + UNIT / 2) / UNIT;
        *entry_at(plan, coupling, at) = (double)units / (double)plan->total;
    }
}
