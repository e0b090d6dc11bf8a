#include "app/fmri/maps.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/base/compare.h"
#include "app/base/csv.h"
#include "app/base/json.h"
#include "app/fmri/nifti_writer.h"

static const region *region_named(const study *s, const char *name) {
    size_t number = 0;
    while (strcmp(s->names[number].text, name) != 0)
        number++;
    return &s->regions[number];
}

/* Each voxel of the region takes the field of the nearest that was sampled. */
bool map_field(void *context, const input_group *group, const topotip_row *row,
               topotip_error *error) {
    const brain_maps *maps = context;
    const volume *grid = maps->study->grid;
    if (!row->observed || row->frame == 0)
        return true;
    const region *r = region_named(maps->study, group->name);
    double *places = calloc(r->count + row->points, 3 * sizeof *places);
    size_t *nearest = calloc(r->count, sizeof *nearest);
    bool ok = (places && nearest) || OUT_OF_MEMORY(error);
    /* The places of the sampled voxels, and after them those of all the region's. */
    for (size_t i = 0; ok && i < row->points; i++)
        map_voxel(grid, &grid->affine, r->voxels[row->input->rows[i]], places + 3 * i);
    for (size_t i = 0; ok && i < r->count; i++)
        map_voxel(grid, &grid->affine, r->voxels[i], places + 3 * (row->points + i));
    const topotip_cloud sampled = {.coordinates = places, .count = row->points, .dimension = 3};
    ok = ok && topotip_nearest_rows(sampled, places + 3 * row->points, r->count, nearest, error) ==
                   TOPOTIP_OK;
    for (size_t i = 0; ok && i < r->count; i++)
        maps->fields[(row->frame - 1) * count_voxels(grid) + r->voxels[i]] =
            row->transport->field[nearest[i]];
    free(places);
    free(nearest);
    return ok;
}

static int most_changed_first(const void *left, const void *right) {
    const ranked_region *a = left, *b = right;
    if (a->geom != b->geom)
        return compare_numbers(b->geom, a->geom);
    if (a->result != b->result) /* ties keep the order of the groups */
        return a->result < b->result ? -1 : 1;
    return 0;
}

ranked_region *rank_regions(const run_results *run) {
    ranked_region *ranked = calloc(run->group_count, sizeof *ranked);
    if (!ranked)
        return NULL;
    for (size_t g = 0; g < run->group_count; g++) {
        const topotip_series *series = run->groups[g].series;
        const double *first = series->rows[0].values;
        const double *last = series->rows[series->row_count - 1].values;
        ranked[g] = (ranked_region){.result = &run->groups[g],
                                    .geom = last[TOPOTIP_GEOM] - first[TOPOTIP_GEOM],
                                    .total = last[TOPOTIP_TOTAL] - first[TOPOTIP_TOTAL]};
    }
    qsort(ranked, run->group_count, sizeof *ranked, most_changed_first);
    return ranked;
}

static bool write_regions(FILE *file, const void *content) {
    const run_results *run = content;
    ranked_region *ranked = rank_regions(run);
    if (!ranked)
        return false;
    fputs("group,rank,voxels,change,total_change,events\n", file);
    for (size_t i = 0; i < run->group_count; i++) {
        const group_results *result = ranked[i].result;
        put_group(file, result->group.name);
        fprintf(file, "%zu,%zu", i + 1, result->group.frames[0]->count);
        put_numbers(file, (const double[]){ranked[i].geom, ranked[i].total}, 2);
        fprintf(file, ",%zu\n", result->findings->event_count);
    }
    free(ranked);
    return true;
}

static void copy_field(const void *context, size_t time, double *voxels) {
    const brain_maps *maps = context;
    const size_t count = count_voxels(maps->study->grid);
    memcpy(voxels, maps->fields + time * count, count * sizeof *voxels);
}

json_t *map_names_json(void) {
    return json_pack("[s, s, s]", "regions.csv", "field.nii.gz", "figures/slice.svg");
}

bool stage_maps(const brain_maps *maps, const run_results *run, const output_folder *folder,
                topotip_error *error) {
    const image_to_write field = {.grid = maps->study->grid,
                                  .times = maps->study->scan_count - 1,
                                  .description = "topotip field",
                                  .fill = copy_field,
                                  .context = maps};
    return stage_file(folder, "regions.csv", write_regions, run, error) &&
           stage_file(folder, "field.nii.gz", write_image, &field, error) &&
           stage_file(folder, "figures/slice.svg", write_slice_figure, maps, error);
}

json_t *study_json(const study *s) {
    json_t *json = json_object();
    json = set_json(json, "command", json_string("fmri"));
    json = set_json(json, "gains", reals_json(s->gains, s->scan_count));
    json = set_json(json, "atlas_overlap", json_real(s->overlap));
    return set_json(json, "voxels_left_out", json_integer((json_int_t)s->left_out));
}

bool open_maps(const study *s, brain_maps *maps, topotip_error *error) {
    maps->study = s;
    maps->fields = calloc(s->scan_count - 1, count_voxels(s->grid) * sizeof *maps->fields);
    return maps->fields || OUT_OF_MEMORY(error);
}

void free_maps(brain_maps *maps) {
    free(maps->fields);
}
