#include "app/options/options.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/base/json.h"
#include "app/base/numbers.h"

enum {
    SERIES = RUN | FMRI,
    SOLVING = SERIES | COMPARE,
    DESCRIBING = SOLVING | HOMOLOGY,
    READING = DESCRIBING & ~FMRI,
    WORKING = DESCRIBING | SIMULATE,
};

#define AT(member) offsetof(options, member)
#define CHOICES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* clang-format off */
const option_entry OPTIONS[] = {
    {"output", 'o', SERIES, TEXT, AT(run.output), "DIR", "the results folder (required)", NULL},
    {"output", 'o', COMPARE, TEXT, AT(run.output), "DIR", "also write both couplings there, as NumPy arrays", NULL},
    {"output", 'o', HOMOLOGY | SIMULATE, TEXT, AT(run.output), "FILE", "write there instead of to standard output", NULL},
    {"force", 0, WORKING | COPY, FLAG, AT(run.force), "", "replace existing results", NULL},
    {"output", 'o', PART, TEXT, AT(run.output), "FILE", "the file for the solved frames", NULL},
    {"part", 0, PART, PAIR, AT(part), "I,N", "which of N runs of frames to solve, from 1", NULL},
    {"solved", 0, PYTHON_ONLY | RUN, TEXT, AT(run.solved), "FILE", "parts of this run, end to end", NULL},

    {"atlas", 0, FMRI, TEXT, AT(atlas.image), "FILE", "an image of the regions' labels (required)", NULL},
    {"names", 0, FMRI, TEXT, AT(atlas.names), "FILE", "a table of labels and their names", NULL},
    {"transform", 0, FMRI, TEXT, AT(atlas.transform), "FILE", "a 4x4 matrix from the atlas's mm to the scans'", NULL},
    {"transform-kind", 0, FMRI, CHOICE, AT(atlas.kind), "K", "world, or flirt for a matrix of FSL's", CHOICES("auto", "world", "flirt")},

    {"time", 0, READING, TEXT, AT(input.columns.time), "COL", "the time column (default: time, t, date or frame)", NULL},
    {"columns", 0, READING, TEXT, AT(input.columns.coordinates), "A,B", "the coordinates, by name or by number from 1", NULL},
    {"id", 0, READING, TEXT, AT(input.columns.id), "COL", "the column that tracks each point between frames", NULL},
    {"group", 0, RUN, TEXT, AT(input.columns.groups), "COL,...", "analyse each group of rows as its own series", NULL},
    {"weights", 0, READING, TEXT, AT(input.columns.weights), "COL", "the column of the points' masses (default: equal)", NULL},
    {"array", 0, READING, TEXT, AT(input.array), "NAME", "the array of an NPZ file that holds the points", NULL},
    {"drop-missing", 0, READING, FLAG, AT(input.drop_missing), "", "leave out rows with a missing value, and count them", NULL},

    {"distances", 0, READING, FLAG, AT(input.distances), "", "each frame is a square matrix of distances", NULL},
    {"box", 0, READING, TEXT, AT(input.box), "LX,LY", "periodic sides, 0 if open; none ignores a file's box", NULL},
    {"delay", 0, READING, PAIR, AT(input.delay), "DIM,LAG", "a point is DIM samples of each signal, LAG apart", NULL},
    {"window", 0, RUN, POSITIVE, AT(input.window), "N", "cut signals into frames of N points", NULL},
    {"every", 0, RUN, POSITIVE, AT(input.every), "N", "keep every Nth frame; windows move by N (default: half)", NULL},
    {"standardize", 0, READING, FLAG, AT(input.standardize), "", "give each coordinate the reference's unit spread", NULL},
    {"embed", 0, SERIES, CHOICE, AT(input.embed), "HOW", "none, umap for one of all frames, or separate for one each", EMBED_NAMES},
    {"max-points", 0, DESCRIBING, POSITIVE, AT(input.max_points), "N", "keep a seeded sample of N points of larger frames", NULL},
    {"landmarks", 0, READING, POSITIVE, AT(input.landmarks), "N", "cover larger frames by N points, with a bound on the error", NULL},

    {"dim", 0, DESCRIBING, DIMENSIONS, AT(run.settings.dimensions), "K,...", "0 for clusters, 1 for loops, 2 for cavities (default: 1)", NULL},
    {"cycles", 0, DESCRIBING, POSITIVE_OR_ALL, AT(run.settings.cycles), "N|all", "how many of the longest bars to keep, per dimension", NULL},
    {"ties", 0, DESCRIBING, CHOICE, AT(run.settings.ties), "RULE", "geometric, or index for Ripserer's cycles", TIES_NAMES},
    {"incidence", 0, DESCRIBING, CHOICE, AT(run.settings.incidence), "KIND", "binary, or harmonic for graded weights", INCIDENCE_NAMES},
    {"threshold", 0, DESCRIBING, REAL, AT(run.settings.threshold), "R", "the longest edge; bars alive there are cut off", NULL},

    {"alpha", 0, SOLVING, REAL, AT(run.settings.alpha), "X", "weight of geom against topo", NULL},
    {"beta", 0, SOLVING, REAL, AT(run.settings.beta), "X", "weight of hyper", NULL},
    {"gamma", 0, DESCRIBING, REAL, AT(run.settings.gamma), "X", "weight of he_v in he_sym", NULL},
    {"eps-points", 0, SOLVING, REAL, AT(run.settings.eps_points), "X", "regularisation of the point coupling; 0 is exact", NULL},
    {"eps-cycles", 0, SOLVING, REAL, AT(run.settings.eps_cycles), "X", "regularisation of the cycle coupling; 0 is exact", NULL},
    {"kernel", 0, SOLVING, CHOICE, AT(run.settings.kernel), "NAME", "gaussian, euclidean or squared", KERNEL_NAMES},
    {"field", 0, SOLVING, CHOICE, AT(run.settings.field), "KIND", "entropy of a point's cycles, or its share of geom", FIELD_NAMES},
    {"max-iterations", 0, SOLVING, POSITIVE, AT(run.settings.max_iterations), "N", "outer steps of one solve", NULL},
    {"reference", 0, RUN, TEXT, AT(run.reference), "TIME", "the frame to compare with (default: the first)", NULL},

    {"steps", 0, SERIES, COUNT, AT(run.schedule.steps), "L", "reconstruct L frames between each two observed ones", NULL},
    {"keyframes", 0, RUN, POSITIVE, AT(run.schedule.keyframes), "K", "keep K evenly spaced frames and reconstruct the rest", NULL},
    {"geodesic", 0, SERIES, CHOICE, AT(run.settings.geodesic), "HOW", "mds, or lifted to keep distances exact", GEODESIC_NAMES},
    {"match", 0, SERIES, CHOICE, AT(run.settings.match), "HOW", "pair points by transport, or by their --id", MATCH_NAMES},
    {"pace", 0, SERIES, CHOICE, AT(run.settings.pace), "HOW", "even, or at the rates of the neighbours", PACE_NAMES},
    {"fixed-axes", 0, RUN, FLAG, AT(run.settings.fixed_axes), "", "count a shift, a turn or a mirror image as change too", NULL},
    {"unpaired", 0, SERIES, FLAG, AT(run.settings.unpaired), "", "in under 12 frames, report only change past sampling noise", NULL},
    {"all-pairs", 0, SERIES, FLAG, AT(run.all_pairs), "", "also compare every frame with every other", NULL},
    {"bootstrap", 0, SERIES, COUNT, AT(run.replicates), "B", "add 95% bands to the curves, from B more runs", NULL},

    {"points", 0, SIMULATE, POSITIVE, AT(points), "N", "points per frame", NULL},
    {"frames", 0, SIMULATE, POSITIVE, AT(frames), "N", "how many frames", NULL},
    {"from", 0, SIMULATE, REAL, AT(from), "X", "the first h; for dorsogna, the first time", NULL},
    {"to", 0, SIMULATE, REAL, AT(to), "X", "the last h or time", NULL},
    {"lesion", 0, SIMULATE, REAL, AT(lesion), "X", "the signal that stroke's lesion loses; 0 for a rescan", NULL},
    {"sampler", 0, SIMULATE, CHOICE, AT(sampler), "NAME", "exact or metropolis", CHOICES("exact", "metropolis")},

    {"seed", 0, WORKING, COUNT, AT(seed), "N", "seeds all random numbers (default: 0)", NULL},
    {"threads", 0, WORKING, POSITIVE, AT(run.settings.threads), "N", "the most threads to use (default: one per core)", NULL},
    {"cpu", 0, SOLVING, CHOICE, AT(run.settings.cpu), "LEVEL", "the widest instructions: plain, avx2 or avx512", CHOICES("plain", "avx2", "avx512")},
    {"quiet", 'q', WORKING | REPORT, FLAG, AT(quiet), "", "print only errors and warnings", NULL},
    {"help", 'h', WORKING | REPORT, FLAG, AT(help), "", "show this help", NULL},
    {0},
};
/* clang-format on */

_Static_assert(sizeof OPTIONS / sizeof *OPTIONS <= MOST_OPTIONS, "front ends make room for all");

_Static_assert(sizeof(topotip_ties) == sizeof(int), "a choice is stored as an int");

options default_options(int command) {
    options defaults = {
        .run.settings = topotip_default_settings(), .from = NAN, .to = NAN, .lesion = 0.5};
    if (command == FMRI)
        set_fmri_defaults(&defaults.input, &defaults.run);
    return defaults;
}

bool parse_choice(const char *subject, const char *word, const char *const *choices, int *place,
                  topotip_error *error) {
    size_t count = 0;
    for (; choices[count]; count++)
        if (strcasecmp(word, choices[count]) == 0) {
            *place = (int)count;
            return true;
        }
    return FAIL(error, "%s is \"%s\", but must be %s%s", subject, word, count > 1 ? "one of " : "",
                list_names((char *const *)choices, count).text);
}

static bool parse_count(const option_entry *entry, const char *text, size_t *count,
                        topotip_error *error) {
    const bool all_allowed = entry->type == POSITIVE_OR_ALL;
    if (all_allowed && strcasecmp(text, "all") == 0) {
        *count = TOPOTIP_ALL_CYCLES;
        return true;
    }
    const long long least = entry->type != COUNT;
    errno = 0;
    const long long value = is_whole_number(text) ? strtoll(text, NULL, 10) : -1;
    *count = (size_t)value;
    return (value >= least && errno == 0) ||
           FAIL(error, "--%s is \"%s\", but must be a whole number from %lld%s", entry->name, text,
                least, all_allowed ? ", or all" : "");
}

static bool parse_dimensions(const char *text, unsigned *flags, topotip_error *error) {
    *flags = 0;
    for (const char *c = text; *c; c++) {
        const bool known = *c >= '0' && *c < '0' + TOPOTIP_DIMENSIONS && strchr(", ", c[1]);
        if (!known && !strchr(", ", *c)) {
            *flags = 0;
            break;
        }
        *flags |= known ? 1u << (*c - '0') : 0;
    }
    return *flags ||
           FAIL(error, "--dim is \"%s\", but must be 0, 1 or 2, or several, as in 0,1", text);
}

/* The second is 1 if it is left out. */
static bool parse_pair(const option_entry *entry, const char *text, size_t *pair,
                       topotip_error *error) {
    char first[24];
    const size_t length = strcspn(text, ",");
    snprintf(first, sizeof first, "%.*s", (int)length, text);
    pair[1] = 1;
    return (parse_count(entry, first, &pair[0], error) &&
            (!text[length] || parse_count(entry, text + length + 1 + strspn(text + length + 1, " "),
                                          &pair[1], error))) ||
           FAIL(error, "--%s is \"%s\", but must be %s: whole numbers from 1, as in 3,1",
                entry->name, text, entry->placeholder);
}

bool store_option(const option_entry *entry, const char *text, options *parsed,
                  topotip_error *error) {
    void *place = (char *)parsed + entry->offset;
    char subject[32];
    snprintf(subject, sizeof subject, "--%s", entry->name);
    switch (entry->type) {
    case FLAG:
        *(bool *)place = true;
        return true;
    case TEXT:
        *(const char **)place = text;
        return *text || FAIL(error, "%s is empty", subject);
    case REAL:
        return (!strchr(text, ',') && parse_number(text, '.', place)) ||
               FAIL(error, "%s is \"%s\", but must be a number such as 0.5", subject, text);
    case DIMENSIONS:
        return parse_dimensions(text, place, error);
    case PAIR:
        return parse_pair(entry, text, place, error);
    case CHOICE:
        return parse_choice(subject, text, entry->choices, place, error);
    default:
        return parse_count(entry, text, place, error);
    }
}

bool finish_options(options *parsed, topotip_error *error) {
    if (parsed->run.replicates == 1 || parsed->run.replicates > TOPOTIP_MOST_REPLICATES)
        return FAIL(error, "--bootstrap is %zu, but must be between 2 and %d",
                    parsed->run.replicates, TOPOTIP_MOST_REPLICATES);
    if (parsed->input.landmarks > 0 &&
        (parsed->run.schedule.steps > 0 || parsed->run.schedule.keyframes > 0))
        return FAIL(error, "--landmarks have unequal masses, so frames cannot be reconstructed "
                           "between them; use --max-points");
    if (parsed->input.landmarks > 0 && parsed->run.replicates > 0)
        return FAIL(
            error,
            "--bootstrap draws from a random sample, which --landmarks are not; use --max-points");
    if (parsed->run.settings.fixed_axes && parsed->input.embed == SEPARATE_UMAP)
        return FAIL(error, "--embed separate gives each frame axes of its own, so they cannot be "
                           "--fixed-axes; use --embed umap");
    parsed->input.seed = parsed->run.settings.seed = parsed->seed;
    return check_request(&parsed->input, error) &&
           topotip_check_settings(&parsed->run.settings, error) == TOPOTIP_OK;
}

void print_default(const option_entry *entry, int command, FILE *file) {
    const options defaults = default_options(command);
    const void *place = (const char *)&defaults + entry->offset;
    if (entry->type == REAL && isfinite(*(const double *)place))
        fprintf(file, " (default: %g)", *(const double *)place);
    if ((entry->type == POSITIVE || entry->type == POSITIVE_OR_ALL) && *(const size_t *)place > 0)
        fprintf(file, " (default: %zu)", *(const size_t *)place);
    if (entry->type == CHOICE && entry->choices[1])
        fprintf(file, " (default: %s)", entry->choices[*(const int *)place]);
}
