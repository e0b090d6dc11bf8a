#include "app/store/event_details.h"

#include "app/base/csv.h"
#include "app/base/numbers.h"

static void start_row(FILE *file, const group_results *result, size_t number) {
    put_group(file, result->group.name);
    fputs(format_count(number).text, file);
}

static bool put_changed_frame(FILE *file, const group_results *result,
                              const topotip_changed_frame *frame, size_t number,
                              topotip_error *error) {
    const input_group *group = &result->group;
    const topotip_row *row = &result->series->rows[frame->row];
    const number_text time = format_number(row->time);
    topotip_prepared *prepared;
    point_names names = {0};
    const bool ok = load_prepared(group, row->frame, &prepared, error) &&
                    name_points(group, row->frame, prepared, &names, error);
    for (size_t i = 0; ok && i < row->points; i++) {
        start_row(file, result, number);
        fprintf(file, ",%s", time.text);
        put_count(file, number_of(&names, i));
        if (group->input->id_name) {
            fputc(',', file);
            put_text(file, "", label_of(&names, i), "");
        }
        fprintf(file, ",%.4g,%d\n", frame->scores[i], frame->significant[i]);
    }
    free_loaded(&names.loaded);
    topotip_prepared_free(prepared);
    return ok;
}

bool put_changes(FILE *file, const group_results *result, const topotip_location *location,
                 size_t number, topotip_error *error) {
    return put_changed_frame(file, result, &location->before, number, error) &&
           put_changed_frame(file, result, &location->after, number, error);
}

void put_drivers(FILE *file, const group_results *result, const topotip_location *location,
                 size_t number) {
    for (size_t k = 0; k < location->share_count; k++) {
        start_row(file, result, number);
        fputc(',', file);
        put_text(file, "", result->group.input->axes.names[k], "");
        put_numbers(file, &location->shares[k], 1);
        fputc('\n', file);
    }
}
