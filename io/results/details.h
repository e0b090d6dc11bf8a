/* The tables with many rows per frame, which are written as the frames are solved. */
#ifndef IO_DETAILS_H
#define IO_DETAILS_H

#include "io/results/folder.h"
#include "io/results/results.h"

enum { BARS, CYCLES, EDGES, POINTS, TRIANGLES, DETAIL_TABLES };

typedef struct detail_tables {
    const char *folder;         /* for messages */
    FILE *files[DETAIL_TABLES]; /* NULL where a table is not wanted */
    const input_group *group;   /* that the rows to come belong to */
    size_t coordinate_columns;  /* twice the dimension where frames are lifted */
} detail_tables;

/* Appends the tables' names to a JSON array, which it takes over. */
json_t *with_detail_names(json_t *names, const all_results *all);

/* In the folder's stage. Close them on failure too. */
bool open_details(const output_folder *folder, const all_results *all, detail_tables *tables,
                  topotip_error *error);
bool close_details(detail_tables *tables, topotip_error *error);

/* A topotip_sink whose context is a detail_tables. */
topotip_status write_details(void *context, const topotip_row *row, topotip_error *error);

#endif
