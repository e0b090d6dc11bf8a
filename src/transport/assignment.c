/* The Hungarian method by shortest augmenting paths. Each row is added by Dijkstra's search, with a
 * price per column that keeps every reduced cost non-negative. */
#include "transport/assignment.h"

#include <math.h>
#include <stdint.h>

#include "base/work.h"

#define UNASSIGNED SIZE_MAX

typedef struct path_search {
    tt_matrix gains;
    size_t *column_of_row, *row_of_column;
    double *prices, *distances; /* per column */
    size_t *reached_from;       /* per column, the row before it on the shortest path */
    size_t *columns;            /* all of them, the open ones first */
    size_t open;
} path_search;

/* Relaxes the open columns through `row`, which lies at `offset`, then closes and returns the
 * nearest. Among equals a free column ends the search soonest. */
static size_t close_nearest(path_search *search, size_t row, double offset) {
    const double *gains = tt_row(search->gains, row);
    size_t nearest = 0;
    double least = INFINITY;
    for (size_t k = 0; k < search->open; k++) {
        const size_t j = search->columns[k];
        const double distance = offset + search->prices[j] - gains[j];
        if (distance < search->distances[j]) {
            search->distances[j] = distance;
            search->reached_from[j] = row;
        }
        if (search->distances[j] < least ||
            (search->distances[j] == least && search->row_of_column[j] == UNASSIGNED)) {
            least = search->distances[j];
            nearest = k;
        }
    }
    const size_t column = search->columns[nearest];
    search->open--;
    search->columns[nearest] = search->columns[search->open];
    search->columns[search->open] = column;
    return column;
}

static void insert_row(path_search *search, size_t row) {
    search->open = search->gains.columns;
    for (size_t j = 0; j < search->open; j++) {
        search->columns[j] = j;
        search->distances[j] = INFINITY;
    }
    size_t column = close_nearest(search, row, 0);
    while (search->row_of_column[column] != UNASSIGNED) {
        const size_t assigned_row = search->row_of_column[column];
        const double profit = tt_row(search->gains, assigned_row)[column] - search->prices[column];
        column = close_nearest(search, assigned_row, search->distances[column] + profit);
    }
    for (size_t k = search->open; k < search->gains.columns; k++)
        search->prices[search->columns[k]] +=
            search->distances[column] - search->distances[search->columns[k]];

    search->column_of_row[row] = UNASSIGNED;
    while (column != UNASSIGNED) {
        const size_t new_row = search->reached_from[column],
                     old_column = search->column_of_row[new_row];
        search->row_of_column[column] = new_row;
        search->column_of_row[new_row] = column;
        column = old_column;
    }
}

topotip_status tt_assign(tt_matrix gains, const volatile int *cancel, size_t *column_of_row) {
    tt_arena arena = {0};
    path_search search = {.gains = gains};
    search.column_of_row = column_of_row;
    search.row_of_column = TT_NEW(&arena, size_t, gains.columns);
    search.reached_from = TT_NEW(&arena, size_t, gains.columns);
    search.columns = TT_NEW(&arena, size_t, gains.columns);
    search.prices = TT_NEW(&arena, double, gains.columns);
    search.distances = TT_NEW(&arena, double, gains.columns);
    if (!arena.failed) {
        for (size_t j = 0; j < gains.columns; j++)
            search.row_of_column[j] = UNASSIGNED;
        for (size_t row = 0; row < gains.rows && !topotip_is_cancelled(cancel); row++)
            insert_row(&search, row);
    }
    tt_release(arena);
    return arena.failed ? TOPOTIP_NO_MEMORY : tt_check_cancel(cancel);
}
