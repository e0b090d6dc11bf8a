/* The tables with many rows per frame or per event, which are written as the work goes on. */
#ifndef APP_STORE_DETAILS_H
#define APP_STORE_DETAILS_H

#include "app/run/compute.h"
#include "app/store/folder.h"

enum { BARS, CYCLES, EDGES, POINTS, TRIANGLES, FIELD, CHANGES, DRIVERS, DETAIL_TABLES };

/* Sees each row after it is written. Groups may come at once. */
typedef struct row_observer {
    bool (*see)(void *context, const input_group *group, const topotip_row *row,
                topotip_error *error);
    void *context;
} row_observer;

typedef struct detail_tables {
    const char *folder;         /* for messages */
    FILE *files[DETAIL_TABLES]; /* NULL where a table is not wanted */
    size_t coordinate_columns;  /* twice the dimension where frames are lifted */
    size_t events_written;
    row_observer observer; /* may be set once they are open */
} detail_tables;

/* Appends the tables' names to a JSON array, which it takes over. */
json_t *with_detail_names(json_t *names, const run_results *run);

/* In the folder's stage. Close them on failure too. */
bool open_details(const output_folder *folder, const run_results *run, detail_tables *tables,
                  topotip_error *error);
bool close_details(detail_tables *tables, topotip_error *error);

/* It borrows the tables. */
row_writer details_writer(detail_tables *tables);

#endif
