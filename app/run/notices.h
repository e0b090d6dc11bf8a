/* What a user must be told even in a quiet run, a line each. */
#ifndef APP_RUN_NOTICES_H
#define APP_RUN_NOTICES_H

#include "app/run/results.h"

/* The rows and frames that were left out. */
void tell_of_omissions(const input_series *input, FILE *file);

/* Nothing, where the landmarks' covering radius is 0. */
void tell_of_cover(double radius, FILE *file);

/* Solves that did not converge, and bars that a threshold cut off. */
void warn_of_doubts(const group_results *result, FILE *file);
void warn_of_stop(const topotip_transport *transport, FILE *file);

#endif
