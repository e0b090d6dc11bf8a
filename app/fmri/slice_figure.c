/* The slice through the field's peak that is nearest to horizontal, seen from above: the first scan
 * with the atlas over it, and the last with the field. */
#include <math.h>

#include "app/fmri/maps.h"
#include "app/report/svg.h"

enum { SIDE = 330, MOST_CELLS = 128, MOST_NAMED = 20 };

typedef struct slice {
    const brain_maps *maps;
    const double *field;
    size_t peak;
    size_t axes[2]; /* of the voxels, that run rightwards and forwards */
    size_t strides[3];
    size_t corner;     /* the slice's first voxel */
    double millimetre; /* its length on the page */
} slice;

/* The cosine, without its sign, between an axis of the voxels and one of the world. */
static double alignment(const volume *grid, size_t axis, size_t world_axis) {
    return fabs(grid->affine.m[world_axis][axis]) / voxel_side(grid, axis);
}

static slice choose_slice(const brain_maps *maps) {
    enum { WORLD_RIGHT = 0, WORLD_UP = 2 };
    const volume *grid = maps->study->grid;
    const size_t last_field = maps->study->scan_count - 2; /* the first scan has none */
    slice s = {.maps = maps,
               .field = maps->fields + last_field * count_voxels(grid),
               .strides = {1, grid->size[0], grid->size[0] * grid->size[1]}};
    for (size_t voxel = 0; voxel < count_voxels(grid); voxel++)
        if (s.field[voxel] > s.field[s.peak])
            s.peak = voxel;
    size_t up = 2;
    for (size_t k = 0; k < 2; k++)
        if (alignment(grid, k, WORLD_UP) > alignment(grid, up, WORLD_UP))
            up = k;
    const size_t a = (up + 1) % 3, b = (up + 2) % 3;
    const bool a_runs_right = alignment(grid, a, WORLD_RIGHT) > alignment(grid, b, WORLD_RIGHT);
    s.axes[0] = a_runs_right ? a : b;
    s.axes[1] = a_runs_right ? b : a;
    const size_t height = s.peak / s.strides[up] % grid->size[up];
    s.corner = height * s.strides[up];
    s.millimetre = SIDE / fmax((double)grid->size[a] * voxel_side(grid, a),
                               (double)grid->size[b] * voxel_side(grid, b));
    return s;
}

/* The voxel that is drawn at a place, from 0 to 1 rightwards and forwards. */
static size_t voxel_at(const slice *s, const double shares[2]) {
    const volume *grid = s->maps->study->grid;
    size_t voxel = s->corner;
    for (size_t k = 0; k < 2; k++) {
        const size_t axis = s->axes[k];
        const double share = grid->affine.m[k][axis] < 0 ? 1 - shares[k] : shares[k];
        voxel += (size_t)(share * (double)grid->size[axis]) * s->strides[axis];
    }
    return voxel;
}

static size_t region_number(const study *s, int32_t label) {
    size_t number = 0;
    while (s->regions[number].label != label)
        number++;
    return number;
}

static colour paint(const slice *s, size_t voxel, double grey, bool with_field) {
    const study *brain = s->maps->study;
    const colour scan = shade(grey);
    if (brain->labels[voxel] == 0)
        return scan;
    const double share = s->field[s->peak] > 0 ? s->field[voxel] / s->field[s->peak] : 0;
    return with_field ? blend(scan, heat(share), fmin(2 * share, 1))
                      : blend(scan, group_colour(region_number(brain, brain->labels[voxel])), 0.6);
}

static void draw_panel(FILE *file, const slice *s, double left, bool with_field) {
    const study *brain = s->maps->study;
    const double *signal =
        brain->signals + (with_field ? brain->scan_count - 1 : 0) * count_voxels(brain->grid);
    range values = {0, 0};
    for (size_t voxel = 0; voxel < count_voxels(brain->grid); voxel++)
        include(&values, isfinite(signal[voxel]) ? signal[voxel] : 0);
    size_t cells[2];
    double steps[2];
    for (size_t k = 0; k < 2; k++) {
        const size_t size = brain->grid->size[s->axes[k]];
        cells[k] = size < MOST_CELLS ? size : MOST_CELLS;
        steps[k] =
            s->millimetre * voxel_side(brain->grid, s->axes[k]) * (double)size / (double)cells[k];
    }
    for (size_t i = 0; i < cells[0]; i++)
        for (size_t j = 0; j < cells[1]; j++) {
            const size_t voxel =
                voxel_at(s, (const double[]){((double)i + 0.5) / (double)cells[0],
                                             ((double)j + 0.5) / (double)cells[1]});
            draw_cell(file, left + steps[0] * (double)i, 35 + steps[1] * (double)(cells[1] - 1 - j),
                      steps[0], steps[1],
                      paint(s, voxel, (signal[voxel] - values.low) / (values.high - values.low),
                            with_field));
        }
    draw_text(file, left + steps[0] * (double)cells[0] / 2, 25, TITLE,
              with_field ? "last scan, with the field" : "first scan, with the atlas");
}

bool write_slice_figure(FILE *file, const void *content) {
    const slice s = choose_slice(content);
    const study *brain = s.maps->study;
    begin_figure(file, 2 * SIDE + 320, SIDE + 70);
    draw_panel(file, &s, 200, false);
    draw_panel(file, &s, 220 + SIDE, true);
    for (size_t i = 0; i < brain->region_count && i < MOST_NAMED; i++)
        draw_key(file, 190, 35, i, brain->names[i].text);
    draw_colour_bar(file, 2 * SIDE + 235, 35, SIDE, (range){0, s.field[s.peak]});
    double place[3];
    char note[160];
    map_voxel(brain->grid, &brain->grid->affine, s.peak, place);
    snprintf(note, sizeof note, "The field peaks at (%.4g, %.4g, %.4g) mm. %s", place[0], place[1],
             place[2],
             is_oriented(brain->grid) ? "Seen from above: the subject's left is on the left."
                                      : "The scan has no orientation.");
    draw_text(file, 210 + SIDE, SIDE + 58, CENTRED, note);
    end_figure(file);
    return true;
}
