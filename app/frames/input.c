#include "app/frames/input.h"

#include <math.h>
#include <stdlib.h>

const path_list *input_files(const input_series *series) {
    return series->in_memory ? NULL : &series->sources;
}

void pool_globe_deviations(const input_series *series, double *deviations) {
    const size_t channels = series->chosen.width + 1; /* which a delay repeats */
    for (size_t k = 0; series->conversion.is_on_globe && k < series->axes.width; k += channels) {
        double *globe = deviations + k;
        globe[0] = globe[1] = globe[2] = hypot(hypot(globe[0], globe[1]), globe[2]) / sqrt(2);
    }
}

size_t count_sampled(const input_series *series) {
    const size_t most = series->options->max_points;
    size_t count = 0;
    for (size_t i = 0; i < series->store.frame_count; i++)
        if (most > 0 && series->store.frames[i]->count > most)
            count++;
    return count;
}

void free_series(input_series *series) {
    free_names(&series->chosen);
    free_names(&series->axes);
    free_conversion(&series->conversion);
    free(series->time_name);
    free(series->id_name);
    free(series->weight_name);
    free(series->box);
    free_names(&series->channels);
    for (size_t i = 0; i < series->outline_count; i++) {
        free(series->outlines[i].group);
        free(series->outlines[i].stretches.data);
        free(series->outlines[i].windows.data);
        topotip_signal_plan_free(series->outlines[i].plan);
    }
    free(series->outlines);
    free_store(&series->store);
    free_store(&series->announced_times);
    free_paths(&series->sources);
}
