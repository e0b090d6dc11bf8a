/* Written by `make calibrate`. Do not edit. */
#ifndef TT_EVENTS_FITTED_H
#define TT_EVENTS_FITTED_H

/* Per test, the a and b of log p = a - b strength. */
static const double TT_TAILS[5][2] = {
    {-1.436, 0.877}, /* any step */
    {-3.919, 0.593}, /* a recent step */
    {-0.204, 0.626}, /* a drift */
    {1.459, 0.856},  /* a recent drift */
    {6.889, 5.396},  /* separation */
};

#endif
