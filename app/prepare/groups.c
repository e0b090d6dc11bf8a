#include "app/prepare/groups.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <xxhash.h>

#include "app/base/dates.h"
#include "app/base/natural_order.h"
#include "app/base/numbers.h"
#include "app/frames/times.h"
#include "app/prepare/matrices.h"

static int by_group(const void *name, const void *outline) {
    return compare_naturally(name, ((const signal_outline *)outline)->group);
}

/* The outlines are in the order of the groups. */
static const signal_outline *find_signal(const input_series *input, const char *group) {
    if (!cuts_windows(input->options))
        return NULL;
    if (!group)
        return input->outlines;
    return bsearch(group, input->outlines, input->outline_count, sizeof *input->outlines, by_group);
}

topotip_preparation preparation_for(const command_options *options) {
    return (topotip_preparation){.max_points = options->max_points,
                                 .seed = options->settings.seed,
                                 .landmarks = options->landmarks,
                                 .cancel = options->settings.cancel};
}

input_group group_from(const input_series *input, size_t first_frame) {
    const command_options *options = input->options;
    input_frame *const *frames = input->store.frames + first_frame;
    input_group group = {.input = input,
                         .name = frames[0]->group,
                         .frames = frames,
                         .frame_count = 1,
                         .signal = find_signal(input, frames[0]->group),
                         .preparation = preparation_for(options)};
    while (first_frame + group.frame_count < input->store.frame_count &&
           in_one_group(frames[0], frames[group.frame_count]))
        group.frame_count++;
    return group;
}

size_t count_groups(const input_series *input) {
    size_t count = 0;
    for (size_t first = 0; first < input->store.frame_count; count++)
        first += group_from(input, first).frame_count;
    return count;
}

static topotip_frame view_of(const input_series *input, const input_frame *frame,
                             const loaded_frame *loaded) {
    return (topotip_frame){.time = frame->time,
                           .cloud = {.coordinates = loaded->values,
                                     .count = frame->count,
                                     .dimension = frame->width,
                                     .weights = input->weight_name ? loaded->weights : NULL,
                                     .box = input->box ? input->box : frame->box,
                                     .is_distances = input->options->distances,
                                     .is_trajectory = reads_signals(input->options)},
                           .ids = input->id_name ? loaded->ids : NULL};
}

static void locate_in_frame(const input_series *input, const input_frame *frame,
                            topotip_error *error) {
    const char *source = input->sources.paths[frame->source];
    if (input->frames_found > input->sources.count)
        locate_failure(error, "%s, at %s", source, describe_time(input, frame->time).text);
    else
        locate_failure(error, "%s", source);
}

bool load_prepared(const input_group *group, size_t number, topotip_prepared **prepared,
                   topotip_error *error) {
    const input_frame *stored = group->frames[number];
    loaded_frame loaded;
    *prepared = NULL;
    bool ok = load_frame(&group->input->store, stored, &loaded, error);
    if (ok && group->input->options->distances)
        ok = complete_matrix(stored, loaded.values, error);
    if (ok) {
        const topotip_frame frame = view_of(group->input, stored, &loaded);
        ok = topotip_prepare_frame(&frame, &group->preparation, prepared, error) == TOPOTIP_OK;
    }
    free_loaded(&loaded);
    if (!ok)
        locate_in_frame(group->input, stored, error);
    return ok;
}

static topotip_status load(const void *group, size_t number, topotip_prepared **prepared,
                           topotip_error *error) {
    return status_of(load_prepared(group, number, prepared, error), error);
}

topotip_source source_of(const input_group *group) {
    return (topotip_source){.frame_count = group->frame_count, .load = load, .context = group};
}

bool load_place(const input_group *group, size_t number, size_t row, size_t most, double *place,
                topotip_error *error) {
    const input_frame *frame = group->frames[number];
    loaded_frame loaded;
    const bool ok = load_frame(&group->input->store, frame, &loaded, error);
    for (size_t k = 0; ok && k < frame->width && k < most; k++)
        place[k] = loaded.values[row * frame->width + k];
    free_loaded(&loaded);
    return ok;
}

static bool measure_moments(const input_group *group, size_t number, double *means,
                            double *deviations, topotip_error *error) {
    const input_frame *frame = group->frames[number];
    loaded_frame loaded;
    const bool ok = load_frame(&group->input->store, frame, &loaded, error) &&
                    topotip_cloud_moments(view_of(group->input, frame, &loaded).cloud, means,
                                          deviations, error) == TOPOTIP_OK;
    free_loaded(&loaded);
    return ok;
}

/* Replaces the deviations that are 0 by the others, and returns whether any still is. */
static bool fill_deviations(double *deviations, const double *others, size_t count) {
    bool any_flat = false;
    for (size_t k = 0; k < count; k++) {
        if (deviations[k] == 0)
            deviations[k] = others[k];
        any_flat = any_flat || deviations[k] == 0;
    }
    return any_flat;
}

/* A column without spread in the reference takes its deviation from the first frame that has some,
 * so that its unit still does not matter. */
bool fit_standardising(input_group *group, size_t reference, topotip_error *error) {
    if (!group->input->options->standardize || group->input->options->embed != NOT_EMBEDDED)
        return true;
    const size_t d = group->input->axes.width;
    group->moments = calloc(4 * d, sizeof *group->moments);
    if (!group->moments)
        return OUT_OF_MEMORY(error);
    double *means = group->moments, *deviations = means + d;
    double *other_means = means + 2 * d, *other_deviations = means + 3 * d;
    group->preparation.means = means;
    group->preparation.deviations = deviations;
    if (!measure_moments(group, reference, means, deviations, error))
        return false;
    for (size_t i = 0; i < group->frame_count; i++) {
        if (!measure_moments(group, i, other_means, other_deviations, error))
            return false;
        if (!fill_deviations(deviations, other_deviations, d))
            break;
    }
    pool_globe_deviations(group->input, deviations);
    return true;
}

/* Dates and stages may be spelt as in the table or as in the results. */
static bool parse_time(const input_series *input, const char *text, double *time) {
    return parse_number(text, '.', time) || parse_stage(&input->stages, text, time) ||
           (input->kind != TIME_NUMBER &&
            (parse_date(text, input->spelling, time) || parse_date(text, ISO_SPELLING, time)));
}

bool find_reference(const input_group *group, const char *text, size_t *reference,
                    topotip_error *error) {
    double time, gap = INFINITY;
    if (!parse_time(group->input, text, &time))
        return BAD_SETTING(
            error, OPT("reference") " is \"%s\", which is not a time like the table's", text);
    input_frame *const *frames = group->frames;
    size_t nearest = 0;
    for (size_t i = 1; i < group->frame_count; i++)
        if (fabs(frames[i]->time - time) < fabs(frames[nearest]->time - time))
            nearest = i;
    for (size_t i = 0; i < group->frame_count; i++)
        if (i != nearest)
            gap = fmin(gap, fabs(frames[i]->time - frames[nearest]->time));
    *reference = nearest;
    const double tolerance = isfinite(gap) ? gap / 100 : 0;
    return fabs(frames[nearest]->time - time) <= tolerance ||
           BAD_SETTING(error,
                       OPT("reference") " is %s, but no frame has that time; the nearest is %s",
                       text, exact_time(group->input, frames[nearest]->time).text);
}

uint64_t hash_with_frame(uint64_t hash, const input_frame *frame) {
    hash = XXH3_64bits_withSeed(&frame->time, sizeof frame->time, hash);
    return XXH3_64bits_withSeed(&frame->hash, sizeof frame->hash, hash);
}

hash_text spell_hash(uint64_t hash) {
    hash_text result;
    snprintf(result.text, sizeof result.text, "%016" PRIx64, hash);
    return result;
}

hash_text fingerprint_text(const input_group *group, size_t frame_count) {
    uint64_t hash = 0;
    for (size_t i = 0; i < frame_count; i++)
        hash = hash_with_frame(hash, group->frames[i]);
    return spell_hash(hash);
}

bool name_points(const input_group *group, size_t frame, const topotip_prepared *prepared,
                 point_names *names, topotip_error *error) {
    *names = (point_names){0};
    if (!prepared)
        return true;
    names->rows = prepared->rows;
    names->landmark_of_row = prepared->landmark_of_row;
    names->source_rows = prepared->source_rows;
    return load_labels(&group->input->store, group->frames[frame], &names->loaded, error);
}
