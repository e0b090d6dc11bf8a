/* Masses are integers, in multiples of UNIT. Orden's perturbation adds 1 to each row's supply, and
 * the number of rows to the last column's demand. No arc of a spanning tree then has a flow of 0,
 * so every pivot improves the objective and the method cannot cycle. */
#include "transport/network_simplex.h"

#include <math.h>
#include <string.h>

#include "base/numbers.h"
#include "topotip/cancel.h"

#define NO_NODE SIZE_MAX

/* UNIT is at least twice the number of rows, so rounding a flow to units removes
 * the perturbation. */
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

/* Rounds the masses to at least one unit each, with a sum of `total`. The largest takes the
 * remainder. */
static void round_masses(const double *masses, size_t count, int64_t total, int64_t *amounts) {
    size_t heaviest = 0;
    int64_t rest = total;
    for (size_t i = 0; i < count; i++) {
        amounts[i] = (int64_t)fmax(rint(masses[i] * (double)total), 1) * UNIT;
        rest -= amounts[i] / UNIT;
        if (masses[i] > masses[heaviest])
            heaviest = i;
    }
    amounts[heaviest] += rest * UNIT;
}

/* The north-west corner rule: each arc exhausts its row or its column. */
static void start_tree(tt_network_simplex *plan, int64_t *amounts) {
    const size_t count = plan->rows + plan->columns;
    for (size_t i = 0; i < count; i++) {
        plan->nodes[i] = (node){.parent = NO_NODE, .first_child = NO_NODE};
        if (i < plan->rows)
            amounts[i] += 1;
    }
    amounts[count - 1] += (int64_t)plan->rows;
    size_t row = 0, column = plan->rows, newest = column;
    for (size_t arcs = 1; arcs < count; arcs++) {
        const int64_t flow = amounts[row] < amounts[column] ? amounts[row] : amounts[column];
        attach(plan->nodes, newest, newest == row ? column : row, flow);
        amounts[row] -= flow;
        amounts[column] -= flow;
        if (amounts[row] == 0) {
            row++;
            newest = row;
        } else {
            column++;
            newest = column;
        }
    }
}

topotip_status tt_network_simplex_init(tt_network_simplex *plan, tt_marginals marginals,
                                       const volatile int *cancel, tt_arena *arena) {
    *plan = (tt_network_simplex){.rows = marginals.rows,
                                 .columns = marginals.columns,
                                 .total = MAX_UNITS - MAX_UNITS % (int64_t)marginals.denominator,
                                 .cancel = cancel};
    plan->nodes = TT_NEW(arena, node, marginals.rows + marginals.columns);
    plan->potentials = TT_NEW(arena, double, marginals.rows + marginals.columns);
    int64_t *amounts = TT_NEW(arena, int64_t, marginals.rows + marginals.columns);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    round_masses(marginals.row_masses, marginals.rows, plan->total, amounts);
    round_masses(marginals.column_masses, marginals.columns, plan->total, amounts + marginals.rows);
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
    size_t at = top;
    for (;;) {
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
        const size_t row = (plan->next_row + 1) % plan->rows;
        plan->next_row = row;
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

/* Of the entering arc's two ends, and so of the paths from them up to their common ancestor. */
enum { ROW_END, COLUMN_END };

static size_t end_of_same_kind(const tt_network_simplex *plan, size_t node_number) {
    return node_number < plan->rows ? ROW_END : COLUMN_END;
}

static size_t deeper_end(const node *nodes, const size_t at[2]) {
    return nodes[at[COLUMN_END]].depth > nodes[at[ROW_END]].depth ? COLUMN_END : ROW_END;
}

/* The entering arc closes a cycle. On the path up from either end, an arc loses flow if its lower
 * node is of that end's kind, and gains otherwise. Returns the lower node of the arc that empties
 * first. */
static size_t find_leaving_arc(const tt_network_simplex *plan, const size_t ends[2]) {
    const node *nodes = plan->nodes;
    size_t leaving = NO_NODE, at[2] = {ends[ROW_END], ends[COLUMN_END]};
    int64_t least = INT64_MAX;
    while (at[ROW_END] != at[COLUMN_END]) {
        const size_t side = deeper_end(nodes, at), lower = at[side];
        if (end_of_same_kind(plan, lower) == side && nodes[lower].flow < least) {
            least = nodes[lower].flow;
            leaving = lower;
        }
        at[side] = nodes[lower].parent;
    }
    return leaving;
}

static void push_flow(const tt_network_simplex *plan, const size_t ends[2], int64_t amount) {
    node *nodes = plan->nodes;
    size_t at[2] = {ends[ROW_END], ends[COLUMN_END]};
    while (at[ROW_END] != at[COLUMN_END]) {
        const size_t side = deeper_end(nodes, at), lower = at[side];
        nodes[lower].flow += end_of_same_kind(plan, lower) == side ? -amount : amount;
        at[side] = nodes[lower].parent;
    }
}

/* The subtree under the leaving arc is re-rooted, and hung from the entering arc. */
static void pivot(tt_network_simplex *plan, tt_matrix gains, const size_t ends[2]) {
    node *nodes = plan->nodes;
    const size_t leaving = find_leaving_arc(plan, ends), side = end_of_same_kind(plan, leaving);
    int64_t flow = nodes[leaving].flow;
    push_flow(plan, ends, flow);
    size_t at = ends[side], parent = ends[side == ROW_END ? COLUMN_END : ROW_END];
    while (parent != leaving) {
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
