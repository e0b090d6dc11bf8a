#include "transport/check.h"

#include "base/budget.h"
#include "base/error.h"
#include "topotip/transport.h"
#include "transport/rank.h"

/* The rank is forecast only where a full one would not fit. */
topotip_status tt_check_side(tt_workload work, topotip_cloud cloud, double scale,
                             topotip_error *error) {
    TT_TRY(tt_check_size(&work, error));
    if (tt_has_unknown_rank(&work)) {
        work.rank = work.points;
        if (!tt_fits(&work))
            TT_TRY(tt_explain(tt_forecast_rank(cloud, scale, work.settings->cancel, &work.rank),
                              error));
    }
    return tt_check_budget(&work, error);
}

topotip_status tt_check_pair(const tt_features *reference, const tt_features *target,
                             const topotip_settings *settings, bool couplings,
                             topotip_error *error) {
    const tt_features *sides[] = {reference, target};
    const size_t rows = sides[0]->all.rows, columns = sides[1]->all.rows;
    for (size_t i = 0; i < 2; i++) {
        tt_workload work = tt_comparison_of(sides[i]->network, settings);
        work.rank = sides[i]->rank;
        work.coupled = couplings ? (double)rows * (double)columns : 0;
        TT_TRY(tt_check_budget(&work, error));
    }
    return TOPOTIP_OK;
}

topotip_status topotip_check_comparison(const topotip_prepared *reference,
                                        const topotip_prepared *target,
                                        const topotip_settings *settings, topotip_error *error) {
    TT_TRY(topotip_check_settings(settings, error));
    const topotip_cloud clouds[] = {reference->frame.cloud, target->frame.cloud};
    tt_workload works[2];
    for (size_t i = 0; i < 2; i++) {
        TT_TRY(tt_check_values(clouds[i], error));
        works[i] = tt_network_workload(clouds[i], TT_COMPARISON, settings);
        works[i].source_points = tt_max(tt_source_points(reference), tt_source_points(target));
        TT_TRY(tt_check_size(&works[i], error));
    }
    double scale = 0; /* only a forecast of the rank needs it */
    const bool forecasts = tt_has_unknown_rank(&works[0]) || tt_has_unknown_rank(&works[1]);
    for (size_t i = 0; forecasts && i < 2 && scale == 0; i++)
        TT_TRY(tt_cloud_scale(clouds[i], settings->cancel, &scale, error));
    for (size_t i = 0; i < 2; i++)
        TT_TRY(tt_check_side(works[i], clouds[i], scale > 0 ? scale : 1, error));
    return TOPOTIP_OK;
}
