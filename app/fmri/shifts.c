#include "app/fmri/shifts.h"

#include <math.h>

enum { REACH = 6, MOST_SAMPLES = 4000, LEAST_SAMPLES = 100 };

typedef struct sample {
    int indices[3];
    double first, difference; /* the first scan's signal, and how far the second's is from it */
} sample;

/* NaN where either is missing. */
static double difference_at(const scan_pair *pair, size_t voxel) {
    return fabs(paired_signal(pair, 1, voxel) - paired_signal(pair, 0, voxel));
}

static bool has_tissue(const scan_pair *pair, size_t voxel) {
    return fabs(paired_signal(pair, 0, voxel)) > LEAST_TISSUE ||
           fabs(paired_signal(pair, 1, voxel)) > LEAST_TISSUE;
}

/* Evenly among the voxels that have tissue in either scan. Returns how many. */
static size_t take_samples(const scan_pair *pair, sample *samples) {
    const size_t *size = pair->grid->size;
    size_t tissue = 0, seen = 0, count = 0;
    for (size_t voxel = 0; voxel < count_voxels(pair->grid); voxel++)
        tissue += has_tissue(pair, voxel);
    for (size_t voxel = 0; voxel < count_voxels(pair->grid); voxel++)
        if (has_tissue(pair, voxel) && seen++ * MOST_SAMPLES >= count * tissue)
            samples[count++] = (sample){{(int)(voxel % size[0]), (int)(voxel / size[0] % size[1]),
                                         (int)(voxel / size[0] / size[1])},
                                        paired_signal(pair, 0, voxel),
                                        difference_at(pair, voxel)};
    return count;
}

static size_t shifted_voxel(const volume *grid, const sample *s, const int shift[3]) {
    size_t voxel = 0;
    for (size_t k = 3; k-- > 0;) {
        const int index = s->indices[k] + shift[k];
        if (index < 0 || (size_t)index >= grid->size[k])
            return NO_VOXEL;
        voxel = voxel * grid->size[k] + (size_t)index;
    }
    return voxel;
}

/* It must halve the difference at both its ends, or it could do so by leaving a lesion out. */
static bool halves_difference(const scan_pair *pair, const sample *samples, size_t count,
                              const int shift[3]) {
    double shifted = 0, at_start = 0, at_end = 0;
    size_t used = 0;
    for (const sample *s = samples; s < samples + count; s++) {
        const size_t voxel = shifted_voxel(pair->grid, s, shift);
        const double difference = voxel == NO_VOXEL ? NAN : difference_at(pair, voxel);
        if (isnan(difference))
            continue;
        shifted += fabs(paired_signal(pair, 1, voxel) - s->first);
        at_start += s->difference;
        at_end += difference;
        used++;
    }
    return used >= LEAST_SAMPLES && 3 * used >= count && 2 * shifted < fmin(at_start, at_end);
}

bool is_shifted(const scan_pair *pair) {
    sample samples[MOST_SAMPLES];
    const size_t count = take_samples(pair, samples);
    int reach[3];
    for (size_t k = 0; k < 3; k++)
        reach[k] = (int)fmin(REACH, (double)pair->grid->size[k] / 2);
    for (int x = -reach[0]; x <= reach[0]; x++)
        for (int y = -reach[1]; y <= reach[1]; y++)
            for (int z = -reach[2]; z <= reach[2]; z++)
                if (halves_difference(pair, samples, count, (const int[]){x, y, z}))
                    return true;
    return false;
}
