/* Panels with labelled axes, in SVG. */
#ifndef APP_REPORT_SVG_H
#define APP_REPORT_SVG_H

#include "app/report/colours.h"
#include "app/report/segments.h"

/* In pixels, of a digit or a wide letter. */
#define LETTER_WIDTH 6.6

/* Its place and size are in pixels, from the figure's top left corner. */
typedef struct panel {
    FILE *file;
    double left, top, width, height;
    range x, y;
    bool dated, dated_upwards; /* x, or y, is in seconds since 1970 */
} panel;

void begin_figure(FILE *file, double width, double height);
void end_figure(FILE *file);

/* A little wider, and never empty. */
range padded(range r);

/* With one scale on both axes. */
panel square_panel(FILE *file, range x, range y, double left, double top, double side);

double x_of(const panel *p, double value);
double y_of(const panel *p, double value);

typedef enum text_style {
    CENTRED,
    LEFT_ALIGNED,
    RIGHT_ALIGNED,
    LABEL,
    UPRIGHT_LABEL,
    TITLE,
    HEADING /* a title that is left-aligned */
} text_style;

/* Escapes the text. */
void draw_text(FILE *file, double x, double y, text_style style, const char *text);
/* Breaks the text at spaces into lines of about that width. Returns the y of the next. */
double draw_paragraph(FILE *file, double x, double y, double width, text_style style,
                      const char *text);

typedef struct short_text {
    char text[64];
} short_text;

/* Cut to `most` bytes, which is under 60, with an ellipsis. */
short_text shortened(const char *text, size_t most);

void draw_axes(const panel *p, const char *x_label, const char *y_label);
void draw_x_axis(const panel *p, const char *label);
void draw_dot(const panel *p, double x, double y, double radius, const char *fill);
void draw_ringed_dot(const panel *p, double x, double y, double radius, const char *fill);
/* A dashed line across the panel. */
void draw_level(const panel *p, double value);

/* A loop is a path, which holds any number of segments. */
void begin_loop(const panel *p, const char *stroke);
void put_segments(const panel *p, const segment *segments, size_t count);
void end_path(const panel *p);
/* Of a periodic cell. */
void draw_outline(const panel *p, const segment *segments, size_t count);

/* Above the panel: the prefix and the frame's time. */
void draw_frame_title(const panel *p, const group_view *view, size_t frame, const char *prefix);

/* In the corner, if the view is a group's. */
void draw_group_name(FILE *file, const group_view *view);

/* A line of a key that ends at `right`: a group's name and its colour. */
void draw_key(FILE *file, double right, double top, size_t number, const char *name);

/* A little too large, so that no seam shows between neighbours. */
void draw_cell(FILE *file, double left, double top, double width, double height, colour fill);
void draw_colour_bar(FILE *file, double left, double top, double height, range values);

#endif
