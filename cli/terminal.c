#include "cli/terminal.h"

#include <math.h>
#include <string.h>

#include "cli/process.h"
#include "io/sentences.h"

static const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

static void print_frames(const input_series *input) {
    size_t fewest = SIZE_MAX, most = 0;
    for (size_t i = 0; i < input->frame_count; i++) {
        const size_t count = input->frames[i].cloud.count;
        fewest = count < fewest ? count : fewest;
        most = count > most ? count : most;
    }
    if (input->frame_count > 1)
        fprintf(stderr, "%zu frames of ", input->frame_count);
    if (fewest < most)
        fprintf(stderr, "%zu to ", fewest);
    fprintf(stderr, "%zu point%s", most, plural(most));
}

void print_input(const input_series *input, bool quiet) {
    if (!quiet) {
        const path_list *files = &input->files;
        fputs("Read ", stderr);
        print_frames(input);
        fprintf(stderr, " from %s", files->paths[0]);
        if (files->count > 1)
            fprintf(stderr, " to %s", files->paths[files->count - 1]);
        fputs("\n  ", stderr);
        if (input->time_name || files->count > 1)
            fprintf(stderr, "time: %s   ",
                    input->time_name ? input->time_name : "the files' order");
        if (input->id_name)
            fprintf(stderr, "id: %s   ", input->id_name);
        fprintf(stderr, "coordinates: %s\n",
                list_names(input->coordinate_names, input->dimension).text);
    }
    if (input->dropped > 0)
        fprintf(stderr, "Dropped %zu row%s with a missing value.\n", input->dropped,
                plural(input->dropped));
    if (input->dropped_frames > 0)
        fprintf(stderr, "That removed %zu whole frame%s.\n", input->dropped_frames,
                plural(input->dropped_frames));
}

bool draw_progress(void *context, size_t done, size_t total) {
    enum { WIDTH = 30 };
    progress_bar *bar = context;
    const double now = seconds_now();
    if (now - bar->drawn < 0.1)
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

void warn_of_unconverged(const run_results *run) {
    const topotip_series *series = run->series;
    const topotip_row *first = NULL;
    size_t count = 0;
    for (const topotip_row *row = series->rows; row < series->rows + series->row_count; row++)
        if (!topotip_row_converged(row) && count++ == 0)
            first = row;
    if (!first)
        return;
    if (run->input->grouped)
        fprintf(stderr, "Group %s. ", group_name(run->input));
    const topotip_stop stop = first->transport->stop != TOPOTIP_STOP_CONVERGED
                                  ? first->transport->stop
                                  : first->matching_stop;
    fprintf(stderr,
            "Warning: %zu of %zu frames did not converge, the first at %s (%s).\n"
            "  They have converged = 0 in curves.csv, and their reasons in run.json. Try a larger "
            "%s.\n",
            count, series->row_count, describe_time(run->input, first->time).text,
            topotip_stop_name(stop),
            stop == TOPOTIP_STOP_ITERATION_LIMIT ? "--max-iterations" : "--eps-points");
}

/* Each mark is the mean of its frames. */
static void print_sparkline(const topotip_series *series, topotip_indicator indicator,
                            double lowest, double highest) {
    static const char *const marks[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    const size_t width = series->row_count < 32 ? series->row_count : 32;
    for (size_t i = 0; i < width; i++) {
        const size_t start = i * series->row_count / width,
                     end = (i + 1) * series->row_count / width;
        double share = 0;
        for (size_t row = start; row < end && highest > lowest; row++)
            share +=
                (topotip_row_value(&series->rows[row], indicator) - lowest) / (highest - lowest);
        fputs(marks[lround(7 * share / (double)(end - start))], stderr);
    }
}

void print_indicators(const run_results *run) {
    const topotip_indicator shown[] = {TOPOTIP_LOOPS, TOPOTIP_GEOM, TOPOTIP_TOPO,
                                       TOPOTIP_HYPER, TOPOTIP_PE,   TOPOTIP_HE_SYM};
    fputc('\n', stderr);
    for (size_t i = 0; i < sizeof shown / sizeof *shown; i++) {
        double lowest = INFINITY, highest = -INFINITY;
        for (size_t row = 0; row < run->series->row_count; row++) {
            lowest = fmin(lowest, topotip_row_value(&run->series->rows[row], shown[i]));
            highest = fmax(highest, topotip_row_value(&run->series->rows[row], shown[i]));
        }
        fprintf(stderr, "  %-7s", topotip_indicator_name(shown[i]));
        print_sparkline(run->series, shown[i], lowest, highest);
        fprintf(stderr, "  %.3g to %.3g\n", lowest, highest);
    }
}

void print_outcome(const all_results *all, const char *folder, double seconds) {
    size_t rows = 0, reconstructed = 0, converged = 0;
    for (const run_results *run = all->groups; run < all->groups + all->group_count; run++)
        for (size_t i = 0; i < run->series->row_count; i++, rows++) {
            reconstructed += !run->series->rows[i].observed;
            converged += topotip_row_converged(&run->series->rows[i]);
        }
    const topotip_series *first = all->groups[0].series;
    fprintf(stderr, "\nMeasured %zu frames", rows);
    if (reconstructed > 0)
        fprintf(stderr, " (%zu reconstructed)", reconstructed);
    if (all->group_count > 1)
        fprintf(stderr, " in %zu groups", all->group_count);
    else
        fprintf(stderr, " against the one at %s",
                describe_time(all->groups[0].input, first->rows[first->reference_row].time).text);
    fprintf(stderr, "; %zu converged.\nWrote %s in %.2f s (%zu thread%s, %s kernels).\n", converged,
            folder, seconds, first->threads, plural(first->threads),
            topotip_kernels_name(all->settings));
}
