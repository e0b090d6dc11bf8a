/* The figures for a paper. Each is a file_writer whose content is a report_data. */
#ifndef APP_REPORT_FIGURES_H
#define APP_REPORT_FIGURES_H

#include <stdbool.h>
#include <stdio.h>

bool write_curves_figure(FILE *file, const void *content);

/* A strip of frames above their diagrams. */
bool write_frames_figure(FILE *file, const void *content);

/* The evidence of the leading event, or a line that says there is none. */
bool write_event_figure(FILE *file, const void *content);

/* The paper's point field, at the leading event or else where it is strongest. */
bool write_field_figure(FILE *file, const void *content);

/* Of a grouped run: a row per group. */
bool write_heat_maps_figure(FILE *file, const void *content);

/* Of a grouped run: every group's first and last frame, and every group's curves. */
bool write_group_clouds_figure(FILE *file, const void *content);
bool write_group_curves_figure(FILE *file, const void *content);

/* Of a run with all pairs. */
bool write_pairs_figure(FILE *file, const void *content);

#endif
