#include "series/stages.h"

#include "base/error.h"
#include "series/recall.h"
#include "transport/transport.h"

typedef struct description {
    size_t point_count;
    tt_diagram diagram;
    topotip_profile *profile;
    bool weighted;
} description;

static void transcribe_bar(tt_tape *tape, const description *d, topotip_bar *bar) {
    const size_t n = d->point_count;
    unsigned char kind = (unsigned char)(2 * bar->dimension + bar->cut_off);
    TT_TRANSFER(tape, kind);
    tape->failed |= kind >= 2 * TOPOTIP_DIMENSIONS;
    bar->dimension = kind / 2;
    bar->cut_off = kind % 2;
    TT_TRANSFER(tape, bar->birth);
    TT_TRANSFER(tape, bar->death);
    TT_TRANSFER(tape, bar->prominence);
    tt_transfer_count(tape, &bar->point_count);
    bar->points = tt_transfer_indices(tape, bar->points, bar->point_count, n, false);
    tape->failed |= bar->point_count > n;
    tt_transfer_count(tape, &bar->simplex_count);
    tape->failed |= bar->dimension == 0 && bar->simplex_count != 2;
    bar->simplices = tt_transfer_indices(
        tape, bar->simplices, bar->simplex_count * ((size_t)bar->dimension + 1), n, false);
    tt_transfer_count(tape, &bar->edge_count);
    bar->edges = tt_transfer_indices(tape, bar->edges, 2 * bar->edge_count, n, false);
    if (d->weighted)
        bar->weights = tt_transfer_array(tape, bar->weights, n, sizeof(double));
}

static void transcribe_bars(tt_tape *tape, const description *d, topotip_bar **bars,
                            size_t *count) {
    tt_transfer_count(tape, count);
    if (tape->arena)
        *bars = TT_NEW(tape->arena, topotip_bar, *count);
    tape->failed |= !*bars;
    for (size_t i = 0; i < *count && !tape->failed; i++)
        transcribe_bar(tape, d, *bars + i);
}

static void transcribe_description(tt_tape *tape, void *answer) {
    description *d = answer;
    TT_TRANSFER(tape, *d->profile);
    tape->failed |= d->profile->identical_row >= d->point_count;
    TT_TRANSFER(tape, d->diagram.total_length);
    transcribe_bars(tape, d, &d->diagram.bars, &d->diagram.bar_count);
    transcribe_bars(tape, d, &d->diagram.box_bars, &d->diagram.box_bar_count);
}

topotip_status tt_describe_cloud(const tt_workshop *w, topotip_cloud cloud, topotip_row *row,
                                 topotip_error *error) {
    tt_question question;
    tt_ask(&question, w->memo, "network", w->settings, 0);
    tt_add_cloud(&question, cloud);
    description d = {.point_count = cloud.count,
                     .profile = &row->profile,
                     .weighted = w->settings->incidence == TOPOTIP_INCIDENCE_HARMONIC};
    tt_arena arena = {0};
    if (tt_recall(&question, transcribe_description, &d, &arena))
        return tt_network_with_bars(cloud, w->settings, &d.diagram, arena, &row->network, error);
    tt_release(arena);
    TT_TRY(topotip_network_create(cloud, w->settings, &row->network, error));
    TT_TRY(topotip_network_profile(row->network, &row->profile, error));
    const topotip_network *n = row->network;
    d.diagram = (tt_diagram){(topotip_bar *)n->bars, n->bar_count, (topotip_bar *)n->box_bars,
                             n->box_bar_count, n->total_length};
    return tt_remember(&question, transcribe_description, &d, error);
}

/* A question about two networks, and what its answer may hold. */
typedef struct pairing {
    const topotip_network *from, *to;
    topotip_transport *transport;
    const size_t *indices;
    topotip_stop stop;
} pairing;

static void ask_of_pair(tt_question *question, const tt_workshop *w, const char *stage,
                        double scale, const pairing *p) {
    tt_ask(question, w->memo, stage, w->settings, scale);
    tt_add_cloud(question, p->from->cloud);
    tt_add_cloud(question, p->to->cloud);
}

static void transcribe_transport(tt_tape *tape, void *answer) {
    const pairing *p = answer;
    topotip_transport *t = p->transport;
    double *const numbers[] = {&t->geom,      &t->topo,  &t->hyper,         &t->total,
                               &t->objective, &t->scale, &t->marginal_error};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        TT_TRANSFER(tape, *numbers[i]);
    TT_TRANSFER(tape, t->stop);
    TT_TRANSFER(tape, t->iterations);
    t->partners =
        tt_transfer_indices(tape, t->partners, p->to->bar_count, p->from->bar_count, true);
    t->field = tt_transfer_array(tape, t->field, p->to->cloud.count, sizeof(double));
}

topotip_status tt_transport_to(const tt_workshop *w, const topotip_reference *reference,
                               const topotip_network *target, topotip_transport **transport,
                               bool *recalled, topotip_error *error) {
    tt_arena arena = {0};
    tt_transport *kept = TT_NEW(&arena, tt_transport, 1);
    if (!kept)
        return TOPOTIP_NO_MEMORY;
    pairing p = {.from = reference->features.network, .to = target, .transport = &kept->public};
    tt_question question;
    ask_of_pair(&question, w, "transport", w->scale, &p);
    *recalled = tt_recall(&question, transcribe_transport, &p, &arena);
    if (*recalled) {
        kept->arena = arena;
        *transport = &kept->public;
        return TOPOTIP_OK;
    }
    tt_release(arena);
    TT_TRY(topotip_transport_solve(reference, target, false, transport, error));
    p.transport = *transport;
    return tt_remember(&question, transcribe_transport, &p, error);
}

static size_t pair_count(const pairing *p) {
    return tt_max(p->from->cloud.count, p->to->cloud.count);
}

static void transcribe_matching(tt_tape *tape, void *answer) {
    pairing *p = answer;
    TT_TRANSFER(tape, p->stop);
    p->indices = tt_transfer_indices(tape, p->indices, 2 * pair_count(p), pair_count(p), false);
}

topotip_status tt_bridge(const tt_workshop *w, const topotip_network *from,
                         const topotip_network *to, topotip_geodesic **geodesic,
                         topotip_error *error) {
    pairing p = {.from = from, .to = to};
    tt_question question;
    ask_of_pair(&question, w, "matching", 0, &p);
    tt_arena arena = {0};
    const bool recalled = tt_recall(&question, transcribe_matching, &p, &arena);
    const topotip_status status =
        recalled ? topotip_geodesic_from_pairs(from, to, p.indices, pair_count(&p), w->settings,
                                               geodesic, error)
                 : topotip_geodesic_create(from, to, w->settings, geodesic, error);
    tt_release(arena);
    TT_TRY(status);
    if (recalled) {
        (*geodesic)->stop = p.stop;
        return TOPOTIP_OK;
    }
    p.stop = (*geodesic)->stop;
    p.indices = (*geodesic)->pairs;
    return tt_remember(&question, transcribe_matching, &p, error);
}

static void transcribe_images(tt_tape *tape, void *answer) {
    pairing *p = answer;
    p->indices =
        tt_transfer_indices(tape, p->indices, p->from->cloud.count, p->to->cloud.count, false);
}

static topotip_status find_images(const tt_workshop *w, const pairing *p, size_t *images,
                                  topotip_error *error) {
    topotip_reference *reference;
    topotip_transport *transport;
    TT_TRY(topotip_reference_create(p->from, w->scale, w->settings, &reference, error));
    const topotip_status status =
        tt_solve(reference, p->to, (tt_wishes){.images = images}, &transport, error);
    topotip_transport_free(transport);
    topotip_reference_free(reference);
    return status;
}

topotip_status tt_follow_transport(const tt_workshop *w, const topotip_network *from,
                                   const topotip_network *to, tt_arena *arena, size_t **images,
                                   topotip_error *error) {
    pairing p = {.from = from, .to = to};
    tt_question question;
    ask_of_pair(&question, w, "images", w->scale, &p);
    if (tt_recall(&question, transcribe_images, &p, arena)) {
        *images = (size_t *)p.indices;
        return TOPOTIP_OK;
    }
    p.indices = *images = TT_NEW(arena, size_t, from->cloud.count);
    if (!*images)
        return TOPOTIP_NO_MEMORY;
    TT_TRY(find_images(w, &p, *images, error));
    return tt_remember(&question, transcribe_images, &p, error);
}
