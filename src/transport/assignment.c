/* Shortest augmenting paths, with prices that keep every reduced cost non-negative. */
#include "transport/assignment.h"

#include <math.h>
#include <stdint.h>

#define UNASSIGNED SIZE_MAX

typedef struct search {
    tt_matrix gains;
    size_t *column_of_row, *row_of_column;
    double *prices, *distances; /* per column */
    size_t *reached_from;       /* per column, the row before it on the shortest path */
    size_t *columns;            /* all of them, the open ones first */
    size_t open;
} search;

/* Relaxes the open columns through `row`, which lies at `offset`, then closes and returns the
 * nearest. Among equals a free column ends the search soonest. */
static size_t close_nearest(search *s, size_t row, double offset) {
    const double *gains = tt_row(s->gains, row);
    size_t nearest = 0;
    double least = INFINITY;
    for (size_t k = 0; k < s->open; k++) {
        const size_t j = s->columns[k];
        const double distance = offset + s->prices[j] - gains[j];
        if (distance < s->distances[j]) {
            s->distances[j] = distance;
            s->reached_from[j] = row;
        }
        if (s->distances[j] < least ||
            (s->distances[j] == least && s->row_of_column[j] == UNASSIGNED)) {
            least = s->distances[j];
            nearest = k;
        }
    }
    const size_t column = s->columns[nearest];
    s->columns[nearest] = s->columns[--s->open];
    s->columns[s->open] = column;
    return column;
}

static void insert_row(search *s, size_t row) {
    s->open = s->gains.columns;
    for (size_t j = 0; j < s->open; j++) {
        s->columns[j] = j;
        s->distances[j] = INFINITY;
    }
    size_t column = close_nearest(s, row, 0);
    while (s->row_of_column[column] != UNASSIGNED) {
        const size_t holder = s->row_of_column[column];
        const double profit = tt_row(s->gains, holder)[column] - s->prices[column];
        column = close_nearest(s, holder, s->distances[column] + profit);
    }
    for (size_t k = s->open; k < s->gains.columns; k++)
        s->prices[s->columns[k]] += s->distances[column] - s->distances[s->columns[k]];

    s->column_of_row[row] = UNASSIGNED;
    while (column != UNASSIGNED) {
        const size_t taker = s->reached_from[column], given_up = s->column_of_row[taker];
        s->row_of_column[column] = taker;
        s->column_of_row[taker] = column;
        column = given_up;
    }
}

topotip_status tt_assign(tt_matrix gains, size_t *column_of_row) {
    tt_arena arena = {0};
    search s = {.gains = gains};
    s.column_of_row = column_of_row;
    s.row_of_column = TT_NEW(&arena, size_t, gains.columns);
    s.reached_from = TT_NEW(&arena, size_t, gains.columns);
    s.columns = TT_NEW(&arena, size_t, gains.columns);
    s.prices = TT_NEW(&arena, double, gains.columns);
    s.distances = TT_NEW(&arena, double, gains.columns);
    if (!arena.failed) {
        for (size_t j = 0; j < gains.columns; j++)
            s.row_of_column[j] = UNASSIGNED;
        for (size_t row = 0; row < gains.rows; row++)
            insert_row(&s, row);
    }
    tt_release(arena);
    return arena.failed ? TOPOTIP_NO_MEMORY : TOPOTIP_OK;
}
