/* Tells whether a frame is a copy of another, without keeping either. A restart may write the atoms
 * in another order, and may have wrapped those that had left the box, which changes last digits. */
#ifndef APP_READ_FORMATS_FINGERPRINT_H
#define APP_READ_FORMATS_FINGERPRINT_H

#include "app/read/formats/atom_rows.h"

typedef struct fingerprint {
    uint64_t sum; /* over the atoms */
    size_t count;
    bool is_periodic[3];    /* per edge */
    bool is_shifted[3];     /* per axis, whether wrapping can change it */
    double to_shares[3][3]; /* the inverse of the edges */
    uint64_t seed;          /* the hash of the edges */
} fingerprint;

fingerprint begin_fingerprint(const lattice *box);
void add_atom(fingerprint *print, const atom_rows *rows, const input_row *row);
bool matches_sum(const fingerprint *print, uint64_t sum);

#endif
