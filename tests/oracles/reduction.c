#include "oracles/reduction.h"

enum { MOST_EDGES = MOST_VERTICES * (MOST_VERTICES - 1) / 2 };

typedef struct simplex {
    double key[4];      /* simplices enter in the lexicographic order of their keys */
    size_t vertices[3]; /* descending */
} simplex;

typedef struct complex {
    const sample *cloud;
    size_t vertex_count, edge_count;
    size_t rows[MOST_VERTICES];     /* the first row that holds each vertex */
    uint64_t copies[MOST_VERTICES]; /* all of them */
    simplex edges[MOST_EDGES];
    size_t ranks[MOST_VERTICES][MOST_VERTICES];
} complex;

static int compare_tuples(const double *a, const double *b, size_t count) {
    for (size_t k = 0; k < count; k++)
        if (a[k] != b[k])
            return a[k] < b[k] ? -1 : 1;
    return 0;
}

static int by_key(const void *a, const void *b) {
    return compare_tuples(((const simplex *)a)->key, ((const simplex *)b)->key, 4);
}

static int compare_rows(const sample *cloud, size_t a, size_t b) {
    return compare_tuples(cloud->x + a * cloud->dimension, cloud->x + b * cloud->dimension,
                          cloud->dimension);
}

static void list_vertices(complex *c, topotip_ties ties) {
    for (size_t row = 0; row < c->cloud->count; row++) {
        size_t place = 0;
        while (place < c->vertex_count && compare_rows(c->cloud, c->rows[place], row) != 0)
            place++;
        if (place == c->vertex_count) {
            c->vertex_count++;
            while (ties == TOPOTIP_TIES_GEOMETRIC && place > 0 &&
                   compare_rows(c->cloud, c->rows[place - 1], row) > 0) {
                c->rows[place] = c->rows[place - 1];
                c->copies[place] = c->copies[place - 1];
                place--;
            }
            c->rows[place] = row;
            c->copies[place] = 0;
        }
        c->copies[place] |= (uint64_t)1 << row;
    }
}

static void list_edges(complex *c) {
    for (size_t a = 0; a < c->vertex_count; a++)
        for (size_t b = 0; b < a; b++)
            c->edges[c->edge_count++] = (simplex){
                {distance_between(view(c->cloud), c->rows[a], c->rows[b]), -(double)a, -(double)b},
                {a, b}};
    qsort(c->edges, c->edge_count, sizeof(simplex), by_key);
    for (size_t rank = 0; rank < c->edge_count; rank++)
        c->ranks[c->edges[rank].vertices[0]][c->edges[rank].vertices[1]] = rank;
}

static simplex triangle(const complex *c, size_t a, size_t b, size_t d, topotip_ties ties) {
    const double x = (double)c->ranks[a][b], y = (double)c->ranks[a][d], z = (double)c->ranks[b][d];
    const double longest = fmax(x, fmax(y, z)), shortest = fmin(x, fmin(y, z));
    const double diameter = c->edges[(size_t)longest].key[0];
    if (ties == TOPOTIP_TIES_INDEX)
        return (simplex){{diameter, -(double)a, -(double)b, -(double)d}, {a, b, d}};
    return (simplex){{diameter, longest, x + y + z - longest - shortest, shortest}, {a, b, d}};
}

/* Returns the column's lowest entry once reduced, or MOST_EDGES if it vanishes. */
static size_t reduce(bool *column, bool (*reduced)[MOST_EDGES], size_t edge_count) {
    for (size_t low = edge_count; low-- > 0;) {
        if (!column[low])
            continue;
        if (!reduced[low][low]) {
            memcpy(reduced[low], column, MOST_EDGES);
            return low;
        }
        for (size_t e = 0; e <= low; e++)
            column[e] ^= reduced[low][e];
    }
    return MOST_EDGES;
}

static int longest_first(const void *left, const void *right) {
    const textbook_bar *a = left, *b = right;
    const double difference = (b->death - b->birth) - (a->death - a->birth);
    if (fabs(difference) > 1e-12 * (a->death - a->birth))
        return difference < 0 ? -1 : 1;
    return a->death_order < b->death_order ? -1 : 1;
}

size_t textbook_bars(const sample *cloud, topotip_ties ties, textbook_bar *bars) {
    static complex c;
    static simplex triangles[MOST_EDGES * (MOST_VERTICES - 2) / 3];
    static bool reduced[MOST_EDGES][MOST_EDGES]; /* by lowest entry */
    assert_true(cloud->count <= MOST_VERTICES);
    memset(reduced, 0, sizeof reduced);
    c = (complex){.cloud = cloud};
    list_vertices(&c, ties);
    list_edges(&c);
    size_t triangle_count = 0, bar_count = 0;
    for (size_t a = 0; a < c.vertex_count; a++)
        for (size_t b = 0; b < a; b++)
            for (size_t d = 0; d < b; d++)
                triangles[triangle_count++] = triangle(&c, a, b, d, ties);
    qsort(triangles, triangle_count, sizeof(simplex), by_key);

    for (size_t t = 0; t < triangle_count; t++) {
        const size_t *v = triangles[t].vertices;
        bool column[MOST_EDGES] = {false};
        column[c.ranks[v[0]][v[1]]] = column[c.ranks[v[0]][v[2]]] = column[c.ranks[v[1]][v[2]]] =
            true;
        const size_t low = reduce(column, reduced, c.edge_count);
        if (low == MOST_EDGES || c.edges[low].key[0] == triangles[t].key[0])
            continue;
        textbook_bar bar = {c.edges[low].key[0], triangles[t].key[0], t, 0, 0};
        for (size_t e = 0; e <= low; e++)
            if (column[e]) {
                bar.rows |= c.copies[c.edges[e].vertices[0]] | c.copies[c.edges[e].vertices[1]];
                bar.edge_count++;
            }
        bars[bar_count++] = bar;
    }
    c.cloud = NULL;
    qsort(bars, bar_count, sizeof *bars, longest_first);
    return bar_count;
}
