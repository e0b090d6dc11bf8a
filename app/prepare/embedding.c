#include "app/prepare/embedding.h"

#include <stdlib.h>

#include "topotip/preparation.h"
#include "topotip/umap.h"

static bool is_with(const input_series *series, const input_frame *frame,
                    const input_frame *first) {
    return series->options->embed == JOINT_UMAP || frame->time == first->time;
}

static bool gather(const input_series *series, const input_frame *first, buffer *points,
                   topotip_error *error) {
    size_t count = 0;
    for (size_t i = 0; i < series->store.frame_count; i++)
        count +=
            is_with(series, series->store.frames[i], first) ? series->store.frames[i]->count : 0;
    const double bytes = (double)count * (40 * (double)first->width + 800);
    if (count > TOPOTIP_MAX_UMAP_POINTS || (series->options->settings.memory_limit > 0 &&
                                            bytes > (double)series->options->settings.memory_limit))
        return TOO_LARGE(error,
                         "UMAP of %zu points needs %.3g GB of memory, and its limit is %d points; "
                         "keep fewer frames with " OPT("every=") ", or fewer rows",
                         count, bytes / 1e9, TOPOTIP_MAX_UMAP_POINTS);
    bool ok = true;
    for (size_t i = 0; ok && i < series->store.frame_count; i++) {
        const input_frame *frame = series->store.frames[i];
        loaded_frame loaded = {0};
        ok = !is_with(series, frame, first) ||
             (load_frame(&series->store, frame, &loaded, error) &&
              extend(points, loaded.values, frame->count * frame->width * sizeof(double), error));
        free_loaded(&loaded);
    }
    return ok;
}

static bool lay_out(const command_options *options, topotip_cloud cloud, uint64_t seed,
                    double *places, topotip_error *error) {
    topotip_settings settings = topotip_default_settings();
    settings.seed = seed;
    settings.threads = options->settings.threads;
    settings.cancel = options->settings.cancel;
    topotip_prepared *prepared = NULL;
    double *moments = calloc(2, cloud.dimension * sizeof *moments);
    bool ok = moments || OUT_OF_MEMORY(error);
    if (ok && options->standardize) {
        const topotip_preparation how = {.means = moments, .deviations = moments + cloud.dimension};
        ok =
            topotip_cloud_moments(cloud, moments, moments + cloud.dimension, error) == TOPOTIP_OK &&
            topotip_prepare_frame(&(topotip_frame){0, cloud, NULL}, &how, &prepared, error) ==
                TOPOTIP_OK;
    }
    ok = ok && topotip_umap(prepared ? prepared->frame.cloud : cloud, &settings, places, error) ==
                   TOPOTIP_OK;
    topotip_prepared_free(prepared);
    free(moments);
    return ok;
}

static bool store_places(const input_series *series, const input_frame *frame, const double *places,
                         frame_store *embedded, topotip_error *error) {
    input_frame *placed;
    loaded_frame loaded;
    bool ok = load_frame(&series->store, frame, &loaded, error) &&
              find_frame(embedded, frame->group, frame->time, &placed, error);
    if (ok) {
        placed->width = 2;
        placed->source = frame->source;
    }
    for (size_t i = 0; ok && i < frame->count; i++)
        ok = store_row(embedded, placed, loaded.numbers[i], places + 2 * i, loaded.weights[i],
                       loaded.labels[i], error);
    free_loaded(&loaded);
    return ok;
}

static bool embed_with(const input_series *series, const input_frame *first, uint64_t seed,
                       frame_store *embedded, topotip_error *error) {
    buffer points = {0};
    bool ok = gather(series, first, &points, error);
    const topotip_cloud cloud = {.coordinates = (const double *)points.data,
                                 .count = points.size / sizeof(double) / first->width,
                                 .dimension = first->width,
                                 .box = first->box};
    double *places = calloc(cloud.count + 1, 2 * sizeof *places);
    ok = ok && (places || OUT_OF_MEMORY(error)) &&
         lay_out(series->options, cloud, seed, places, error);
    for (size_t i = 0, done = 0; ok && i < series->store.frame_count; i++) {
        const input_frame *frame = series->store.frames[i];
        if (!is_with(series, frame, first))
            continue;
        ok = store_places(series, frame, places + 2 * done, embedded, error);
        done += frame->count;
    }
    free(places);
    free(points.data);
    return ok;
}

bool embed_frames(input_series *series, topotip_error *error) {
    frame_store embedded = {.scratch.in_memory = series->in_memory};
    bool ok = true;
    uint64_t seed = series->options->settings.seed;
    for (size_t i = 0; ok && i < series->store.frame_count; i++) {
        const input_frame *frame = series->store.frames[i];
        input_frame *placed;
        ok = find_frame(&embedded, frame->group, frame->time, &placed, error) &&
             (placed->count > 0 || embed_with(series, frame, seed++, &embedded, error));
    }
    free_store(&series->store);
    series->store = embedded;
    free_names(&series->axes);
    return ok && finish_store(&series->store, &(size_t){0}, error) &&
           copy_names(&series->axes, (const char *const[]){"umap1", "umap2"}, 2, error);
}
