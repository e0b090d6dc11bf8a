/* The answers about one cloud, and about two. */
#ifndef APP_RUN_CLOUDS_H
#define APP_RUN_CLOUDS_H

#include "app/prepare/groups.h"
#include "topotip/transport.h"

/* An input of one frame, with its network. */
typedef struct measured_cloud {
    input_group group;
    topotip_prepared *prepared;
    point_names names;
    topotip_network *network;
} measured_cloud;

bool check_is_one_cloud(const input_series *input, topotip_error *error);

/* Start from all zeros, and free the cloud on failure too. */
bool measure_cloud(const input_series *input, measured_cloud *cloud, topotip_error *error);
void free_cloud(measured_cloud *cloud);

/* Goes through a network's own bars and its box's together, longest first. Start from all zeros but
 * the network. */
typedef struct bar_iterator {
    const topotip_network *network;
    size_t own_taken, box_taken;
    bool is_of_box; /* the last one */
} bar_iterator;

/* NULL after the last. */
const topotip_bar *next_bar(bar_iterator *bars);

/* From a value per point to one per row of the input, up to the last that was used. A row that was
 * left out has NaN, and one that has a landmark takes its value. Free the result. */
double *values_by_row(const measured_cloud *cloud, const double *values, size_t *row_count);

typedef struct comparison {
    measured_cloud reference, target;
    topotip_transport *transport;
} comparison;

/* At the scale of the first, and standardised as it is. Start from all zeros, and free the
 * comparison on failure too. */
bool compare_clouds(const input_series inputs[2], bool keep_couplings, comparison *pair,
                    topotip_error *error);
void free_comparison(comparison *pair);

/* The larger of the two clouds'. */
double covering_radius_of(const comparison *pair);

typedef struct matrix_view {
    const double *values;
    size_t rows, columns, stride;
} matrix_view;

matrix_view point_coupling_of(const comparison *pair);
/* With a last row or column for the diagonal where that has mass: if the other cloud has bars. */
matrix_view cycle_coupling_of(const comparison *pair);

#endif
