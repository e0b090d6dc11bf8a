#include "app/report/svg.h"

#include <math.h>
#include <string.h>

#include "app/base/dates.h"
#include "app/base/escapes.h"

/* In pixels, of neighbouring cells, so that no seam shows between them. */
static const double OVERLAP = 0.4;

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
    double margin = 1;
    if (r.high - r.low > 1e-12 * size) /* it is wider than rounding */
        margin = 0.05 * (r.high - r.low);
    else if (size > 0)
        margin = 0.05 * size;
    return (range){r.low - margin, r.high + margin};
}

double x_of(const panel *p, double value) {
    return p->left + (value - p->x.low) / (p->x.high - p->x.low) * p->width;
}

double y_of(const panel *p, double value) {
    return p->top + (p->y.high - value) / (p->y.high - p->y.low) * p->height;
}

static void draw_part(FILE *file, double x, double y, text_style style, const char *text,
                      size_t size) {
    static const char *const attributes[] = {
        [CENTRED] = "",
        [LEFT_ALIGNED] = " text-anchor=\"start\"",
        [RIGHT_ALIGNED] = " text-anchor=\"end\"",
        [LABEL] = " font-size=\"12\"",
        [UPRIGHT_LABEL] = " font-size=\"12\"",
        [TITLE] = " font-size=\"12\" font-weight=\"bold\"",
        [HEADING] = " font-size=\"12\" font-weight=\"bold\" text-anchor=\"start\"",
    };
    fprintf(file, "<text transform=\"translate(%.1f %.1f)%s\"%s>", x, y,
            style == UPRIGHT_LABEL ? " rotate(-90)" : "", attributes[style]);
    for (const char *end = text + size; text < end;) {
        const size_t plain = strcspn(text, "<>&"), left = (size_t)(end - text);
        const size_t length = plain < left ? plain : left;
        put_escaped(file, text, length, TO_LINE);
        text += length;
        if (text < end)
            fprintf(file, "&#%d;", *text++);
    }
    fputs("</text>\n", file);
}

void draw_text(FILE *file, double x, double y, text_style style, const char *text) {
    draw_part(file, x, y, style, text, strlen(text));
}

double draw_paragraph(FILE *file, double x, double y, double width, text_style style,
                      const char *text) {
    const size_t most = (size_t)(width / (style == HEADING ? LETTER_WIDTH : 5.4));
    while (*text) {
        size_t length = strnlen(text, most);
        if (text[length] != '\0')
            length = whole_words(text, length);
        draw_part(file, x, y, style, text, length);
        text += length + strspn(text + length, " ");
        y += 15;
    }
    return y;
}

short_text shortened(const char *text, size_t most) {
    short_text result;
    snprintf(result.text, sizeof result.text, "%.*s%s", cut_length(text, most), text,
             strlen(text) > most ? "…" : "");
    return result;
}

/* 1, 2 or 5 times a power of ten, for at most `most` steps. */
static double tick_step(range r, double most) {
    const double rough = (r.high - r.low) / most, power = pow(10, floor(log10(rough)));
    static const double factors[] = {1, 2, 5};
    for (size_t i = 0; i < sizeof factors / sizeof *factors; i++)
        if (rough <= factors[i] * power)
            return factors[i] * power;
    return 10 * power;
}

/* The step between at most `most` ticks, unless that leaves under two. Dates are long, so they get
 * half as many, and whole days where there are over three. */
static double choose_step(range r, int most, bool dated) {
    const double unit = dated && r.high - r.low > 3 * SECONDS_PER_DAY ? SECONDS_PER_DAY : 1;
    const range units = {r.low / unit, r.high / unit};
    double step = tick_step(units, dated ? most / 2.0 : most);
    if (floor(units.high / step) <= ceil(units.low / step))
        step = tick_step(units, 5);
    return unit * step;
}

/* A label that would run into the one before it is left out. */
static void draw_ticks(const panel *p, bool upright) {
    enum { MOST_TICKS = 14 };
    const range r = upright ? p->y : p->x;
    const bool dated = upright ? p->dated_upwards : p->dated;
    const double bottom = p->top + p->height;
    const double step = choose_step(r, !upright && p->width > 500 ? 12 : 5, dated);
    double free_from = -INFINITY;
    for (int i = 0; i < MOST_TICKS; i++) {
        const double value = (ceil(r.low / step) + i) * step + 0.0; /* which turns -0 into 0 */
        char number[32];
        snprintf(number, sizeof number, "%.10g", value);
        if (!(value <= r.high))
            break;
        const date_text date = dated ? format_date(value) : (date_text){0};
        const char *label = dated ? date.text : number;
        const double reach = LETTER_WIDTH * (double)strlen(label) / 2;
        if (upright) {
            fprintf(p->file, "<path d=\"M%.1f %.1fh-4\" stroke=\"black\"/>", p->left,
                    y_of(p, value));
            draw_text(p->file, p->left - 6, y_of(p, value) + 4, RIGHT_ALIGNED, label);
        } else if (x_of(p, value) - reach >= free_from) {
            fprintf(p->file, "<path d=\"M%.1f %.1fv4\" stroke=\"black\"/>", x_of(p, value), bottom);
            draw_text(p->file, x_of(p, value), bottom + 16, CENTRED, label);
            free_from = x_of(p, value) + reach;
        }
    }
}

/* It may reach a little past the ends of its axis. */
static short_text fitted_label(const char *label, double length) {
    return shortened(label, (size_t)fmin((length + 60) / LETTER_WIDTH, 56));
}

void draw_x_axis(const panel *p, const char *label) {
    draw_ticks(p, false);
    draw_text(p->file, p->left + p->width / 2, p->top + p->height + 32, LABEL,
              fitted_label(label, p->width).text);
}

void draw_axes(const panel *p, const char *x_label, const char *y_label) {
    fprintf(p->file, "<path d=\"M%.1f %.1fv%.1fh%.1f\" fill=\"none\" stroke=\"black\"/>\n", p->left,
            p->top, p->height, p->width);
    draw_x_axis(p, x_label);
    draw_ticks(p, true);
    draw_text(p->file, p->left - 48, p->top + p->height / 2, UPRIGHT_LABEL,
              fitted_label(y_label, p->height).text);
}

void draw_dot(const panel *p, double x, double y, double radius, const char *fill) {
    fprintf(p->file, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%g\" fill=\"%s\"/>\n", x_of(p, x),
            y_of(p, y), radius, fill);
}

void draw_ringed_dot(const panel *p, double x, double y, double radius, const char *fill) {
    fprintf(p->file,
            "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%g\" fill=\"%s\" stroke=\"black\" "
            "stroke-width=\"0.7\"/>\n",
            x_of(p, x), y_of(p, y), radius, fill);
}

void draw_level(const panel *p, double value) {
    fprintf(p->file,
            "<path d=\"M%.1f %.1fh%.1f\" stroke=\"" SLATE "\" stroke-dasharray=\"5 3\"/>\n",
            p->left, y_of(p, value), p->width);
}

void begin_loop(const panel *p, const char *stroke) {
    fprintf(p->file,
            "<path class=\"loop\" fill=\"none\" stroke=\"%s\" stroke-width=\"1.5\" "
            "stroke-linecap=\"round\" d=\"M0 0",
            stroke);
}

/* In SVG's paths, M moves to a point and L draws a line to it. */
void put_segments(const panel *p, const segment *segments, size_t count) {
    for (const segment *s = segments; s < segments + count; s++)
        fprintf(p->file, "M%.1f %.1fL%.1f %.1f", x_of(p, s->ends[0][0]), y_of(p, s->ends[0][1]),
                x_of(p, s->ends[1][0]), y_of(p, s->ends[1][1]));
}

void end_path(const panel *p) {
    fputs("\"/>\n", p->file);
}

void draw_outline(const panel *p, const segment *segments, size_t count) {
    if (count == 0)
        return;
    fputs("<path class=\"cell\" fill=\"none\" stroke=\"" GREY "\" d=\"", p->file);
    put_segments(p, segments, count);
    end_path(p);
}

void draw_frame_title(const panel *p, const group_view *view, size_t frame, const char *prefix) {
    const stored_table *curves = &view->results.curves;
    const double time = time_at(&view->results, frame);
    const char *note = number_at(curves, frame, CURVE_OBSERVED) == 0 ? " (reconstructed)" : "";
    const char *name = strlen(time_name(view)) <= 16 ? time_name(view) : "time";
    char title[128];
    if (has_column(curves, "date"))
        snprintf(title, sizeof title, "%s%s%s", prefix, format_date(time).text, note);
    else
        snprintf(title, sizeof title, "%s%s = %.*g%s", prefix, name, fabs(time) < 1e5 ? 6 : 13,
                 time, note);
    draw_text(p->file, p->left + p->width / 2, p->top - 10, TITLE, title);
}

void draw_group_name(FILE *file, const group_view *view) {
    if (view->results.name)
        draw_text(file, 3, 10, LEFT_ALIGNED, view->results.name);
}

static void draw_end_value(FILE *file, double x, double y, double value) {
    char number[32];
    snprintf(number, sizeof number, "%.3g", value);
    draw_text(file, x, y, LEFT_ALIGNED, number);
}

void draw_colour_bar(FILE *file, double left, double top, double height, range values) {
    enum { STEPS = 40 };
    for (int i = 0; i < STEPS; i++)
        fprintf(file, "<rect x=\"%.1f\" y=\"%.2f\" width=\"14\" height=\"%.2f\" fill=\"%s\"/>\n",
                left, top + height * i / STEPS, height / STEPS + OVERLAP,
                heat(1 - (i + 0.5) / STEPS).text);
    draw_end_value(file, left + 18, top + height, values.low);
    draw_end_value(file, left + 18, top + 9, values.high);
}

void draw_cell(FILE *file, double left, double top, double width, double height, colour fill) {
    fprintf(file, "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" fill=\"%s\"/>\n",
            left, top, width + OVERLAP, height + OVERLAP, fill.text);
}

void draw_key(FILE *file, double right, double top, size_t number, const char *name) {
    draw_cell(file, right - 10, top + 16 * (double)number, 10, 10, group_colour(number));
    draw_text(file, right - 15, top + 16 * (double)number + 9, RIGHT_ALIGNED, name);
}

panel square_panel(FILE *file, range x, range y, double left, double top, double side) {
    const double reach = fmax(x.high - x.low, y.high - y.low) / 2;
    const double across = (x.low + x.high) / 2, up = (y.low + y.high) / 2;
    return (panel){.file = file,
                   .left = left,
                   .top = top,
                   .width = side,
                   .height = side,
                   .x = padded((range){across - reach, across + reach}),
                   .y = padded((range){up - reach, up + reach})};
}
