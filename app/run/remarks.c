#include "app/run/remarks.h"

#include <math.h>
#include <stdarg.h>

#include "app/base/json.h"
#include "app/base/numbers.h"
#include "app/frames/times.h"
#include "app/run/whereabouts.h"

/* A change in the number of points is worth a remark from this factor on. */
static const double PLAIN_COUNT_FACTOR = 1.5;

/* Takes over `list`. */
__attribute__((format(printf, 2, 3))) static json_t *remark(json_t *list, const char *format, ...) {
    char text[1024];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    return append_json(list, text_json(text));
}

static time_phrase at(const group_results *result, double time) {
    return describe_instant(result->group.input, result->series, time);
}

static const char *counted_features(const topotip_settings *settings, bool several) {
    /* By the flags of loops and cavities. */
    static const char *const names[][4] = {
        {"group", "group or loop", "group or cavity", "group, loop or cavity"},
        {"groups", "groups, loops", "groups, cavities", "groups, loops, cavities"}};
    return names[several][settings->dimensions >> 1];
}

/* Local order is measured in two or three coordinates, and not from distances. */
static bool has_order(const topotip_series *series) {
    for (size_t i = 0; i < series->row_count; i++)
        if (series->rows[i].observed && isfinite(series->rows[i].profile.variances[TOPOTIP_ORDER]))
            return true;
    return false;
}

/* What is tested after the counts and the size. The diagram has no sampling error that is known
 * well enough for a few frames. */
static name_list other_measures(const topotip_settings *settings, const group_results *result) {
    char *names[6] = {"shape"};
    size_t count = 1;
    if (settings->fixed_axes) {
        names[count++] = "position";
        names[count++] = "orientation";
    }
    if (plan_of(&result->group))
        names[count++] = "waveform";
    if (has_order(result->series))
        names[count++] = "local order";
    if (!result->findings->scope.by_sampling && result->findings->scope.has_diagram)
        names[count++] = "the persistence diagram";
    name_list phrase;
    snprintf(phrase.text, sizeof phrase.text, "%s%.200s and %s", count > 1 ? ", " : "",
             list_names(names, count - 1).text, names[count - 1]);
    return phrase;
}

static json_t *with_what_was_tested(json_t *list, const run_results *run,
                                    const group_results *result) {
    const topotip_settings *settings = &run->options.settings;
    const topotip_scope *scope = &result->findings->scope;
    if (scope->frames < 2)
        return remark(
            list,
            "Nothing could be tested: that needs two frames, each with three distinct points.");
    list = remark(list, "Tested in %zu frames, for steps and drifts: %s, size%s.", scope->frames,
                  counted_features(settings, true), other_measures(settings, result).text);
    if (!isfinite(scope->least_growth))
        return remark(list, "There is so much noise that hardly any change would have been found.");
    const double percent = 100 * scope->least_growth;
    return remark(list, "A sudden change of about %.*f%% in size would have been found.",
                  percent < 0.1 ? 2
                  : percent < 3 ? 1
                                : 0,
                  percent);
}

static json_t *with_fluctuations(json_t *list, const group_results *result) {
    const topotip_scope *scope = &result->findings->scope;
    if (scope->size_sway > 0)
        list = remark(list,
                      "The size fluctuates by about %.2g%%, which is more than sampling explains, "
                      "but settles at no new level.",
                      fmin(100 * scope->size_sway, 99));
    if (scope->shape_sways)
        list = remark(list,
                      "The shape fluctuates by more than sampling explains, but settles in no new "
                      "form.");
    if (scope->has_odd_frame)
        list = remark(list, "The frame at %s is unlike the rest, but one odd frame is no event.",
                      at(result, scope->odd_time).text);
    return list;
}

static json_t *with_moves(json_t *list, const group_results *result) {
    const topotip_scope *scope = &result->findings->scope;
    if (scope->shift > 0)
        list = remark(list,
                      "The cloud moved: at %s its centre is %.*f times its radius from the "
                      "reference's. That is no change of shape, and counts only with --fixed-axes.",
                      at(result, scope->shift_time).text, scope->shift < 1 ? 2 : scope->shift < 10,
                      scope->shift);
    if (scope->turned)
        list =
            remark(list, "The cloud turned or was mirrored, which counts only with --fixed-axes.");
    return list;
}

static json_t *with_counts(json_t *list, const group_results *result) {
    size_t fewest = SIZE_MAX, most = 0;
    for (size_t i = 0; i < result->series->row_count; i++) {
        const topotip_row *row = &result->series->rows[i];
        fewest = row->observed && row->points < fewest ? row->points : fewest;
        most = row->observed && row->points > most ? row->points : most;
    }
    if (result->findings->event_count == 0 && (double)most >= PLAIN_COUNT_FACTOR * (double)fewest)
        list = remark(list, "Frames have from %zu to %zu points, which alone is no event.", fewest,
                      most);
    const size_t sparse = result->findings->scope.sparse_frames;
    if (sparse > 0)
        list = remark(list, "%zu frame%s too few distinct points to be evidence.", sparse,
                      sparse == 1 ? " has" : "s have");
    return list;
}

/* As " at (0, 0)", or nothing for distances. */
static time_phrase stray_place(const group_results *result) {
    const size_t d = result->group.input->axes.width;
    time_phrase place = {""};
    if (result->group.input->options->distances)
        return place;
    size_t length = 0;
    for (size_t k = 0; k < d && k < STRAY_COORDINATES; k++)
        length += (size_t)snprintf(place.text + length, sizeof place.text - length, "%s%.6g",
                                   k > 0 ? ", " : " at (", result->stray_place[k]);
    snprintf(place.text + length, sizeof place.text - length, "%s",
             d > STRAY_COORDINATES ? ", ...)" : ")");
    return place;
}

static json_t *with_strays(json_t *list, const group_results *result) {
    const topotip_row *first = NULL;
    size_t with_identical = 0, with_others = 0, most = 0;
    for (size_t i = 0; i < result->series->row_count; i++) {
        const topotip_row *row = &result->series->rows[i];
        if (!row->observed)
            continue;
        if (row->profile.identical_strays > 0 && with_identical++ == 0)
            first = row;
        const size_t others = row->profile.strays - row->profile.identical_strays;
        with_others += others > 0;
        most = others > most ? others : most;
    }
    if (first)
        list = remark(list,
                      "%zu frame%s identical rows far from the rest, as lost points often are: at "
                      "%s, %zu rows%s. They were left out of the evidence.",
                      with_identical, with_identical == 1 ? " has" : "s have",
                      at(result, first->time).text, first->profile.identical_strays,
                      stray_place(result).text);
    if (with_others > 0)
        list = remark(list,
                      "%zu frame%s up to %zu stray point%s far from the rest, left out of the "
                      "evidence.",
                      with_others, with_others == 1 ? " has" : "s have", most, plural(most));
    return list;
}

static json_t *with_choice(json_t *list, const run_results *run, const topotip_signal_plan *plan) {
    const topotip_windows windows = plan->windows;
    char cycle[96] = "The signal shows no cycle that comes round eight times", tried[192] = "";
    if (plan->period > 0)
        snprintf(cycle, sizeof cycle, "The signal has a cycle of about %zu samples", plan->period);
    if (plan->length_count > 1)
        snprintf(tried, sizeof tried,
                 " The p-values allow for having tried %s window lengths, from %zu to %zu.",
                 in_words(plan->length_count, false).text, plan->lengths[0],
                 plan->lengths[plan->length_count - 1]);
    list = remark(list, "%s. It was read as with --delay %zu,%zu --window %zu.%s", cycle,
                  windows.delays, windows.lag, windows.window, tried);
    const size_t most = run->options.max_points;
    if (most > 0 && most < windows.window)
        list = remark(list, "Each window was sampled down to %zu points (--max-points).", most);
    return list;
}

static bool has_topological_event(const topotip_findings *findings) {
    for (size_t i = 0; i < findings->event_count; i++)
        if (findings->events[i].kind == TOPOTIP_TOPOLOGICAL)
            return true;
    return false;
}

json_t *remarks_json(const run_results *run, const group_results *result) {
    const topotip_findings *findings = result->findings;
    json_t *list = json_array();
    if (plan_of(&result->group))
        list = with_choice(list, run, plan_of(&result->group));
    if (findings->event_count == 0)
        list = with_what_was_tested(list, run, result);
    else
        list = remark(list, "%s", describe_states(result).text);
    if (findings->event_count > 0 && !has_topological_event(findings))
        list = remark(list, "No %s was seen to appear or vanish.",
                      counted_features(&run->options.settings, false));
    if (findings->scope.by_sampling && findings->scope.frames > 1)
        list = remark(list,
                      "%zu frames are too few to show how the series fluctuates, so changes were "
                      "judged against the noise of sampling the points.",
                      findings->scope.frames);
    return with_strays(with_counts(with_moves(with_fluctuations(list, result), result), result),
                       result);
}
