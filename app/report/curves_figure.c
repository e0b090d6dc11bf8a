/* From the top: any signal, six curves, the warning and the states. */
#include "app/report/figures.h"

#include <math.h>

#include "app/base/indicators.h"
#include "app/report/channels.h"
#include "app/report/time_panel.h"

enum { PANELS = 6, COLUMNS = 3, CELL_WIDTH = 320, LEFT = 65, CURVE_WIDTH = 240 };
enum { CURVE_HEIGHT = 150, WIDE_HEIGHT = 70, AXIS_HEIGHT = 50, STATES_HEIGHT = 18 };

/* Where an alarm begins. */
static const double ALARM_WARNING = 3;

/* The curves that the events rest on, in the first row at most, and then the usual ones. */
static size_t choose_curves(const stored_results *results, const char **names) {
    size_t count = add_evidence(results, names, 0, COLUMNS);
    for (int place = 1; headline_indicator(place) && count < PANELS; place++)
        count = add_curve(results, headline_indicator(place)->name, names, count);
    return count;
}

/* As wide as the figure, and as long as the signal, which begins before the first frame. */
static panel wide_panel(FILE *file, const group_view *view, double top, range values) {
    range times = signal_times(view);
    include(&times, time_at(&view->results, 0));
    include(&times, time_at(&view->results, view->results.curves.rows - 1));
    return (panel){.file = file,
                   .left = LEFT,
                   .top = top,
                   .width = (COLUMNS - 1) * CELL_WIDTH + CURVE_WIDTH,
                   .height = WIDE_HEIGHT,
                   .x = padded(times),
                   .y = padded(values),
                   .dated = is_dated(view)};
}

/* The line goes through each stretch's least and greatest sample, and breaks at a gap. */
static void draw_channel(FILE *file, const group_view *view, size_t channel, double top) {
    const stored_table *signal = &view->results.signal;
    const size_t channels = count_channels(view);
    const panel p = wide_panel(file, view, top, channel_range(view, channel));
    fputs("<path class=\"signal\" fill=\"none\" stroke=\"" SLATE "\" stroke-width=\"0.8\" "
          "stroke-linejoin=\"round\" d=\"",
          file);
    char command = 'M';
    for (size_t row = channel; row < signal->rows; row += channels) {
        const double low = number_at(signal, row, SIGNAL_LOW),
                     high = number_at(signal, row, SIGNAL_HIGH);
        if (!isnan(low + high))
            fprintf(file, "%c%.1f %.1fV%.1f", command,
                    x_of(&p, number_at(signal, row, TIME_COLUMN)), y_of(&p, low), y_of(&p, high));
        command = isnan(low + high) ? 'M' : 'L';
    }
    fputs("\"/>\n", file);
    draw_events(&p, view);
    draw_axes(&p, time_name(view), text_at(signal, channel, SIGNAL_CHANNEL));
}

/* Draws a curve in a column of the figure. Returns whether it has a band. */
static bool draw_panel(FILE *file, const group_view *view, const char *name, size_t column,
                       double top) {
    const panel p = {.file = file,
                     .left = LEFT + CELL_WIDTH * (double)column,
                     .top = top,
                     .width = CURVE_WIDTH,
                     .height = CURVE_HEIGHT,
                     .x = padded(times_of(view, all_rows(view))),
                     .y = padded(curve_range(view, name, all_rows(view))),
                     .dated = is_dated(view)};
    draw_events(&p, view);
    const bool banded = draw_curve(&p, view, name, all_rows(view));
    draw_axes(&p, time_name(view), curve_label(name));
    return banded;
}

static void draw_warning(const panel *p, const group_view *view) {
    const stored_table *curves = &view->results.curves;
    const size_t warning = column_named(curves, "warning"), alarm = column_named(curves, "alarm");
    draw_events(p, view);
    draw_level(p, ALARM_WARNING);
    draw_curve(p, view, "warning", all_rows(view));
    for (size_t row = 0; row < curves->rows; row++)
        if (number_at(curves, row, alarm) == 1 && number_at(curves, row, CURVE_OBSERVED) == 1)
            draw_dot(p, time_at(&view->results, row), number_at(curves, row, warning), 3,
                     VERMILION);
    draw_axes(p, time_name(view), "warning");
}

static bool has_states(const group_view *view) {
    const size_t column = column_named(&view->results.curves, "state");
    for (size_t row = 0; row < view->results.curves.rows; row++)
        if (number_at(&view->results.curves, row, column) > 0)
            return true;
    return false;
}

static void draw_states(const panel *p, const group_view *view, double top) {
    const stored_table *curves = &view->results.curves;
    const size_t column = column_named(curves, "state");
    draw_text(p->file, p->left - 6, top + 13, RIGHT_ALIGNED, "state");
    for (size_t first = 0, last = 0; first < curves->rows; first = ++last) {
        const double state = number_at(curves, first, column);
        while (last + 1 < curves->rows && number_at(curves, last + 1, column) == state)
            last++;
        if (!(state >= 0))
            continue;
        const double margin = first == last ? 7 : 1;
        const double left = x_of(p, time_at(&view->results, first)) - margin;
        const double width = x_of(p, time_at(&view->results, last)) + margin - left;
        draw_cell(p->file, left, top, width, STATES_HEIGHT,
                  blend((colour){"#ffffff"}, number_colour(state), 0.4));
        if (width >= 12)
            draw_text(p->file, left + width / 2, top + 13, CENTRED, text_at(curves, first, column));
    }
}

static void draw_caption(FILE *file, const group_view *view, bool banded, double top) {
    char caption[400];
    snprintf(caption, sizeof caption, "%s%s%sA red dot on the warning is an alarm.",
             view->results.events.rows ? "Events are numbered. Orange: topological. Purple: "
                                         "geometric. Filled, with a line: a step. Hollow: a drift. "
                                       : "No event. ",
             has_reconstructed_frames(view) ? "Dots: observed frames. Dashes: reconstructed. " : "",
             banded ? "Blue band: 95% sampling range. " : "");
    draw_paragraph(file, LEFT, top, COLUMNS * CELL_WIDTH - LEFT, LEFT_ALIGNED, caption);
}

bool write_curves_figure(FILE *file, const void *content) {
    const group_view *view = ((const report_data *)content)->lead;
    const char *names[PANELS];
    const size_t count = choose_curves(&view->results, names), channels = count_channels(view);
    const double above = events_height(view), states = has_states(view) ? STATES_HEIGHT + 12 : 0;
    const double wide = above + WIDE_HEIGHT + AXIS_HEIGHT,
                 tall = above + CURVE_HEIGHT + AXIS_HEIGHT;
    const double curves_top = 18 + wide * (double)channels, warning_top = curves_top + 2 * tall;
    const double caption_top = warning_top + wide + states + 6;
    begin_figure(file, COLUMNS * CELL_WIDTH, caption_top + 25);
    for (size_t channel = 0; channel < channels; channel++)
        draw_channel(file, view, channel, 18 + wide * (double)channel + above);
    bool banded = false;
    for (size_t i = 0; i < count; i++)
        if (draw_panel(file, view, names[i], i % COLUMNS,
                       curves_top + (i < COLUMNS ? 0 : tall) + above))
            banded = true;
    const panel warning =
        wide_panel(file, view, warning_top + above, (range){0, 2 * ALARM_WARNING});
    draw_warning(&warning, view);
    if (states > 0)
        draw_states(&warning, view, warning_top + wide - 6);
    draw_caption(file, view, banded, caption_top);
    draw_group_name(file, view);
    end_figure(file);
    return true;
}
