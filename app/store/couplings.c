#include "app/store/couplings.h"

#include "app/store/cloud_json.h"

#define COMPARISON_NAME "compare.json"

/* A file_writer whose content is a matrix_view. NPY version 1.0 is a magic string, the header's
 * length, and a Python literal padded with spaces so that the data start at byte 128. */
static bool write_npy(FILE *file, const void *content) {
    enum { HEADER_LENGTH = 118 };
    const matrix_view *matrix = content;
    char header[HEADER_LENGTH];
    snprintf(header, sizeof header,
             "{'descr': '%cf8', 'fortran_order': False, 'shape': (%zu, %zu)}",
             __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>', matrix->rows, matrix->columns);
    const unsigned char version_and_length[] = {1, 0, HEADER_LENGTH, 0};
    fputs("\x93NUMPY", file);
    fwrite(version_and_length, 1, sizeof version_and_length, file);
    fprintf(file, "%-*s\n", HEADER_LENGTH - 1, header);
    for (size_t i = 0; i < matrix->rows; i++)
        fwrite(matrix->values + i * matrix->stride, sizeof(double), matrix->columns, file);
    return true;
}

static json_t *files_json(void) {
    return json_pack("[s, s, s]", "points.npy", "cycles.npy", COMPARISON_NAME);
}

bool claim_couplings_folder(const input_series inputs[2], output_folder *folder,
                            topotip_error *error) {
    const command_options *options = inputs[0].options;
    json_t *files = files_json();
    path_list read = {0};
    const bool ok = (files || OUT_OF_MEMORY(error)) &&
                    add_paths(&read, input_files(&inputs[0]), error) &&
                    add_paths(&read, input_files(&inputs[1]), error) &&
                    claim_for_files(options->output, COMPARISON_NAME, files, options->force, &read,
                                    folder, error);
    free_paths(&read);
    json_decref(files);
    return ok;
}

bool write_couplings(output_folder *folder, const comparison *pair, topotip_error *error) {
    const matrix_view points = point_coupling_of(pair), cycles = cycle_coupling_of(pair);
    json_t *record = set_json(comparison_json(pair), "files", files_json());
    const bool ok = stage_file(folder, "points.npy", write_npy, &points, error) &&
                    stage_file(folder, "cycles.npy", write_npy, &cycles, error) &&
                    stage_file(folder, COMPARISON_NAME, write_json, record, error) &&
                    commit_folder(folder, json_object_get(record, "files"), error);
    json_decref(record);
    return ok;
}
