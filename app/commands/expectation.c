#include "app/commands/expectation.h"

#include <math.h>

#include "app/base/numbers.h"
#include "app/run/forecast.h"

static const double WORTH_SAYING = 5, TOO_LONG = 600; /* seconds */

/* The first that brings a run under TOO_LONG is advised, or else the last. */
static const size_t ADVISED_POINTS[] = {5000, 2000, 1000, 500, 200};

typedef struct duration_text {
    char text[40];
} duration_text;

/* With no more digits than a forecast deserves. */
static duration_text describe_duration(double seconds) {
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"days", 86400}, {"hours", 3600}, {"minutes", 60}, {"seconds", 1}};
    size_t k = 0;
    while (units[k].seconds > 1 && seconds < 1.5 * units[k].seconds)
        k++;
    const double count = fmax(seconds / units[k].seconds, 2),
                 step = count < 20 ? 1 : 5 * pow(10, floor(log10(count / 20)));
    duration_text duration;
    snprintf(duration.text, sizeof duration.text, "%.15g %s", step * rint(count / step),
             units[k].name);
    return duration;
}

/* 0 if the frames are small already. */
static size_t advise_points(const time_forecast *forecast) {
    const size_t most = most_points_kept(forecast->input, reduction_of(forecast->input->options));
    size_t advised = 0;
    for (size_t i = 0; i < sizeof ADVISED_POINTS / sizeof *ADVISED_POINTS; i++) {
        if (ADVISED_POINTS[i] >= most)
            continue;
        advised = ADVISED_POINTS[i];
        if (expected_seconds(forecast, (frame_reduction){.max_points = advised}) < TOO_LONG)
            break;
    }
    return advised;
}

static name_list advise_shortening(const time_forecast *forecast) {
    const size_t points = advise_points(forecast);
    name_list advice = {" " OPT("every=") " would keep fewer frames."};
    if (points == 0)
        return advice;
    const double sampled = expected_seconds(forecast, (frame_reduction){.max_points = points}),
                 covered = expected_seconds(forecast, (frame_reduction){.landmarks = points});
    snprintf(advice.text, sizeof advice.text,
             " With " OPT("max_points=%zu") " it would take about %s, and with " OPT(
                 "landmarks=%zu") " about %s.",
             points, describe_duration(sampled).text, points, describe_duration(covered).text);
    return advice;
}

void announce_duration(const input_series *input, size_t threads, bool resumes,
                       const front_end *front) {
    time_forecast forecast;
    if (!front->expect || !forecast_time(input, threads, &forecast))
        return;
    const double seconds = expected_seconds(&forecast, reduction_of(input->options));
    if (seconds < WORTH_SAYING)
        return;
    char message[2 * sizeof(name_list)];
    snprintf(message, sizeof message, "This should take about %s on %zu thread%s%s.%s",
             describe_duration(seconds).text, threads, plural(threads),
             resumes ? ", less what is solved already" : "",
             seconds > TOO_LONG ? advise_shortening(&forecast).text : "");
    front->expect(front->context, message);
}
