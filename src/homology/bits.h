/* Sets of vertices as rows of bits, and a graph as a row per vertex. */
#ifndef TT_BITS_H
#define TT_BITS_H

#include "homology/filtration.h"

typedef uint64_t tt_word;
enum { TT_WORD_BITS = 64 };

static inline size_t tt_words_for(size_t bits) {
    return (bits + TT_WORD_BITS - 1) / TT_WORD_BITS;
}

static inline bool tt_bit(const tt_word *row, size_t index) {
    return (row[index / TT_WORD_BITS] >> (index % TT_WORD_BITS)) & 1;
}

static inline void tt_set_bit(tt_word *row, size_t index) {
    row[index / TT_WORD_BITS] |= (tt_word)1 << (index % TT_WORD_BITS);
}

/* The vertex of the lowest bit of `bits`, which is word number `word` of a row and is not 0. */
static inline uint32_t tt_lowest_bit(size_t word, tt_word bits) {
    return (uint32_t)(word * TT_WORD_BITS) + (uint32_t)__builtin_ctzll(bits);
}

typedef struct tt_graph {
    size_t words;
    tt_word *rows;
    /* After tt_find_lune: the common neighbours of the edge's ends, one per triangle on it. */
    tt_word *lune;
} tt_graph;

/* Without edges. Check arena->failed before use. */
static inline tt_graph tt_new_graph(size_t vertex_count, tt_arena *arena) {
    tt_graph graph = {.words = tt_words_for(vertex_count)};
    graph.rows = TT_NEW(arena, tt_word, vertex_count * graph.words);
    graph.lune = TT_NEW(arena, tt_word, graph.words);
    return graph;
}

static inline tt_word *tt_neighbours(const tt_graph *graph, uint32_t vertex) {
    return graph->rows + vertex * graph->words;
}

static inline void tt_add_edge(const tt_graph *graph, tt_edge edge) {
    tt_set_bit(tt_neighbours(graph, edge.high), edge.low);
    tt_set_bit(tt_neighbours(graph, edge.low), edge.high);
}

/* Fills graph->lune, and returns whether it has a vertex. */
static inline bool tt_find_lune(const tt_graph *graph, tt_edge edge) {
    const tt_word *a = tt_neighbours(graph, edge.high), *b = tt_neighbours(graph, edge.low);
    tt_word *lune = graph->lune, any = 0;
    for (size_t w = 0, words = graph->words; w < words; w++) {
        lune[w] = a[w] & b[w];
        any |= lune[w];
    }
    return any != 0;
}

/* The first vertex of the lune from `from` on, or TT_NONE. */
static inline uint32_t tt_next_in_lune(const tt_graph *graph, uint32_t from) {
    tt_word mask = ~(tt_word)0 << (from % TT_WORD_BITS);
    for (size_t w = from / TT_WORD_BITS; w < graph->words; w++) {
        const tt_word bits = graph->lune[w] & mask;
        if (bits)
            return tt_lowest_bit(w, bits);
        mask = ~(tt_word)0;
    }
    return TT_NONE;
}

#endif
