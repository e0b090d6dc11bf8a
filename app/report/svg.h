/* Panels with labelled axes, in SVG. */
#ifndef APP_REPORT_SVG_H
#define APP_REPORT_SVG_H

#include "app/report/view.h"

/* From Okabe and Ito's palette, which colour-blind readers can tell apart. */
#define BLUE "#0072b2"
#define VERMILION "#d55e00"
#define ORANGE "#e69f00"
#define GREY "#8a8f98"

/* Its place and size are in pixels, from the figure's top left corner. */
typedef struct panel {
    FILE *file;
    double left, top, width, height;
    range x, y;
    bool dated; /* x is in seconds since 1970 */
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
    TITLE
} text_style;

/* Escapes the text. */
void draw_text(FILE *file, double x, double y, text_style style, const char *text);
void draw_axes(const panel *p, const char *x_label, const char *y_label);
void draw_x_axis(const panel *p, const char *label);
void draw_dot(const panel *p, double x, double y, double radius, const char *fill);

/* In the corner, if the view is a group's. */
void draw_group_name(FILE *file, const group_view *view);

typedef struct colour {
    char text[8];
} colour;

/* From pale yellow at 0 to dark red at 1, darkening all the way. */
colour heat(double share);
colour shade(double share); /* from black to white */
colour blend(colour below, colour above, double opacity);

/* They repeat after eight. */
colour group_colour(size_t number);

/* A line of a key that ends at `right`: a group's name and its colour. */
void draw_key(FILE *file, double right, double top, size_t number, const char *name);

/* A little too large, so that no seam shows between neighbours. */
void draw_cell(FILE *file, double left, double top, double width, double height, colour fill);
void draw_colour_bar(FILE *file, double left, double top, double height, range values);

#endif
