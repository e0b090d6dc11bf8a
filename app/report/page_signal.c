#include "app/report/page_signal.h"

#include <stdlib.h>

#include "app/base/json.h"
#include "app/report/channels.h"
#include "app/report/packing.h"

/* A gap's least value is above its greatest. Stretches merged with one become part of it. */
static size_t pack_stretches(const group_view *view, size_t channel, size_t step, uint16_t *words) {
    const stored_table *signal = &view->results.signal;
    const size_t channels = count_channels(view);
    const range times = signal_times(view), values = channel_range(view, channel);
    size_t count = 0;
    for (size_t row = channel; row < signal->rows;) {
        range merged = EMPTY_RANGE;
        bool has_gap = false;
        words[count++] = quantise(number_at(signal, row, TIME_COLUMN), times);
        for (size_t k = 0; k < step && row < signal->rows; k++, row += channels) {
            include(&merged, number_at(signal, row, SIGNAL_LOW));
            include(&merged, number_at(signal, row, SIGNAL_HIGH));
            has_gap = has_gap || isnan(number_at(signal, row, SIGNAL_LOW));
        }
        words[count++] = has_gap ? UINT16_MAX : quantise(merged.low, values);
        words[count++] = has_gap ? 0 : quantise(merged.high, values);
    }
    return count;
}

static json_t *channel_json(const group_view *view, size_t channel, size_t step) {
    const stored_table *signal = &view->results.signal;
    uint16_t *words = calloc(signal->rows, WORDS_PER_STRETCH * sizeof *words);
    if (!words)
        return NULL;
    json_t *json = json_object();
    json = set_json(json, "name", stored_text_json(text_at(signal, channel, SIGNAL_CHANNEL)));
    json = set_json(json, "times", range_json(signal_times(view)));
    json = set_json(json, "values", range_json(channel_range(view, channel)));
    json =
        set_json(json, "stretches", base64_json(words, pack_stretches(view, channel, step, words)));
    free(words);
    return json;
}

json_t *signal_json(const group_view *view, size_t step) {
    json_t *list = json_array();
    for (size_t channel = 0; channel < count_channels(view); channel++)
        list = append_json(list, channel_json(view, channel, step));
    return list;
}
