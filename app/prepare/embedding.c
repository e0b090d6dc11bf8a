#include "app/prepare/embedding.h"

#include <math.h>
#include <stdlib.h>

#include "topotip/preparation.h"
#include "topotip/umap.h"

/* An allowance for the copies of the points, and for UMAP's graph of neighbours. */
enum { BYTES_PER_VALUE = 56, BYTES_PER_POINT = 1000 };

/* UMAP starts from the principal axes of so many points, whose decomposition takes this too. */
enum { SAMPLED_POINTS = 1000, BYTES_PER_SAMPLED_VALUE = 56 };

static bool is_embedded_with(const input_series *series, const input_frame *frame,
                             const input_frame *first) {
    return series->options->embed == JOINT_UMAP || frame->time == first->time;
}

/* A sample is taken after the embedding, and so is no remedy. */
static bool check_size(const input_series *series, const input_frame *first, topotip_error *error) {
    size_t count = 0, largest = 0;
    for (size_t i = 0; i < series->store.frame_count; i++) {
        const input_frame *frame = series->store.frames[i];
        if (is_embedded_with(series, frame, first)) {
            count += frame->count;
            largest = frame->count > largest ? frame->count : largest;
        }
    }
    const double per_point = BYTES_PER_VALUE * (double)first->width + BYTES_PER_POINT;
    const size_t limit = series->options->settings.memory_limit;
    const double per_sampled = BYTES_PER_SAMPLED_VALUE * (double)first->width;
    const double fitting = fmax((double)limit / (per_point + per_sampled),
                                ((double)limit - SAMPLED_POINTS * per_sampled) / per_point);
    const double most = fmin(limit > 0 ? floor(fitting) : INFINITY, TOPOTIP_MAX_UMAP_POINTS);
    const double needed =
        (double)count * per_point + fmin((double)count, SAMPLED_POINTS) * per_sampled;
    if ((double)count <= most)
        return true;
    if (count > TOPOTIP_MAX_UMAP_POINTS)
        set_failure(error, TOPOTIP_TOO_LARGE, "UMAP of %zu points is past the limit of %d", count,
                    TOPOTIP_MAX_UMAP_POINTS);
    else
        set_failure(error, TOPOTIP_TOO_LARGE,
                    "UMAP of %zu points needs about %.3g GB of memory, and %.3g GB is available",
                    count, needed / 1e9, (double)limit / 1e9);
    extend_failure(error, "; use " OPT("embed='none'"));
    if (series->options->command == RUN && 2 * (double)largest <= most)
        extend_failure(error, ", or keep at most %.0f frames with " OPT("every="),
                       floor(most / (double)largest));
    return false;
}

/* Appends the points of all the frames that are embedded together with `first`. */
static bool gather(const input_series *series, const input_frame *first, buffer *points,
                   topotip_error *error) {
    bool ok = check_size(series, first, error);
    for (size_t i = 0; ok && i < series->store.frame_count; i++) {
        const input_frame *frame = series->store.frames[i];
        if (!is_embedded_with(series, frame, first))
            continue;
        loaded_frame loaded;
        ok = load_frame(&series->store, frame, &loaded, error) &&
             extend(points, loaded.values, frame->count * frame->width * sizeof(double), error);
        free_loaded(&loaded);
    }
    return ok;
}

static bool standardise(const input_series *series, topotip_cloud cloud,
                        topotip_prepared **prepared, topotip_error *error) {
    double *means = calloc(2, cloud.dimension * sizeof *means);
    if (!means)
        return OUT_OF_MEMORY(error);
    double *deviations = means + cloud.dimension;
    const topotip_frame frame = {.cloud = cloud};
    const topotip_preparation how = {.means = means, .deviations = deviations};
    bool ok = topotip_cloud_moments(cloud, means, deviations, error) == TOPOTIP_OK;
    pool_globe_deviations(series, deviations);
    ok = ok && topotip_prepare_frame(&frame, &how, prepared, error) == TOPOTIP_OK;
    free(means);
    return ok;
}

static bool lay_out(const input_series *series, topotip_cloud cloud, uint64_t seed, double *places,
                    topotip_error *error) {
    const command_options *options = series->options;
    topotip_settings settings = topotip_default_settings();
    settings.seed = seed;
    settings.threads = options->settings.threads;
    settings.cancel = options->settings.cancel;
    topotip_prepared *prepared = NULL;
    if (options->standardize) {
        if (!standardise(series, cloud, &prepared, error))
            return false;
        cloud = prepared->frame.cloud;
    }
    const bool ok = topotip_umap(cloud, &settings, places, error) == TOPOTIP_OK;
    topotip_prepared_free(prepared);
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
    for (size_t i = 0; ok && i < frame->count; i++) {
        const point_row point = {.number = loaded.numbers[i],
                                 .values = places + 2 * i,
                                 .weight = loaded.weights[i],
                                 .id = loaded.labels[i]};
        ok = store_row(embedded, placed, point, error);
    }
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
    if (ok && !places)
        ok = OUT_OF_MEMORY(error);
    ok = ok && lay_out(series, cloud, seed, places, error);
    for (size_t i = 0, done = 0; ok && i < series->store.frame_count; i++) {
        const input_frame *frame = series->store.frames[i];
        if (!is_embedded_with(series, frame, first))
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
        ok = find_frame(&embedded, frame->group, frame->time, &placed, error);
        if (ok && placed->count == 0) { /* it was not embedded with an earlier frame */
            ok = embed_with(series, frame, seed, &embedded, error);
            seed++;
        }
    }
    free_store(&series->store);
    series->store = embedded;
    free_names(&series->axes);
    size_t emptied;
    return ok && finish_store(&series->store, &emptied, error) &&
           copy_names(&series->axes, (const char *const[]){"umap1", "umap2"}, 2, error);
}
