#include "app/report/svg.h"

#include <math.h>
#include <stdlib.h>

#include "app/base/dates.h"

void begin_figure(FILE *file, double width, double height) {
    fprintf(
        file,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%g\" height=\"%g\" viewBox=\"0 0 %g "
        "%g\" "
        "font-family=\"Helvetica, Arial, sans-serif\" font-size=\"11\" text-anchor=\"middle\">\n"
        "<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n",
        width, height, width, height);
}

void end_figure(FILE *file) {
    fputs("</svg>\n", file);
}

range padded(range r) {
    if (!(r.low <= r.high))
        return (range){0, 1};
    const double size = fmax(fabs(r.low), fabs(r.high));
    const double margin = r.high - r.low > 1e-12 * size ? 0.05 * (r.high - r.low)
                          : size > 0                    ? 0.05 * size
                                                        : 1;
    return (range){r.low - margin, r.high + margin};
}

double x_of(const panel *p, double value) {
    return p->left + (value - p->x.low) / (p->x.high - p->x.low) * p->width;
}

double y_of(const panel *p, double value) {
    return p->top + (p->y.high - value) / (p->y.high - p->y.low) * p->height;
}

void draw_text(FILE *file, double x, double y, text_style style, const char *text) {
    static const char *const attributes[] = {"",
                                             " text-anchor=\"start\"",
                                             " text-anchor=\"end\"",
                                             " font-size=\"12\"",
                                             " font-size=\"12\"",
                                             " font-size=\"12\" font-weight=\"bold\""};
    fprintf(file, "<text transform=\"translate(%.1f %.1f)%s\"%s>", x, y,
            style == UPRIGHT_LABEL ? " rotate(-90)" : "", attributes[style]);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        if (*c == '<' || *c == '>' || *c == '&')
            fprintf(file, "&#%d;", *c);
        else
            fputc(*c < ' ' ? ' ' : *c, file); /* XML has no way to write control characters */
    fputs("</text>\n", file);
}

/* 1, 2 or 5 times a power of ten, for at most `most` steps. */
static double tick_step(range r, double most) {
    const double rough = (r.high - r.low) / most, power = pow(10, floor(log10(rough)));
    return power * (rough <= power ? 1 : rough <= 2 * power ? 2 : rough <= 5 * power ? 5 : 10);
}

static void draw_ticks(const panel *p, bool upright) {
    const range r = upright ? p->y : p->x;
    const bool dated = p->dated && !upright;
    const double unit = dated && r.high - r.low > 3 * 86400 ? 86400 : 1,
                 bottom = p->top + p->height;
    const double step = unit * tick_step((range){r.low / unit, r.high / unit}, dated ? 2.5 : 5);
    for (int i = 0; i < 7; i++) {
        const double value = (ceil(r.low / step) + i) * step + 0.0;
        char number[32];
        snprintf(number, sizeof number, "%.10g", value);
        if (!(value <= r.high))
            break;
        if (upright) {
            fprintf(p->file, "<path d=\"M%.1f %.1fh-4\" stroke=\"black\"/>", p->left,
                    y_of(p, value));
            draw_text(p->file, p->left - 6, y_of(p, value) + 4, RIGHT_ALIGNED, number);
        } else {
            fprintf(p->file, "<path d=\"M%.1f %.1fv4\" stroke=\"black\"/>", x_of(p, value), bottom);
            draw_text(p->file, x_of(p, value), bottom + 16, CENTRED,
                      dated ? format_date(value).text : number);
        }
    }
}

void draw_x_axis(const panel *p, const char *label) {
    draw_ticks(p, false);
    draw_text(p->file, p->left + p->width / 2, p->top + p->height + 32, LABEL, label);
}

void draw_axes(const panel *p, const char *x_label, const char *y_label) {
    fprintf(p->file, "<path d=\"M%.1f %.1fv%.1fh%.1f\" fill=\"none\" stroke=\"black\"/>\n", p->left,
            p->top, p->height, p->width);
    draw_x_axis(p, x_label);
    draw_ticks(p, true);
    draw_text(p->file, p->left - 48, p->top + p->height / 2, UPRIGHT_LABEL, y_label);
}

void draw_dot(const panel *p, double x, double y, double radius, const char *fill) {
    fprintf(p->file, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%g\" fill=\"%s\"/>\n", x_of(p, x),
            y_of(p, y), radius, fill);
}

void draw_group_name(FILE *file, const group_view *view) {
    if (view->results.name)
        draw_text(file, 3, 10, LEFT_ALIGNED, view->results.name);
}

colour heat(double share) {
    static const double stops[3][3] = {{254, 217, 118}, {240, 90, 40}, {110, 0, 40}};
    share = fmin(fmax(share, 0), 1);
    const size_t low = share > 0.5;
    long parts[3];
    for (size_t k = 0; k < 3; k++)
        parts[k] =
            lround(stops[low][k] + (2 * share - (double)low) * (stops[low + 1][k] - stops[low][k]));
    colour c;
    snprintf(c.text, sizeof c.text, "#%02lx%02lx%02lx", parts[0] & 255, parts[1] & 255,
             parts[2] & 255);
    return c;
}

void draw_colour_bar(FILE *file, double left, double top, double height, range values) {
    enum { STEPS = 40 };
    for (int i = 0; i < STEPS; i++)
        fprintf(file, "<rect x=\"%.1f\" y=\"%.2f\" width=\"14\" height=\"%.2f\" fill=\"%s\"/>\n",
                left, top + height * i / STEPS, height / STEPS + 0.4,
                heat(1 - (i + 0.5) / STEPS).text);
    for (int end = 0; end < 2; end++) {
        char number[32];
        snprintf(number, sizeof number, "%.3g", end ? values.high : values.low);
        draw_text(file, left + 18, end ? top + 9 : top + height, LEFT_ALIGNED, number);
    }
}

colour blend(colour below, colour above, double opacity) {
    const unsigned long a = strtoul(below.text + 1, NULL, 16),
                        b = strtoul(above.text + 1, NULL, 16);
    unsigned long mixed = 0;
    opacity = opacity > 0 ? fmin(opacity, 1) : 0;
    for (int shift = 0; shift < 24; shift += 8)
        mixed |= (unsigned long)lround((1 - opacity) * (double)(a >> shift & 255) +
                                       opacity * (double)(b >> shift & 255))
                 << shift;
    colour result;
    snprintf(result.text, sizeof result.text, "#%06lx", mixed & 0xffffff);
    return result;
}

colour shade(double share) {
    return blend((colour){"#000000"}, (colour){"#ffffff"}, share);
}

colour group_colour(size_t number) {
    static const colour palette[] = {{BLUE},   {VERMILION}, {"#009e73"}, {"#cc79a7"},
                                     {ORANGE}, {"#56b4e9"}, {"#f0e442"}, {GREY}};
    return palette[number % (sizeof palette / sizeof *palette)];
}

void draw_cell(FILE *file, double left, double top, double width, double height, colour fill) {
    fprintf(file, "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" fill=\"%s\"/>\n",
            left, top, width + 0.4, height + 0.4, fill.text);
}

void draw_key(FILE *file, double right, double top, size_t number, const char *name) {
    draw_cell(file, right - 10, top + 16 * (double)number, 10, 10, group_colour(number));
    draw_text(file, right - 15, top + 16 * (double)number + 9, RIGHT_ALIGNED, name);
}

panel square_panel(FILE *file, range x, range y, double left, double top, double side) {
    const double reach = fmax(x.high - x.low, y.high - y.low) / 2, across = (x.low + x.high) / 2,
                 up = (y.low + y.high) / 2;
    return (panel){file,
                   left,
                   top,
                   side,
                   side,
                   padded((range){across - reach, across + reach}),
                   padded((range){up - reach, up + reach}),
                   false};
}
