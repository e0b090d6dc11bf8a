#include "app/frames/frame_times.h"

#include "app/base/numbers.h"

bool check_new_time(input_series *series, double time, const char *place, topotip_error *error) {
    input_frame *frame;
    if (!find_frame(&series->announced_times, NULL, time, &frame, error))
        return false;
    if (frame->seen > 0)
        return BAD_INPUT(
            error,
            "%s: a second frame at %s = %s; remove one, or number the frames with " OPT(
                "time='frame'"),
            place, series->time_name, format_number(time).text);
    frame->seen++;
    return true;
}
