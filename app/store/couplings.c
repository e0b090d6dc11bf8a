#include "app/store/couplings.h"

#include "app/base/json.h"

/* NPY version 1.0: a magic string, the header's length, and a Python literal padded with spaces so
 * that the data start at byte 128. */
static void write_npy(FILE *file, const double *values, size_t rows, size_t columns,
                      size_t stride) {
    enum { HEADER_LENGTH = 118 };
    char header[HEADER_LENGTH];
    snprintf(header, sizeof header,
             "{'descr': '%cf8', 'fortran_order': False, 'shape': (%zu, %zu)}",
             __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>', rows, columns);
    fprintf(file, "\x93NUMPY%c%c%c%c%-*s\n", 1, 0, HEADER_LENGTH, 0, HEADER_LENGTH - 1, header);
    for (size_t i = 0; i < rows; i++)
        fwrite(values + i * stride, sizeof *values, columns, file);
}

static bool write_point_coupling(FILE *file, const void *content) {
    const comparison *c = content;
    const size_t columns = c->target->cloud.count;
    write_npy(file, c->transport->point_coupling, c->reference->cloud.count, columns, columns);
    return true;
}

/* A diagonal has mass only where the other side has bars, and is otherwise left out. */
static bool write_cycle_coupling(FILE *file, const void *content) {
    const comparison *c = content;
    const size_t rows = c->reference->bar_count, columns = c->target->bar_count;
    write_npy(file, c->transport->cycle_coupling, rows + (columns > 0), columns + (rows > 0),
              columns + 1);
    return true;
}

#define RECORD_NAME "compare.json"

static json_t *files_json(void) {
    return json_pack("[s, s, s]", "points.npy", "cycles.npy", RECORD_NAME);
}

bool claim_couplings_folder(const char *path, bool force, const path_list inputs[2],
                            output_folder *folder, topotip_error *error) {
    json_t *files = files_json();
    const bool ok = (files || OUT_OF_MEMORY(error)) &&
                    claim_for_files(path, RECORD_NAME, files, force, &inputs[0], folder, error) &&
                    check_names(folder, files, &inputs[1], error);
    json_decref(files);
    return ok;
}

bool write_couplings(output_folder *folder, const comparison *c, topotip_error *error) {
    json_t *record = set_json(json_deep_copy(c->json), "files", files_json());
    const bool ok = stage_file(folder, "points.npy", write_point_coupling, c, error) &&
                    stage_file(folder, "cycles.npy", write_cycle_coupling, c, error) &&
                    stage_file(folder, RECORD_NAME, write_json, record, error) &&
                    commit_folder(folder, json_object_get(record, "files"), error);
    json_decref(record);
    return ok;
}
