/* The terms follow the allocations of each stage, and are counted in doubles. */
#include "base/footprint.h"

#include <math.h>

#include "base/numbers.h"
#include "topotip/network.h"

/* A batch is long enough that threads seldom wait at its end, unless its details would be large. */
enum { MIN_ROWS_PER_THREAD = 2, MAX_ROWS_PER_THREAD = 32 };
static const double BATCH_VALUES = 4e6;

/* A row of a series without its details, and its share of the search for events. */
enum { ROW_VALUES = 500 };

/* Bars of one dimension: what is allowed for before they are found, and the most per point. */
enum { USUAL_CYCLES = 100, MOST_CYCLES_PER_POINT = 4 };

/* The squared kernel is factored through a matrix of the coordinates, up to this many. */
enum { MAX_SQUARED_COORDINATES = 2048 };

/* A Gaussian kernel's eigenvalues sum to at most 1, so those past this many are under 1 / 128. At
 * the usual eps, two such modes cannot draw a coupling to themselves. */
enum { LEADING_MODES = 128 };

static size_t count_cycles(const topotip_settings *settings, size_t most_per_dimension) {
    return (size_t)__builtin_popcount(settings->dimensions) *
           tt_min(settings->cycles, most_per_dimension);
}

tt_workload tt_workload_of(topotip_cloud cloud, tt_stage stage, const topotip_settings *settings) {
    return (tt_workload){.stage = stage,
                         .settings = settings,
                         .points = cloud.count,
                         .coordinates = cloud.dimension,
                         .source_points = cloud.count,
                         .is_distances = cloud.is_distances,
                         .in_box = cloud.box != NULL,
                         .cycles = count_cycles(settings, tt_min(cloud.count, USUAL_CYCLES))};
}

/* A sample's last row is near the end of its source. */
size_t tt_source_points(const topotip_prepared *frame) {
    const size_t count = frame->frame.cloud.count;
    return tt_max(tt_max(frame->source_rows, count), frame->rows[count - 1] + 1);
}

tt_workload tt_worst_workload(tt_workload work, size_t points) {
    work.points = work.rank = points;
    work.wide_holes = true;
    work.cycles = count_cycles(work.settings, MOST_CYCLES_PER_POINT * points);
    work.coupled = work.stage == TT_SERIES ? 0 : tt_square((double)points);
    return work;
}

/* The values of one point of an observed or a reconstructed cloud, whichever has more. */
static double width_of(const tt_workload *work) {
    if (work->is_distances)
        return (double)work->points;
    const bool lifted = work->reconstructs && work->settings->geodesic == TOPOTIP_EMBED_LIFTED;
    return (double)work->coordinates * (lifted ? 2 : 1);
}

/* A box is rolled up into at most four times its coordinates. */
static double kernel_width_of(const tt_workload *work) {
    return width_of(work) * (work->in_box ? 4 : 1);
}

bool tt_has_rank_of_coordinates(const tt_workload *work) {
    return work->settings->kernel == TOPOTIP_KERNEL_SQUARED && !work->is_distances &&
           kernel_width_of(work) <= (double)tt_max(work->points, MAX_SQUARED_COORDINATES);
}

bool tt_has_unknown_rank(const tt_workload *work) {
    return work->settings->kernel == TOPOTIP_KERNEL_GAUSSIAN && !work->is_distances &&
           !work->in_box;
}

size_t tt_leading_modes(const topotip_settings *settings) {
    const double wanted = LEADING_MODES * fmax(TT_USUAL_EPS / settings->eps_points, 1);
    return (size_t)fmin(wanted, TOPOTIP_MAX_POINTS);
}

size_t tt_rank_bound(const tt_workload *work) {
    if (tt_has_rank_of_coordinates(work))
        return (size_t)kernel_width_of(work);
    return tt_min(work->points,
                  TT_MOST_RANK_PER_LEADING * tt_leading_modes(work->settings) + 2 * work->cycles);
}

size_t tt_rank_of(const tt_workload *work) {
    return tt_has_unknown_rank(work) ? tt_min(work->rank, tt_rank_bound(work))
                                     : tt_rank_bound(work);
}

static double rank_of(const tt_workload *work) {
    return (double)tt_rank_of(work);
}

static double cloud_values(const tt_workload *work) {
    return (double)work->points * width_of(work);
}

static double source_values(const tt_workload *work) {
    const size_t width = work->is_distances ? work->source_points : work->coordinates;
    return (double)work->source_points * ((double)width + 6);
}

/* The cloud as it was given and the network's two copies, the incidence and the cycles. */
static double network_values(const tt_workload *work) {
    const double per_cycle = work->settings->incidence == TOPOTIP_INCIDENCE_HARMONIC ? 3 : 2;
    return 3 * cloud_values(work) + (double)work->source_points +
           (double)work->points * (per_cycle * (double)work->cycles + 8);
}

/* A network with its source, which the caller may still hold. */
static double single_cloud_values(const tt_workload *work) {
    return network_values(work) + source_values(work);
}

/* The distinct points and their transpose, and the tables with an entry for each. */
static double vertex_values(const tt_workload *work) {
    return 2 * cloud_values(work) + 60 * (double)work->points;
}

double tt_homology_base_bytes(const tt_workload *work) {
    return sizeof(double) * (single_cloud_values(work) + vertex_values(work));
}

/* The table of pairs, the edges with their sorting space, and the usual classes. The sweeps check
 * what they take. */
static double edge_values(const tt_workload *work) {
    const double n = (double)work->points;
    if (work->settings->dimensions & TOPOTIP_H2)
        return n * n * (work->wide_holes ? 5.5 + n / 32 : 3.5);
    if (!work->wide_holes)
        return work->few_edges ? fmin(2 * n * n, 300 * n) : 1.5 * n * n;
    return n * n * (work->settings->incidence == TOPOTIP_INCIDENCE_HARMONIC ? 7.5 : 3);
}

static double homology_values(const tt_workload *work) {
    return vertex_values(work) + fmax(edge_values(work), 2 * tt_square((double)work->cycles));
}

/* The kernel's points, and their transpose. */
static double kernel_values(const tt_workload *work) {
    return work->is_distances ? 0 : 2 * (double)work->points * kernel_width_of(work);
}

/* A row per point: its centrality, its modes and its cycles, with the padding of the kernels. */
static double feature_values(const tt_workload *work, double modes) {
    return (double)work->points * (modes + (double)work->cycles + 16);
}

/* The coarse levels share a stored plan's memory, and otherwise have plans of their own. */
static double plan_values(const tt_workload *work) {
    return tt_stores_plan(work->points, work->points) ? tt_square((double)work->points)
                                                      : 1.5 * (double)TT_MAX_STORED_ENTRIES;
}

/* Six matrices like the features, four states, and the plans of the cycles and of the points. */
static double problem_values(const tt_workload *work, double modes) {
    return 6 * feature_values(work, modes) + 4 * modes * modes +
           9 * tt_square((double)work->cycles) + plan_values(work) + 120 * (double)work->points;
}

/* The coarse levels, on the leading modes. A kernel's eigenvalues sum to at most 1, which bounds
 * how many can lead. */
static double warm_start_values(const tt_workload *work) {
    const double eps = work->settings->eps_points;
    const double leading = fmin(rank_of(work) / 2, 1 / (0.3 * (eps > 0 ? eps : TT_USUAL_EPS)));
    return 16 * feature_values(work, leading) + 12 * leading * leading +
           50 * tt_square((double)work->cycles);
}

/* The target's features, and then the solve. To factor a kernel takes less than that. */
static double solve_values(const tt_workload *work) {
    const double n = (double)work->points, rank = rank_of(work);
    const double exact = work->settings->eps_points == 0 ? 4 * n * n + 2 * rank * rank : 0;
    const double solving = problem_values(work, rank) + warm_start_values(work) + exact;
    return feature_values(work, rank) + 2 * kernel_values(work) + work->coupled + solving;
}

static double comparison_values(const tt_workload *work) {
    return 2 * single_cloud_values(work) +
           fmax(homology_values(work), feature_values(work, rank_of(work)) + solve_values(work));
}

/* The details of a row, and the geodesic that starts there. */
static double detail_values(const tt_workload *work) {
    const double angles = work->is_distances ? 0 : tt_square((double)work->coordinates);
    return network_values(work) + (work->reconstructs ? 2 * cloud_values(work) + angles : 0);
}

size_t tt_batch_rows(const tt_workload *work, size_t threads) {
    const double affordable = BATCH_VALUES / (double)threads / detail_values(work);
    return threads * (size_t)tt_clamp(affordable, MIN_ROWS_PER_THREAD, MAX_ROWS_PER_THREAD);
}

/* The costliest task: to load a frame, to find or measure a network, to reconstruct a frame, or to
 * solve. A matching has a reference of its own, as have the tracks between distance matrices. */
static double task_values(const tt_workload *work) {
    const double cloud = cloud_values(work), features = feature_values(work, rank_of(work));
    double solving = solve_values(work), other = fmax(homology_values(work), 7 * cloud);
    if (work->is_distances)
        solving += features + cloud;
    if (work->reconstructs && !work->is_distances) {
        solving += features;
        other = fmax(other, 10 * cloud + 12 * tt_square((double)work->coordinates));
    }
    return fmax(fmax(solving, other), 4 * source_values(work));
}

/* Beside a batch there are the reference, the row before, and the frames that a gap looks at. */
static double series_values(const tt_workload *work, size_t threads) {
    const double rows = (double)work->rows;
    const size_t held =
        tt_batch_rows(work, threads) + work->rows_kept + (work->reconstructs ? 5 : 2);
    const double moments = work->settings->fixed_axes ? 24 * (double)work->coordinates : 0;
    const double pairs = work->pairs_rows ? rows * (rows + feature_values(work, rank_of(work))) : 0;
    const double tracks = (double)work->cycles;
    return rows * (ROW_VALUES + moments + tracks) + fmin((double)held, rows) * detail_values(work) +
           pairs + feature_values(work, rank_of(work)) + cloud_values(work) +
           (double)threads * task_values(work);
}

double tt_peak_bytes(const tt_workload *work, size_t threads) {
    if (work->stage == TT_HOMOLOGY)
        return sizeof(double) * (single_cloud_values(work) + homology_values(work));
    /* Each task of a series checks itself as a comparison. */
    const double comparisons = (double)threads * comparison_values(work);
    return sizeof(double) * (work->stage == TT_SERIES
                                 ? fmax(series_values(work, threads), comparisons)
                                 : comparisons);
}
