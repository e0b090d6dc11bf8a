#include "app/prepare/groups.h"

#include <math.h>
#include <stdlib.h>
#include <xxhash.h>

#include "app/base/dates.h"
#include "app/base/numbers.h"
#include "app/frames/times.h"

input_group group_from(const input_series *input, size_t first_frame, uint64_t seed) {
    input_frame *const *frames = input->store.frames + first_frame;
    input_group group = {input,
                         frames[0]->group,
                         frames,
                         1,
                         {.max_points = input->request->max_points,
                          .seed = seed,
                          .landmarks = input->request->landmarks},
                         NULL};
    while (first_frame + group.frame_count < input->store.frame_count &&
           in_one_group(frames[0], frames[group.frame_count]))
        group.frame_count++;
    return group;
}

size_t count_groups(const input_series *input) {
    size_t count = 0;
    for (size_t first = 0; first < input->store.frame_count; count++)
        first += group_from(input, first, 0).frame_count;
    return count;
}

static topotip_frame view_of(const input_series *input, const input_frame *frame,
                             const loaded_frame *loaded) {
    const topotip_cloud cloud = {loaded->values,
                                 frame->count,
                                 frame->width,
                                 input->weight_name ? loaded->weights : NULL,
                                 input->box ? input->box : frame->box,
                                 input->request->distances,
                                 reads_signals(input->request)};
    return (topotip_frame){frame->time, cloud, input->id_name ? loaded->ids : NULL};
}

static topotip_status load(const void *context, size_t number, topotip_prepared **prepared,
                           topotip_error *error) {
    const input_group *group = context;
    const input_series *input = group->input;
    const input_frame *stored = group->frames[number];
    loaded_frame loaded;
    topotip_error cause;
    topotip_status status = TOPOTIP_CALLBACK_FAILED;
    *prepared = NULL;
    if (load_frame(&input->store, stored, &loaded, &cause)) {
        const topotip_frame frame = view_of(input, stored, &loaded);
        status = topotip_prepare_frame(&frame, &group->preparation, prepared, &cause);
    }
    free_loaded(&loaded);
    if (status != TOPOTIP_OK && input->frames_found > input->files.count)
        describe_failure(error, "%s, at %s: %s", input->files.paths[stored->file],
                         describe_time(input, stored->time).text, cause.message);
    else if (status != TOPOTIP_OK)
        describe_failure(error, "%s: %s", input->files.paths[stored->file], cause.message);
    return status;
}

topotip_source source_of(const input_group *group) {
    return (topotip_source){group->frame_count, load, group};
}

static topotip_status measure(const input_group *group, size_t number, double *moments,
                              topotip_error *error) {
    const input_frame *frame = group->frames[number];
    loaded_frame loaded;
    const topotip_status status =
        load_frame(&group->input->store, frame, &loaded, error)
            ? topotip_cloud_moments(view_of(group->input, frame, &loaded).cloud, moments,
                                    moments + frame->width, error)
            : TOPOTIP_CALLBACK_FAILED;
    free_loaded(&loaded);
    return status;
}

/* A column without spread in the reference takes its deviation from the first frame that has some,
 * so that its unit still does not matter. */
topotip_status fit_group(input_group *group, size_t reference, topotip_error *error) {
    if (!group->input->request->standardize || group->input->request->embed != NOT_EMBEDDED)
        return TOPOTIP_OK;
    const size_t d = group->input->axes.width;
    double *moments = group->moments = calloc(4 * d, sizeof *moments);
    if (!moments) {
        describe_failure(error, "out of memory");
        return TOPOTIP_NO_MEMORY;
    }
    double *other = moments + 2 * d;
    group->preparation.means = moments;
    group->preparation.deviations = moments + d;
    topotip_status status = measure(group, reference, moments, error);
    for (size_t i = 0, flat = 1; flat > 0 && status == TOPOTIP_OK && i < group->frame_count; i++) {
        status = measure(group, i, other, error);
        flat = 0;
        for (size_t k = d; k < 2 * d; k++) {
            moments[k] = moments[k] > 0 ? moments[k] : other[k];
            flat += moments[k] == 0;
        }
    }
    return status;
}

/* Dates may be spelt as in the table or as in the results. */
static bool parse_time(const input_series *input, const char *text, double *time) {
    return parse_number(text, '.', time) ||
           (input->kind != TIME_NUMBER &&
            (parse_date(text, input->spelling, time) || parse_date(text, ISO_SPELLING, time)));
}

bool find_reference(const input_group *group, const char *text, size_t *reference,
                    topotip_error *error) {
    double time, gap = INFINITY;
    if (!parse_time(group->input, text, &time))
        return FAIL(error, "--reference is \"%s\", which is not a time like the table's", text);
    input_frame *const *frames = group->frames;
    size_t nearest = 0;
    for (size_t i = 1; i < group->frame_count; i++)
        nearest = fabs(frames[i]->time - time) < fabs(frames[nearest]->time - time) ? i : nearest;
    for (size_t i = 0; i < group->frame_count; i++)
        gap = i == nearest ? gap : fmin(gap, fabs(frames[i]->time - frames[nearest]->time));
    *reference = nearest;
    return fabs(frames[nearest]->time - time) <= (isfinite(gap) ? gap / 100 : 0) ||
           FAIL(error, "--reference is %s, but no frame has that time; the nearest is %s", text,
                describe_time(group->input, frames[nearest]->time).text);
}

uint64_t fingerprint_of(const input_group *group, size_t frame_count) {
    uint64_t hash = 0;
    for (size_t i = 0; i < frame_count; i++) {
        hash = XXH3_64bits_withSeed(&group->frames[i]->time, sizeof(double), hash);
        hash = XXH3_64bits_withSeed(&group->frames[i]->hash, sizeof hash, hash);
    }
    return hash;
}

bool name_points(const input_group *group, size_t frame, const topotip_prepared *prepared,
                 point_names *names, topotip_error *error) {
    *names = !prepared ? (point_names){0}
                       : (point_names){.rows = prepared->rows,
                                       .landmark_of_row = prepared->landmark_of_row,
                                       .source_rows = prepared->source_rows};
    return !prepared ||
           load_frame(&group->input->store, group->frames[frame], &names->loaded, error);
}
