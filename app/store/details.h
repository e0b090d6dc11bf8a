/* The tables with many rows per frame, which are written as the frames are solved. */
#ifndef APP_STORE_DETAILS_H
#define APP_STORE_DETAILS_H

#include "app/run/results.h"
#include "app/store/folder.h"

enum { BARS, CYCLES, EDGES, POINTS, TRIANGLES, FIELD, DETAIL_TABLES };

typedef struct detail_tables {
    const char *folder;         /* for messages */
    FILE *files[DETAIL_TABLES]; /* NULL where a table is not wanted */
    const input_group *group;   /* that the rows to come belong to */
    size_t coordinate_columns;  /* twice the dimension where frames are lifted */
} detail_tables;

/* Appends the tables' names to a JSON array, which it takes over. */
json_t *with_detail_names(json_t *names, const run_results *run);

/* In the folder's stage. Close them on failure too. */
bool open_details(const output_folder *folder, const run_results *run, detail_tables *tables,
                  topotip_error *error);
bool close_details(detail_tables *tables, topotip_error *error);

bool write_details(const detail_tables *tables, const topotip_row *row, topotip_error *error);

/* Tables like those of `like`, in memory and without headers. They must not move. */
typedef struct held_details {
    detail_tables tables;
    char *texts[DETAIL_TABLES];
    size_t sizes[DETAIL_TABLES];
} held_details;

/* Start from all zeros, and free them on failure too. */
bool hold_details(const detail_tables *like, held_details *held, topotip_error *error);
bool pass_on_details(held_details *held, const detail_tables *tables, topotip_error *error);
void free_held(held_details *held);

#endif
