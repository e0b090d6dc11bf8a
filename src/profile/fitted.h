/* Written by `make calibrate`. Do not edit. */
#ifndef TT_PROFILE_FITTED_H
#define TT_PROFILE_FITTED_H

/* Per dimension, a weight for each of a candidate's terms, and then a constant. */
static const double TT_SCORE_WEIGHTS[3][4] = {
    {2.632, -5.268, -8.291, 11.275}, /* clusters */
    {4.390, 2.124, -6.547, 3.274},   /* loops */
    {12.195, 1.575, -5.135, -1.940}, /* cavities */
};

#endif
