#include "app/fmri/transform.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/base/text.h"

typedef struct matrix_file {
    nifti_dmat44 matrix;
    size_t rows, last_passed; /* the last line with text that was passed over; or 0 */
    bool looks_like_flirt;
} matrix_file;

/* Whether the separators part the text into four finite numbers, in which a comma is the decimal
 * mark. Some versions of FSL write them in hexadecimal, which strtod takes. */
static bool parse_row(const char *text, const char *separators, double row[4]) {
    for (size_t k = 0; k < 4; k++) {
        text += strspn(text, separators);
        const size_t length = strcspn(text, separators);
        char cell[400], *end;
        snprintf(cell, sizeof cell, "%.*s", (int)length, text);
        char *comma = strchr(cell, ',');
        if (comma)
            *comma = '.';
        row[k] = strtod(cell, &end);
        if (length == 0 || end != cell + length || !isfinite(row[k]))
            return false;
        text += length;
    }
    return text[strspn(text, separators)] == '\0';
}

/* A line that does not begin with a number is passed over. */
static bool take_line(char *line, const text_stream *text, matrix_file *file,
                      topotip_error *error) {
    if (strstr(line, "Insight Transform File"))
        return BAD_INPUT(error,
                         "%s is a transform of ITK's, which topotip does not read. Apply it to the "
                         "atlas, by nearest neighbour, and give the result as " OPT("atlas="),
                         text->source->path);
    line[strcspn(line, "#%")] = '\0';
    char *first = line + strspn(line, " \t\""), *end;
    (void)strtod(first, &end);
    if (end == first || isalpha((unsigned char)*first)) {
        if (*first)
            file->last_passed = text->lines_used;
        return true;
    }
    double row[4];
    if (file->rows == 4 || !(parse_row(line, " \t\";|", row) || parse_row(line, " \t\",", row)))
        return BAD_INPUT(error, "%s, line %zu: a transform is four rows of four numbers, and %s",
                         text->source->path, text->lines_used,
                         file->rows == 4 ? "this is a fifth" : "this is no such row");
    memcpy(file->matrix.m[file->rows++], row, sizeof row);
    /* FLIRT puts two spaces after every number. */
    file->looks_like_flirt = strcmp(line, "0  0  0  1  ") == 0;
    return true;
}

static bool read_matrix(const char *path, matrix_file *file, topotip_error *error) {
    byte_source source;
    text_stream text = {.source = &source};
    char *line = NULL;
    bool ok = open_bytes(path, &source, error) && read_line(&text, &line, error);
    while (ok && line)
        ok = take_line(line, &text, file, error) && read_line(&text, &line, error);
    close_bytes(&source);
    free(text.held.data);
    if (ok && file->rows < 4 && file->last_passed > 0)
        return BAD_INPUT(
            error,
            "%s, line %zu: a transform is four rows of four numbers, and this is no such row", path,
            file->last_passed);
    return ok;
}

static bool is_invertible_affine(const nifti_dmat44 *matrix) {
    const double *last = matrix->m[3];
    return fabs(last[0]) + fabs(last[1]) + fabs(last[2]) + fabs(last[3] - 1) < 1e-6 &&
           fabs(determinant_of(matrix)) > 1e-9;
}

/* FSL measures from the first voxel's centre, by pixdim whatever the sform says, and mirrors x
 * where the affine is right-handed. */
static nifti_dmat44 voxels_to_fsl(const volume *v) {
    nifti_dmat44 fsl = {.m[3][3] = 1};
    for (size_t k = 0; k < 3; k++)
        fsl.m[k][k] = v->pixdim[k];
    if (determinant_of(&v->affine) > 0) {
        fsl.m[0][3] = fsl.m[0][0] * (double)(v->size[0] - 1);
        fsl.m[0][0] *= -1;
    }
    return fsl;
}

static bool has_flirt_name(const char *path) {
    const char *ending = strrchr(path, '.');
    return ending && (strcasecmp(ending, ".mat") == 0 || strcasecmp(ending, ".fslmat") == 0);
}

static bool read_transform(const command_options *options, const double *in_memory,
                           nifti_dmat44 *matrix, topotip_error *error) {
    matrix_file file = {0};
    if (in_memory)
        memcpy(file.matrix.m, in_memory, sizeof file.matrix.m);
    else if (!read_matrix(options->transform, &file, error))
        return false;
    *matrix = file.matrix;
    if (!is_invertible_affine(matrix))
        return BAD_INPUT(
            error,
            "%s is not an affine that can be inverted: four rows of four numbers, the last 0 0 0 1",
            options->transform);
    if (options->transform_kind == TRANSFORM_AUTO &&
        (file.looks_like_flirt || has_flirt_name(options->transform)))
        return BAD_INPUT(
            error,
            "%s may be FLIRT's, whose matrices are not in the headers' millimetres; add " OPT(
                "transform_kind='flirt'") ", or world",
            options->transform);
    return true;
}

bool map_to_atlas(const command_options *options, const double *in_memory, const volume *scan,
                  const volume *atlas, nifti_dmat44 *map, topotip_error *error) {
    if (!options->transform)
        return map_between(scan, atlas, NULL, map, error);
    nifti_dmat44 matrix;
    if (!read_transform(options, in_memory, &matrix, error))
        return false;
    if (options->transform_kind != TRANSFORM_FLIRT)
        return map_between(scan, atlas, &matrix, map, error);
    const nifti_dmat44 from_atlas = nifti_dmat44_mul(matrix, voxels_to_fsl(atlas));
    *map = nifti_dmat44_mul(nifti_dmat44_inverse(from_atlas), voxels_to_fsl(scan));
    return true;
}
