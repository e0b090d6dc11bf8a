/* The figures for a paper. Each is a file_writer whose content is a report_data. */
#ifndef APP_REPORT_FIGURES_H
#define APP_REPORT_FIGURES_H

#include <stdbool.h>
#include <stdio.h>

bool write_curves_figure(FILE *file, const void *content);

/* A strip of frames above their diagrams. */
bool write_frames_figure(FILE *file, const void *content);

/* The point field of the frame where it is strongest. */
bool write_field_figure(FILE *file, const void *content);

/* Of a grouped run: a row per group. */
bool write_heat_maps_figure(FILE *file, const void *content);

/* Of a grouped run: every group's first and last frame, and every group's curves. */
bool write_group_clouds_figure(FILE *file, const void *content);
bool write_group_curves_figure(FILE *file, const void *content);

/* Of a run with all pairs. */
bool write_pairs_figure(FILE *file, const void *content);

#endif
