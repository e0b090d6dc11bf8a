#include "app/commands/remedies.h"

static bool may_take_landmarks(const command_options *options) {
    return find_option(options->command, "landmarks") && options->max_points == 0 &&
           options->steps == 0 && options->keyframes == 0 && options->bootstrap == 0;
}

static const char *ways_to_fewer_points(const command_options *options, topotip_remedy remedy) {
    if (options->landmarks > 0)
        return OPT("landmarks=");
    if (remedy == TOPOTIP_TAKE_FEWER_POINTS && may_take_landmarks(options))
        return OPT("landmarks=") " or " OPT("max_points=");
    return OPT("max_points=");
}

static void name_ways_to_fewer_frames(const command_options *options, topotip_error *error) {
    const bool has_every = find_option(options->command, "every") != NULL;
    const size_t every = options->window > 0 ? window_stride(options) : options->every;
    if (options->steps > 0 || !has_every)
        extend_failure(error, " with a lower " OPT("steps=") "%s", has_every ? ", or" : "");
    if (has_every)
        extend_failure(error, " with " OPT("every="));
    if (has_every && every > 1)
        extend_failure(error, " above %zu", every);
}

static void name_ways_to_ids(const command_options *options, topotip_error *error) {
    if (reads_signals(options))
        set_failure(error, error->status,
                    OPT("match='id'") " needs tracked points, and those of a signal are samples; "
                                      "use " OPT("match='transport'"));
    else
        extend_failure(error, " with " OPT("id=") ", or use " OPT("match='transport'"));
}

void name_remedy(const command_options *options, topotip_error *error) {
    switch (error->remedy) {
    case TOPOTIP_NO_REMEDY:
        break;
    case TOPOTIP_TAKE_SAMPLE:
    case TOPOTIP_TAKE_FEWER_POINTS:
        extend_failure(error, " with %s", ways_to_fewer_points(options, error->remedy));
        break;
    case TOPOTIP_TAKE_FEWER_FRAMES:
        name_ways_to_fewer_frames(options, error);
        break;
    case TOPOTIP_GIVE_IDS:
        name_ways_to_ids(options, error);
        break;
    case TOPOTIP_LEAVE_OUT_BOX:
        extend_failure(error, " with " OPT("box='none'"));
        break;
    case TOPOTIP_MATCH_BY_TRANSPORT:
        extend_failure(error, " with " OPT("match='transport'"));
        break;
    }
    error->remedy = TOPOTIP_NO_REMEDY;
}
