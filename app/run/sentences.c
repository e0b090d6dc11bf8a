#include "app/run/sentences.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "app/base/indicators.h"
#include "app/base/numbers.h"
#include "app/frames/times.h"

/* Order is lost or appears where the lower level is that of a liquid, or a step leaves it far below
 * the higher. */
static const double DISORDERED = 0.3, ORDER_LOST_SHARE = 0.6;

/* From this factor on, a change of size is given as one and not in percent. */
static const double MANYFOLD = 3;

short_text name_axis(const input_series *input, size_t axis) {
    short_text name;
    if (strlen(input->axes.names[axis]) <= LONGEST_AXIS_NAME)
        snprintf(name.text, sizeof name.text, "%s", input->axes.names[axis]);
    else
        snprintf(name.text, sizeof name.text, "%zu", axis + 1);
    return name;
}

static bool is_of_a_channel(const topotip_moment *moment) {
    return moment->kind == TOPOTIP_ROUGHNESS || moment->kind == TOPOTIP_AUTOCORRELATION;
}

curve_name name_moment(const input_series *input, const topotip_moment *moment) {
    static const char *const kinds[] = {[TOPOTIP_MEAN] = "mean",
                                        [TOPOTIP_SPREAD] = "spread",
                                        [TOPOTIP_CORRELATION] = "correlation",
                                        [TOPOTIP_SKEW] = "skew",
                                        [TOPOTIP_ROUGHNESS] = "roughness",
                                        [TOPOTIP_AUTOCORRELATION] = "autocorrelation"};
    curve_name name;
    size_t length = (size_t)snprintf(name.text, sizeof name.text, "%s", kinds[moment->kind]);
    /* The later of a channel's two delays has the channel's name. */
    for (size_t k = is_of_a_channel(moment) ? 1 : 0; k < moment->axis_count; k++)
        length += (size_t)snprintf(name.text + length, sizeof name.text - length, "_%s",
                                   name_axis(input, moment->axes[k]).text);
    return name;
}

curve_name name_evidence(const input_series *input, const topotip_event *event) {
    if (event->moment)
        return name_moment(input, event->moment);
    curve_name name;
    snprintf(name.text, sizeof name.text, "%s", topotip_indicator_name(event->evidence));
    return name;
}

/* Who did what. "Gradually" may go between the two. */
typedef struct clause {
    char subject[256], predicate[256];
} clause;

__attribute__((format(printf, 2, 3))) static clause make_clause(const char *subject,
                                                                const char *predicate, ...) {
    clause c;
    snprintf(c.subject, sizeof c.subject, "%s", subject);
    va_list values;
    va_start(values, predicate);
    vsnprintf(c.predicate, sizeof c.predicate, predicate, values);
    va_end(values);
    return c;
}

short_text in_words(size_t number, bool capital) {
    static const char *const words[] = {"no",   "one", "two",   "three", "four",
                                        "five", "six", "seven", "eight", "nine"};
    short_text result;
    if (number >= sizeof words / sizeof *words) {
        snprintf(result.text, sizeof result.text, "%zu", number);
        return result;
    }
    snprintf(result.text, sizeof result.text, "%s", words[number]);
    if (capital)
        result.text[0] = (char)toupper(result.text[0]);
    return result;
}

static clause describe_groups(size_t before, size_t after) {
    char subject[96];
    snprintf(subject, sizeof subject, "%s group%s", in_words(before, true).text, plural(before));
    return make_clause(subject, "became %s", in_words(after, false).text);
}

static clause describe_holes(topotip_indicator count, size_t before, size_t after) {
    const char *one = count == TOPOTIP_LOOPS ? "loop" : "cavity";
    const char *several = topotip_indicator_name(count);
    const bool rose = after > before;
    const size_t change = rose ? after - before : before - after, fewer = rose ? before : after;
    char subject[96];
    if (change > 1)
        snprintf(subject, sizeof subject, "%s %s", in_words(change, true).text, several);
    else if (fewer == 0)
        snprintf(subject, sizeof subject, "A %s", one);
    else if (rose)
        snprintf(subject, sizeof subject, "Another %s", one);
    else
        snprintf(subject, sizeof subject, "One of the %s", several);
    return make_clause(subject, rose ? "appeared" : "vanished");
}

static double to_two_digits(double value) {
    const double unit = pow(10, floor(log10(value)) - 1);
    return round(value / unit) * unit;
}

static clause describe_size(double before, double after) {
    if (before == 0 || after == 0)
        return make_clause("The cloud", after > 0 ? "grew from a point" : "shrank to a point");
    const char *verb = after > before ? "grew" : "shrank";
    const double factor = fmax(after / before, before / after);
    if (factor >= MANYFOLD)
        return make_clause("The cloud", "%s %g-fold", verb, to_two_digits(factor));
    return make_clause("The cloud", "%s by %g%%", verb,
                       to_two_digits(100 * fabs(after / before - 1)));
}

static clause describe_order(const topotip_event *event) {
    const double before = event->before, after = event->after;
    const double lower = fmin(before, after);
    if (lower < DISORDERED || (!event->gradual && lower < ORDER_LOST_SHARE * fmax(before, after)))
        return after > before ? make_clause("Local order", "appeared")
                              : make_clause("Local order was", "lost");
    return make_clause("Local order", after > before ? "strengthened" : "weakened");
}

static clause describe_moment_change(const input_series *input, const topotip_event *event) {
    const topotip_moment *moment = event->moment;
    const short_text first = name_axis(input, moment->axes[0]);
    const bool rose = event->after > event->before;
    /* The sign changed, and each level is over a quarter of the change away from 0. */
    const bool reversed =
        event->before * event->after < 0 &&
        4 * fmin(fabs(event->before), fabs(event->after)) > fabs(event->after - event->before);
    if (moment->kind == TOPOTIP_MEAN)
        return make_clause("The cloud", "moved to %s %s", rose ? "higher" : "lower", first.text);
    if (moment->kind == TOPOTIP_SPREAD)
        return make_clause("The cloud", "%s along %s", rose ? "widened" : "narrowed", first.text);
    if (moment->kind == TOPOTIP_SKEW)
        return make_clause("The cloud's lopsidedness", reversed ? "reversed" : "changed");
    char subject[192];
    snprintf(subject, sizeof subject, "The correlation of %s and %s", first.text,
             name_axis(input, moment->axes[1]).text);
    if (reversed)
        return make_clause(subject, "reversed");
    return make_clause(subject, rose ? "rose" : "fell");
}

static clause describe_channel_change(const input_series *input, const topotip_event *event) {
    const bool rose = event->after > event->before;
    const bool is_roughness = event->moment->kind == TOPOTIP_ROUGHNESS;
    char subject[192];
    snprintf(subject, sizeof subject, "The %s of %s",
             is_roughness ? "quick fluctuations" : "autocorrelation",
             name_axis(input, event->moment->axes[1]).text);
    if (is_roughness)
        return make_clause(subject, rose ? "grew" : "shrank");
    return make_clause(subject, rose ? "rose" : "fell");
}

static clause describe_by_table(const topotip_event *event) {
    const indicator_info *indicator = &INDICATORS[event->evidence];
    if (!indicator->subject)
        return make_clause("The pattern of gaps and holes", "changed");
    return make_clause(indicator->subject, "%s",
                       event->after > event->before ? indicator->rose : indicator->fell);
}

static clause describe_change(const input_series *input, const topotip_event *event) {
    if (event->period_before > 0)
        return make_clause("The cycle's period", "went from about %zu to %zu samples",
                           event->period_before, event->period_after);
    if (event->is_of_waveform)
        return make_clause("The waveform", "changed");
    if (event->moment && is_of_a_channel(event->moment))
        return describe_channel_change(input, event);
    if (event->moment)
        return describe_moment_change(input, event);
    switch (event->evidence) {
    case TOPOTIP_CLUSTERS:
        return describe_groups(event->features_before, event->features_after);
    case TOPOTIP_LOOPS:
    case TOPOTIP_CAVITIES:
        return describe_holes(event->evidence, event->features_before, event->features_after);
    case TOPOTIP_SIZE:
        return describe_size(event->before, event->after);
    case TOPOTIP_ORDER:
        return describe_order(event);
    default:
        return describe_by_table(event);
    }
}

sentence describe_event(const input_series *input, const topotip_series *series,
                        const topotip_event *event) {
    const clause change = describe_change(input, event);
    char certainty[32] = "p < 0.001";
    if (event->p_value >= 0.001)
        snprintf(certainty, sizeof certainty, "p = %.2g", event->p_value);
    sentence result;
    snprintf(result.text, sizeof result.text, "%s %s%s between %s (%s).", change.subject,
             event->gradual ? "gradually " : "", change.predicate,
             describe_interval(input, series, event->earliest, event->latest).text, certainty);
    return result;
}
