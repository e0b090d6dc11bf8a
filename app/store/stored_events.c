#include "app/store/stored_events.h"

#include <math.h>
#include <stdlib.h>

#include "app/store/listing.h"
#include "app/store/stored_frames.h"

/* The leading columns of changes.csv. Its last two are `score` and `significant`. */
enum { CHANGE_EVENT, CHANGE_TIME };

/* Where the table names no frames to compare, those that bound the event serve. */
static void describe_event(const stored_results *group, size_t row, size_t number) {
    static const char *const times[SIDES] = {"time_before", "time_after"};
    stored_event *event = &group->located[row];
    *event = (stored_event){.number = number, .track = number_named(&group->events, row, "track")};
    for (size_t side = 0; side < SIDES; side++) {
        const double time = number_named(&group->events, row, times[side]);
        const double bound = number_at(&group->events, row, EVENT_EARLIEST + side);
        event->frames[side] = nearest_frame(group, isnan(time) ? bound : time);
        event->scores[side] = NO_SCORES;
    }
}

static bool is_of_side(const stored_rows *rows, const stored_results *group,
                       const stored_event *event, size_t side) {
    return !rows->ended && number_in(&rows->row, CHANGE_EVENT) == (double)event->number &&
           number_in(&rows->row, CHANGE_TIME) == time_at(group, event->frames[side]);
}

static bool store_side(const char *path, stored_rows *rows, const stored_results *group,
                       stored_event *event, size_t side, scratch_file *scratch,
                       topotip_error *error) {
    if (!is_of_side(rows, group, event, side))
        return true;
    const size_t count = group->frames[event->frames[side]].point_count;
    stored_score *scores = calloc(count, sizeof *scores);
    bool ok = scores || OUT_OF_MEMORY(error);
    for (size_t i = 0; ok && i < count; i++) {
        double cells[2] = {0};
        ok = (is_of_side(rows, group, event, side) || tables_disagree(path, error)) &&
             take_numbers(rows, rows->columns - 2, 2, cells, error) && next_row(rows, error);
        scores[i].score = cells[0];
        scores[i].is_significant = cells[1] != 0;
    }
    event->scores[side] = scratch->size;
    ok = ok && append_scratch(scratch, scores, count * sizeof *scores, error);
    free(scores);
    return ok;
}

static bool store_scores(const char *path, stored_folder *folder, topotip_error *error) {
    stored_rows rows;
    bool ok = open_rows(path, "changes.csv", "event,time,point", folder->groups->name != NULL,
                        false, &rows, error) &&
              next_row(&rows, error);
    for (const stored_results *group = folder->groups; group < folder->groups + folder->group_count;
         group++)
        for (size_t row = 0; row < group->events.rows; row++)
            for (size_t side = 0; ok && side < SIDES; side++)
                ok = check_not_cancelled(folder->cancel, error) &&
                     store_side(path, &rows, group, &group->located[row], side, &folder->scratch,
                                error);
    ok = ok && (rows.ended || tables_disagree(path, error));
    close_rows(&rows);
    return ok;
}

bool store_events(const char *path, stored_folder *folder, topotip_error *error) {
    folder->located = calloc(folder->tables[EVENTS_TABLE].rows + 1, sizeof *folder->located);
    if (!folder->located)
        return OUT_OF_MEMORY(error);
    size_t number = 0;
    for (size_t g = 0; g < folder->group_count; g++) {
        folder->groups[g].located = folder->located + number;
        for (size_t row = 0; row < folder->groups[g].events.rows; row++)
            describe_event(&folder->groups[g], row, number++);
    }
    return !is_listed(json_object_get(folder->record, "files"), "changes.csv") ||
           store_scores(path, folder, error);
}

bool load_stored_scores(const stored_results *results, const stored_event *event, size_t side,
                        stored_score **scores, topotip_error *error) {
    const size_t count = results->frames[event->frames[side]].point_count;
    *scores = calloc(count, sizeof **scores);
    if (!*scores)
        return OUT_OF_MEMORY(error);
    return event->scores[side] == NO_SCORES ||
           read_scratch(results->scratch, event->scores[side], *scores, count * sizeof **scores,
                        error);
}
