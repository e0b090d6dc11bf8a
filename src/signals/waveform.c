/* For each length of stretch, the signal is cut into overlapping sections of blocks. Each section
 * is searched in runs of several sizes, since one change hides another in the same run. The
 * strongest cuts are then taken, each from a run that holds no stronger one. */
#include "signals/waveform.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/numbers.h"
#include "base/random.h"
#include "base/work.h"
#include "cloud/samples.h"
#include "series/parallel.h"
#include "signals/cuts.h"
#include "signals/dither.h"
#include "signals/intermittency.h"
#include "signals/period.h"

/* Stretches double in length, up to LONGEST_STRETCH samples or two periods. One that is shorter
 * than a quarter period shows little but its phase. Long ones start only every few samples, so that
 * a length has at most STARTS_PER_LENGTH. */
enum { SHORTEST_STRETCH = 8, LONGEST_STRETCH = 128, STARTS_PER_LENGTH = 128 };

/* These bound the time and the memory of a section. */
enum { MOST_BLOCKS = 96, MOST_PER_BLOCK = 128 };

/* Runs grow by half from SHORTEST_RUN blocks on, and those of one size overlap by two thirds. */
enum { SHORTEST_RUN = 12, RUN_OVERLAP = 3 };

/* In one section of a steady signal, log p = TAIL_LEVEL - strength^2 / TAIL_WIDTH. Noise has a far
 * lighter tail, and this is that of cycles without any. Ringing fades into its noise and out again,
 * and has a wider one. Both were set on simulated signals; `make validate` measures the rates. */
static const double TAIL_LEVEL = 1.6, TAIL_WIDTH = 8, RINGING_TAIL_WIDTH = 14;

/* Two periods differ if by more than a sample and one part in so many. */
enum { PARTS_OF_A_PERIOD = 16 };

/* In samples. */
typedef struct candidate {
    size_t sample, earliest, latest;
    size_t start, end; /* of its run */
    size_t block;      /* the length of one */
    double strength;
} candidate;

typedef struct section_task {
    tt_section section;
    tt_list found; /* of candidates */
} section_task;

typedef struct waveform_search {
    topotip_signal signal;
    const topotip_settings *settings;
    tt_list tasks;
    bool is_ringing;
} waveform_search;

static double p_value_of(const waveform_search *search, double strength) {
    const double trials = (double)search->tasks.count * (double)search->settings->groups;
    const double width = search->is_ringing ? RINGING_TAIL_WIDTH : TAIL_WIDTH;
    return fmax(trials * exp(TAIL_LEVEL - strength * strength / width), TOPOTIP_LEAST_P_VALUE);
}

/* The middle of a stretch, or of the last for a number past it. */
static size_t middle_of(tt_section section, size_t stretch) {
    return section.starts[tt_min(stretch, section.blocks * section.per_block - 1)] +
           section.length / 2;
}

static double mean_between(const double *values, size_t start, size_t end) {
    double sum = 0;
    for (size_t i = start; i < end; i++)
        sum += values[i];
    return sum / (double)(end - start);
}

/* Within the two blocks beside a cut, the first stretch from which on they are nearer to the blocks
 * after it than to those before. */
static size_t first_new_stretch(tt_section section, tt_matrix distances, size_t first, size_t cut,
                                size_t end) {
    size_t best = (cut - 1) * section.per_block;
    double lead = 0, most = 0;
    for (size_t i = best; i < (cut + 1) * section.per_block; i++) {
        const double *row = tt_row(distances, i);
        lead += mean_between(row, cut + TT_BLOCKS_APART, end) -
                mean_between(row, first, cut - TT_BLOCKS_APART);
        if (lead > most) {
            most = lead;
            best = i + 1;
        }
    }
    return best;
}

static topotip_status search_run(const waveform_search *search, section_task *task,
                                 const tt_recurrence *recurrence, const tt_cut_model *model,
                                 size_t first) {
    const tt_section section = task->section;
    const size_t end = first + model->blocks, per_block = section.per_block;
    const tt_cut cut = tt_best_cut(model, recurrence, first);
    if (p_value_of(search, cut.strength) > TOPOTIP_EVENT_LEVEL)
        return TOPOTIP_OK;
    candidate *added = TT_APPEND(&task->found, candidate);
    if (!added)
        return TOPOTIP_NO_MEMORY;
    const size_t stretch = first_new_stretch(section, recurrence->distances, first, cut.best, end);
    *added = (candidate){
        .sample = middle_of(section, stretch),
        .earliest = middle_of(section, (cut.earliest - 1) * per_block) - section.length / 2,
        .latest = middle_of(section, (cut.latest + 1) * per_block) + section.length / 2 - 1,
        .start = middle_of(section, (first + 1) * per_block),
        .end = middle_of(section, (end - 1) * per_block),
        .block = per_block * tt_max(section.length / STARTS_PER_LENGTH, 1),
        .strength = cut.strength};
    return TOPOTIP_OK;
}

static topotip_status search_runs(const waveform_search *search, section_task *task,
                                  const tt_recurrence *recurrence, size_t size, tt_arena *arena) {
    tt_cut_model model;
    TT_TRY(tt_make_cut_model(size, arena, &model));
    const size_t spare = task->section.blocks - size;
    const size_t shifts = (spare * RUN_OVERLAP + size - 1) / size;
    for (size_t i = 0; i <= shifts; i++)
        TT_TRY(search_run(search, task, recurrence, &model, i * spare / tt_max(shifts, 1)));
    return TOPOTIP_OK;
}

static topotip_status search_section(void *context, size_t number, topotip_error *error) {
    (void)error;
    const waveform_search *search = context;
    section_task *task = (section_task *)search->tasks.items + number;
    const size_t blocks = task->section.blocks;
    tt_arena arena = {0};
    tt_recurrence recurrence;
    topotip_status status = tt_measure_recurrence(search->signal, task->section,
                                                  search->settings->cancel, &arena, &recurrence);
    /* A run that is nearly the whole section would show nothing new. */
    for (size_t size = SHORTEST_RUN; status == TOPOTIP_OK && 6 * size <= 5 * blocks;
         size += size / 2)
        status = search_runs(search, task, &recurrence, size, &arena);
    if (status == TOPOTIP_OK)
        status = search_runs(search, task, &recurrence, blocks, &arena);
    tt_release(arena);
    return status;
}

/* Of the stretches without a missing sample, one in each `step`. It is drawn at random, since an
 * even step would beat with a cycle. Returns their number. */
static size_t list_starts(topotip_signal signal, size_t length, size_t step, size_t *starts) {
    tt_random random = tt_random_stream(0, length);
    size_t count = 0, present = 0;
    for (size_t i = 0; i < signal.length; i++) {
        present = tt_is_missing_sample(signal, i) ? 0 : present + 1;
        if (present + 1 >= length + step && (present + 1 - length) % step == 0)
            starts[count++] = i + 1 - length - tt_random_below(&random, step);
    }
    return count;
}

/* Sections overlap by at least a third. */
static topotip_status add_sections(waveform_search *search, size_t length, tt_arena *scratch) {
    const size_t step = tt_max(length / STARTS_PER_LENGTH, 1);
    size_t *starts = TT_NEW(scratch, size_t, search->signal.length);
    if (!starts)
        return TOPOTIP_NO_MEMORY;
    const size_t count = list_starts(search->signal, length, step, starts);
    const size_t per_block =
        tt_max(length / step, tt_min((count + MOST_BLOCKS - 1) / MOST_BLOCKS, MOST_PER_BLOCK));
    const size_t blocks = tt_min(count / per_block, MOST_BLOCKS),
                 spare = count / per_block - blocks;
    const size_t shifts = (3 * spare + 2 * MOST_BLOCKS - 1) / (2 * MOST_BLOCKS);
    for (size_t i = 0; blocks >= SHORTEST_RUN && i <= shifts; i++) {
        section_task *task = TT_APPEND(&search->tasks, section_task);
        if (!task)
            return TOPOTIP_NO_MEMORY;
        const size_t first = i * spare / tt_max(shifts, 1);
        *task = (section_task){.section = {length, starts + first * per_block, blocks, per_block}};
    }
    return TOPOTIP_OK;
}

static int strongest_first(const void *left, const void *right) {
    const candidate *a = left, *b = right;
    return a->strength != b->strength ? TT_COMPARE(b->strength, a->strength)
                                      : TT_COMPARE(a->sample, b->sample);
}

static int earliest_first(const void *left, const void *right) {
    return TT_COMPARE(((const candidate *)left)->sample, ((const candidate *)right)->sample);
}

/* Whether a stronger cut lies in its run, or may be the same change. */
static bool is_explained(const candidate *added, const candidate *taken, size_t count) {
    const size_t near = TT_FEWEST_BLOCKS * added->block;
    for (const candidate *other = taken; other < taken + count; other++)
        if ((added->start < other->sample && other->sample < added->end) ||
            (added->sample < other->sample + near && other->sample < added->sample + near))
            return true;
    return false;
}

/* Moves them to the front, in order of time, and returns their number. */
static size_t take_strongest(candidate *all, size_t count) {
    qsort(all, count, sizeof *all, strongest_first);
    size_t taken = 0;
    for (size_t i = 0; i < count; i++)
        if (!is_explained(&all[i], all, taken))
            all[taken++] = all[i];
    qsort(all, taken, sizeof *all, earliest_first);
    return taken;
}

/* Of the samples from `start` to `end`; 0 unless they have a plain cycle. */
static topotip_status find_plain_period(const waveform_search *search, size_t start, size_t end,
                                        size_t *period) {
    const topotip_signal whole = search->signal;
    const topotip_signal part = {.values = whole.values + start * whole.channels,
                                 .length = end - start,
                                 .channels = whole.channels};
    tt_time_scales scales;
    TT_TRY(tt_find_time_scales(part, part.length, 1, search->settings->cancel, &scales));
    *period = scales.is_plain ? scales.period : 0;
    return TOPOTIP_OK;
}

static topotip_status note_periods(const waveform_search *search, const candidate *cuts,
                                   size_t count, topotip_waveform_change *changes) {
    size_t before = 0, after = 0;
    for (size_t i = 0; count > 0 && i <= count; i++) {
        before = after;
        TT_TRY(find_plain_period(search, i > 0 ? cuts[i - 1].sample : 0,
                                 i < count ? cuts[i].sample : search->signal.length, &after));
        const size_t shorter = tt_min(before, after), longer = tt_max(before, after);
        if (shorter > 0 && longer > shorter + 1 + shorter / PARTS_OF_A_PERIOD) {
            changes[i - 1].period_before = before;
            changes[i - 1].period_after = after;
        }
    }
    return TOPOTIP_OK;
}

static topotip_status list_changes(const waveform_search *search, tt_arena *scratch,
                                   tt_arena *arena, topotip_signal_plan *plan) {
    const section_task *tasks = search->tasks.items;
    size_t count = 0;
    for (size_t i = 0; i < search->tasks.count; i++)
        count += tasks[i].found.count;
    candidate *all = TT_NEW(scratch, candidate, count);
    topotip_waveform_change *changes = TT_NEW(arena, topotip_waveform_change, count);
    if (!all || !changes)
        return TOPOTIP_NO_MEMORY;
    for (size_t i = 0, filled = 0; i < search->tasks.count; i++)
        for (size_t k = 0; k < tasks[i].found.count; k++)
            all[filled++] = ((const candidate *)tasks[i].found.items)[k];
    plan->change_count = take_strongest(all, count);
    plan->changes = changes;
    for (size_t i = 0; i < plan->change_count; i++)
        changes[i] =
            (topotip_waveform_change){.time = tt_sample_time(search->signal, all[i].sample),
                                      .earliest = tt_sample_time(search->signal, all[i].earliest),
                                      .latest = tt_sample_time(search->signal, all[i].latest),
                                      .p_value = p_value_of(search, all[i].strength)};
    return note_periods(search, all, plan->change_count, changes);
}

static topotip_status run_search(waveform_search *search, tt_arena *scratch, tt_arena *arena,
                                 topotip_signal_plan *plan) {
    TT_TRY(tt_dither(search->signal, scratch, &search->signal));
    const size_t longest = tt_max(LONGEST_STRETCH, 2 * plan->period);
    for (size_t length = SHORTEST_STRETCH; length <= longest; length *= 2)
        if (4 * length >= plan->period)
            TT_TRY(add_sections(search, length, scratch));
    tt_thread_pool pool = {.threads = tt_thread_count(search->settings),
                           .cancel = search->settings->cancel};
    const tt_task_range tasks = {
        .work = search_section, .context = search, .end = search->tasks.count};
    TT_TRY(tt_parallel_for(&pool, tasks, NULL));
    return list_changes(search, scratch, arena, plan);
}

topotip_status tt_find_waveform_changes(topotip_signal signal, const topotip_settings *settings,
                                        tt_arena *arena, topotip_signal_plan *plan) {
    waveform_search search = {
        .signal = signal, .settings = settings, .is_ringing = tt_is_ringing(signal, plan->period)};
    tt_arena scratch = {0};
    const topotip_status status = run_search(&search, &scratch, arena, plan);
    for (size_t i = 0; i < search.tasks.count; i++)
        free(((section_task *)search.tasks.items)[i].found.items);
    free(search.tasks.items);
    tt_release(scratch);
    return status;
}
