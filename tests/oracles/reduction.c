#include "oracles/reduction.h"

enum { MOST_COFACES = 20000, KEY = 7 };

typedef struct simplex {
    double key[KEY];   /* simplices enter in the lexicographic order of their keys */
    uint64_t vertices; /* a bit for each */
} simplex;

typedef struct complex {
    const sample *cloud;
    size_t vertex_count;
    size_t rows[MOST_VERTICES];     /* the first row that holds each vertex */
    uint64_t copies[MOST_VERTICES]; /* all of them */
    size_t ranks[MOST_VERTICES][MOST_VERTICES];
} complex;

static int compare_tuples(const double *a, const double *b, size_t count) {
    for (size_t k = 0; k < count; k++)
        if (a[k] != b[k])
            return a[k] < b[k] ? -1 : 1;
    return 0;
}

static int by_key(const void *a, const void *b) {
    return compare_tuples(((const simplex *)a)->key, ((const simplex *)b)->key, KEY);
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

static int descending(const void *a, const void *b) {
    return compare_tuples(b, a, 1);
}

static simplex make_simplex(const complex *c, uint64_t vertices, topotip_ties ties) {
    simplex s = {.vertices = vertices};
    size_t place = 1;
    for (size_t a = c->vertex_count; a-- > 0;) {
        if (!(vertices >> a & 1))
            continue;
        if (ties == TOPOTIP_TIES_INDEX)
            s.key[place++] = -(double)a;
        for (size_t b = 0; b < a; b++) {
            if (!(vertices >> b & 1))
                continue;
            s.key[0] = fmax(s.key[0], distance_between(view(c->cloud), c->rows[a], c->rows[b]));
            if (ties == TOPOTIP_TIES_GEOMETRIC)
                s.key[place++] = (double)c->ranks[a][b];
        }
    }
    if (ties == TOPOTIP_TIES_GEOMETRIC)
        qsort(s.key + 1, place - 1, sizeof(double), descending);
    return s;
}

/* Every set of `size` vertices, in the order of entry. Returns their number. */
static size_t list_simplices(const complex *c, int size, topotip_ties ties, simplex *list,
                             size_t room) {
    size_t count = 0;
    for (uint64_t set = ((uint64_t)1 << size) - 1; set >> c->vertex_count == 0;) {
        assert_true(count < room);
        list[count++] = make_simplex(c, set, ties);
        const uint64_t lowest = set & -set, carried = set + lowest; /* the next with as many bits */
        set = carried | ((set ^ carried) >> 2) / lowest;
    }
    qsort(list, count, sizeof *list, by_key);
    return count;
}

/* Returns the column's lowest entry once reduced, or MOST_FACES if it vanishes. */
static size_t reduce(bool *column, bool (*reduced)[MOST_FACES], size_t face_count) {
    for (size_t low = face_count; low-- > 0;) {
        if (!column[low])
            continue;
        if (!reduced[low][low]) {
            memcpy(reduced[low], column, MOST_FACES);
            return low;
        }
        for (size_t e = 0; e <= low; e++)
            column[e] ^= reduced[low][e];
    }
    return MOST_FACES;
}

static int longest_first(const void *left, const void *right) {
    const textbook_bar *a = left, *b = right;
    const double difference = (b->death - b->birth) - (a->death - a->birth);
    if (fabs(difference) > 1e-12 * (a->death - a->birth))
        return difference < 0 ? -1 : 1;
    return a->death_order < b->death_order ? -1 : 1;
}

size_t textbook_bars(const sample *cloud, int dimension, topotip_ties ties, textbook_bar *bars) {
    static simplex faces[MOST_FACES], cofaces[MOST_COFACES];
    static bool reduced[MOST_FACES][MOST_FACES]; /* by lowest entry */
    assert_true(cloud->count <= MOST_VERTICES);
    memset(reduced, 0, sizeof reduced);
    complex c = {.cloud = cloud};
    list_vertices(&c, ties);
    for (size_t rank = list_simplices(&c, 2, TOPOTIP_TIES_INDEX, faces, MOST_FACES); rank-- > 0;)
        c.ranks[(size_t)-faces[rank].key[1]][(size_t)-faces[rank].key[2]] = rank;
    const size_t face_count = list_simplices(&c, dimension + 1, ties, faces, MOST_FACES),
                 coface_count = list_simplices(&c, dimension + 2, ties, cofaces, MOST_COFACES);
    size_t bar_count = 0;
    for (size_t t = 0; t < coface_count; t++) {
        bool column[MOST_FACES];
        for (size_t e = 0; e < MOST_FACES; e++)
            column[e] = e < face_count && (faces[e].vertices & ~cofaces[t].vertices) == 0;
        const size_t low = reduce(column, reduced, face_count);
        if (low == MOST_FACES || faces[low].key[0] == cofaces[t].key[0])
            continue;
        textbook_bar bar = {faces[low].key[0], cofaces[t].key[0], t, 0, 0};
        for (size_t e = 0; e <= low; e++) {
            bar.simplex_count += column[e];
            for (size_t v = 0; column[e] && v < c.vertex_count; v++)
                bar.rows |= faces[e].vertices >> v & 1 ? c.copies[v] : 0;
        }
        bars[bar_count++] = bar;
    }
    qsort(bars, bar_count, sizeof *bars, longest_first);
    return bar_count;
}
