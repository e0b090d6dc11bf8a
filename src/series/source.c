#include "series/source.h"

#include "base/error.h"
#include "cloud/cloud.h"

static topotip_status load_from_array(const void *frames, size_t number, topotip_prepared **frame,
                                      topotip_error *error) {
    const topotip_frame *given = (const topotip_frame *)frames + number;
    topotip_error cause;
    const topotip_status status =
        topotip_prepare_frame(given, &(topotip_preparation){0}, frame, &cause);
    if (status != TOPOTIP_OK)
        return TT_ADVISE(error, status, cause.remedy, "at time %.16g: %s", given->time,
                         cause.message);
    return TOPOTIP_OK;
}

topotip_status tt_load_frame(topotip_source source, size_t number, topotip_prepared **frame,
                             topotip_error *error) {
    topotip_error cause = {0};
    const topotip_status status = source.load(source.context, number, frame, &cause);
    return tt_forward_error(status, &cause, error);
}

topotip_source topotip_array_source(const topotip_frame *frames, size_t frame_count) {
    return (topotip_source){frame_count, load_from_array, frames};
}

static topotip_status scale_of(topotip_source source, size_t number, const volatile int *cancel,
                               double *scale, topotip_error *error) {
    topotip_prepared *prepared;
    TT_TRY(tt_load_frame(source, number, &prepared, error));
    const topotip_status status = tt_cloud_scale(prepared->frame.cloud, cancel, scale, error);
    topotip_prepared_free(prepared);
    return status;
}

topotip_status tt_series_scale(topotip_source source, size_t reference, const volatile int *cancel,
                               double *scale, topotip_error *error) {
    if (reference >= source.frame_count)
        return TT_FAIL(error, TOPOTIP_BAD_SETTING, "the reference is frame %zu of only %zu",
                       reference, source.frame_count);
    TT_TRY(scale_of(source, reference, cancel, scale, error));
    for (size_t i = 0; i < source.frame_count && *scale == 0; i++)
        TT_TRY(scale_of(source, i, cancel, scale, error));
    if (*scale == 0)
        *scale = 1;
    return TOPOTIP_OK;
}

topotip_status topotip_series_scale(topotip_source source, size_t reference, double *scale,
                                    topotip_error *error) {
    return tt_series_scale(source, reference, NULL, scale, error);
}
