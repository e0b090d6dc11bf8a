#include "app/report/channels.h"

size_t count_channels(const group_view *view) {
    const stored_table *signal = &view->results.signal;
    size_t count = signal->rows > 0;
    while (count < signal->rows &&
           number_at(signal, count, SIGNAL_UNTIL) == number_at(signal, 0, SIGNAL_UNTIL))
        count++;
    return count;
}

range signal_times(const group_view *view) {
    const stored_table *signal = &view->results.signal;
    if (signal->rows == 0)
        return EMPTY_RANGE;
    return (range){number_at(signal, 0, TIME_COLUMN),
                   number_at(signal, signal->rows - 1, SIGNAL_UNTIL)};
}

range channel_range(const group_view *view, size_t channel) {
    const stored_table *signal = &view->results.signal;
    const size_t channels = count_channels(view);
    range values = EMPTY_RANGE;
    for (size_t row = channel; row < signal->rows; row += channels) {
        include(&values, number_at(signal, row, SIGNAL_LOW));
        include(&values, number_at(signal, row, SIGNAL_HIGH));
    }
    return values;
}
