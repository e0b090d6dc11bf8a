#include "cli/terminal.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "app/base/escapes.h"
#include "app/base/indicators.h"
#include "app/base/numbers.h"
#include "app/frames/times.h"
#include "app/run/sentences.h"
#include "cli/process.h"

static const double SECONDS_BETWEEN_DRAWS = 0.1;

static void print_escaped(const char *format, va_list arguments) {
    char text[3 * PATH_MAX];
    vsnprintf(text, sizeof text, format, arguments);
    end_at_character(text, sizeof text);
    put_escaped(stderr, text, strlen(text), TO_LINE);
}

void print_plain(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_escaped(format, arguments);
    va_end(arguments);
}

void print_line(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_escaped(format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
}

static void print_frames(const input_series *input) {
    size_t fewest = SIZE_MAX, most = 0;
    for (size_t i = 0; i < input->store.frame_count; i++) {
        const size_t count = input->store.frames[i]->count;
        fewest = count < fewest ? count : fewest;
        most = count > most ? count : most;
    }
    if (input->store.frame_count > 1)
        fprintf(stderr, "%zu frames of ", input->store.frame_count);
    if (fewest < most)
        fprintf(stderr, "%zu to ", fewest);
    fprintf(stderr, "%zu point%s", most, plural(most));
}

static void print_columns(const input_series *input) {
    const command_options *options = input->options;
    fputs("  ", stderr);
    if (input->time_name)
        print_plain("time: %s   ", input->time_name);
    else if (input->frames_found > 1)
        fprintf(stderr, "time: the %ss' order   ", unnamed_time(input));
    const char *const roles[][2] = {{"group", options->columns.groups},
                                    {"id", input->id_name},
                                    {"weights", input->weight_name}};
    for (size_t i = 0; i < sizeof roles / sizeof *roles; i++)
        if (roles[i][1])
            print_plain("%s: %s   ", roles[i][0], roles[i][1]);
    if (options->distances)
        fputs("distances\n", stderr);
    else
        print_line("coordinates: %s", list_names(input->axes.names, input->axes.width).text);
    if (*input->unused_columns.text)
        print_line("  not used: %s", input->unused_columns.text);
    if (options->window > 0)
        fprintf(stderr, "  windows move by %zu, and are timed by their last sample\n",
                window_stride(options));
    if (input->store.frames[0]->box)
        fputs("  periodic, in the file's box; --box none leaves it out\n", stderr);
}

void print_input(const input_series *input) {
    const path_list *files = &input->sources;
    fputs("Read ", stderr);
    print_frames(input);
    print_line(" from %s%s%s", files->paths[0], files->count > 1 ? " to " : "",
               files->count > 1 ? files->paths[files->count - 1] : "");
    print_columns(input);
}

bool draw_progress(void *context, size_t done, size_t total) {
    enum { WIDTH = 30 };
    progress_bar *bar = context;
    const double now = seconds_now();
    if (done <= bar->done) /* a new piece of work, which began at the last call */
        bar->started = bar->called;
    bar->called = now;
    bar->done = done;
    if (now - bar->drawn < SECONDS_BETWEEN_DRAWS)
        return true;
    bar->drawn = now;
    char filled[WIDTH + 1] = "";
    memset(filled, '#', WIDTH * done / total);
    fprintf(stderr, "\r[%-*s] %zu/%zu, %.0f s left\033[K", WIDTH, filled, done, total,
            ceil((now - bar->started) * (double)(total - done) / (double)done));
    return true;
}

void clear_progress(const progress_bar *bar) {
    if (bar->drawn > 0)
        fputs("\r\033[K", stderr);
}

/* An indicator, or else a moment. */
typedef struct curve {
    topotip_indicator indicator;
    const topotip_moment *moment;
} curve;

static double value_of(const topotip_series *series, curve c, size_t row) {
    return c.moment ? series->rows[row].moments[c.moment - series->moments].value
                    : series->rows[row].values[c.indicator];
}

/* Each mark is the mean of its frames. */
static void print_sparkline(const group_results *result, curve c) {
    static const char *const marks[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    enum { HIGHEST_MARK = sizeof marks / sizeof *marks - 1, MOST_MARKS = 32 };
    const topotip_series *series = result->series;
    double lowest = INFINITY, highest = -INFINITY;
    for (size_t row = 0; row < series->row_count; row++) {
        lowest = fmin(lowest, value_of(series, c, row));
        highest = fmax(highest, value_of(series, c, row));
    }
    fputs("  ", stderr);
    const size_t width = series->row_count < MOST_MARKS ? series->row_count : MOST_MARKS;
    for (size_t i = 0; i < width; i++) {
        const size_t start = i * series->row_count / width;
        const size_t end = (i + 1) * series->row_count / width;
        double share = 0;
        for (size_t row = start; row < end && highest > lowest; row++)
            share += (value_of(series, c, row) - lowest) / (highest - lowest);
        fputs(marks[lround(HIGHEST_MARK * share / (double)(end - start))], stderr);
    }
    print_line("  %s, %.3g to %.3g",
               c.moment ? name_moment(result->group.input, c.moment).text
                        : topotip_indicator_name(c.indicator),
               lowest, highest);
}

/* Returns the new count. */
static size_t add_curve(curve *curves, size_t count, curve added) {
    for (size_t i = 0; i < count; i++)
        if (curves[i].indicator == added.indicator && curves[i].moment == added.moment)
            return count;
    curves[count] = added;
    return count + 1;
}

/* The leading events' own curves, and then the usual ones. */
void print_indicators(const run_results *run) {
    enum { MOST_OF_EVENTS = 3 };
    const topotip_findings *findings = run->groups->findings;
    curve shown[MOST_OF_EVENTS + TOPOTIP_INDICATORS];
    size_t count = 0;
    for (size_t i = 0; i < findings->event_count && count < MOST_OF_EVENTS; i++)
        count = add_curve(shown, count,
                          (curve){findings->events[i].evidence, findings->events[i].moment});
    for (topotip_indicator k = 0; k < TOPOTIP_INDICATORS; k++)
        if ((INDICATORS[k].headline > 0 || k == TOPOTIP_SIZE) &&
            topotip_is_measured(k, &run->options.settings))
            count = add_curve(shown, count, (curve){k, NULL});
    fputc('\n', stderr);
    for (size_t i = 0; i < count; i++)
        print_sparkline(run->groups, shown[i]);
}

void print_outcome(const run_results *run, bool was_watched, double seconds) {
    size_t rows = 0, reconstructed = 0, converged = 0, resumed = 0;
    for (size_t g = 0; g < run->group_count; g++) {
        const topotip_series *series = run->groups[g].series;
        rows += series->row_count;
        resumed += series->recalled;
        for (size_t i = 0; i < series->row_count; i++) {
            reconstructed += series->rows[i].observed ? 0 : 1;
            converged += topotip_row_converged(&series->rows[i]) ? 1 : 0;
        }
    }
    const topotip_series *first = run->groups[0].series;
    fprintf(stderr, "\nMeasured %zu frames", rows);
    if (reconstructed > 0)
        fprintf(stderr, " (%zu reconstructed)", reconstructed);
    if (run->group_count > 1)
        fprintf(stderr, " in %zu groups", run->group_count);
    else
        fprintf(stderr, " against the one at %s",
                describe_time(run->input, first->rows[first->reference_row].time).text);
    fprintf(stderr, "; %zu converged.\n", converged);
    if (was_watched)
        fprintf(stderr, "%zu of them had been solved as they came.\n", resumed);
    else if (resumed > 0)
        fprintf(stderr, "Resumed: %zu were already solved, and %zu %s new.\n", resumed,
                rows - resumed, rows - resumed == 1 ? "is" : "are");
    print_line("Wrote %s in %.2f s (%zu thread%s, %s kernels).", run->options.output, seconds,
               run->threads, plural(run->threads), topotip_kernels_name(&run->options.settings));
}
