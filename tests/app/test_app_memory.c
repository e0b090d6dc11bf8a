#include <ftw.h>
#include <limits.h>
#include <unistd.h>

#include "app/base/output.h"
#include "app/commands/pipeline.h"
#include "app/store/folder.h"
#include "support/scarcity.h"

/* Jansson 2.14's parser crashes if one of its own allocations fails, so it fails as a whole. */
/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
void *__real_malloc(size_t size);
json_t *__real_json_load_file(const char *path, size_t flags, json_error_t *error);
json_t *__wrap_json_load_file(const char *path, size_t flags, json_error_t *error) {
    if (!may_allocate())
        return NULL;
    json_set_alloc_funcs(__real_malloc, free);
    json_t *json = __real_json_load_file(path, flags, error);
    json_set_alloc_funcs(malloc, free);
    return json;
}
/* NOLINTEND(bugprone-reserved-identifier) */

typedef struct reading {
    const char *file; /* among the fuzzers' seeds */
    input_request request;
} reading;

static bool read_seed(const reading *r, input_series *input, topotip_error *error) {
    path_text path = join_path(SEEDS, r->file);
    return read_series(&(char *){path.text}, 1, &r->request, input, error);
}

static bool read_only(const void *context, topotip_error *error) {
    input_series input;
    const bool ok = read_seed(context, &input, error);
    free_series(&input);
    return ok;
}

TEST(every_reader_reports_every_failed_allocation) {
    const reading readings[] = {
        {"delimited/groups.csv", {.columns = {.id = "id", .groups = "g"}, .box = "9"}},
        {"delimited/dates.csv", {.drop_missing = true}},
        {"delimited/signal.csv.gz", {.delay = {2, 1}, .window = 3}},
        {"delimited/matrix.csv", {.distances = true}},
        {"npy/fortran.npy", {.columns.groups = "1"}},
        {"npz/timed.npz", {.every = 2}},
        {"xyz/extended.xyz", {.columns.groups = "species"}},
        {"lammps/tilted.dump", {.every = 1}},
    };
    for (size_t i = 0; i < LENGTH(readings); i++)
        assert_int_equal(fail_each_allocation(read_only, &readings[i], LONG_MAX), 0);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    (void)kind;
    return place->level > 0 ? remove(path) : 0;
}

static char folder[] = "io-memory-XXXXXX";

/* Jansson's allocations fail too. A failure must leave no folder that passes for complete. */
static bool analyse_anew(const void *input, topotip_error *error) {
    run_request request = {
        .settings = topotip_default_settings(), .output = folder, .all_pairs = true};
    request.settings.threads = request.settings.max_iterations = 1;
    run_results run;
    const bool ok = analyse(input, &request, &run, error) == TOPOTIP_OK;
    free_results(&run);
    assert_int_equal(path_exists(join_path(folder, "run.json").text), ok);
    assert_int_equal(nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS), 0);
    return ok;
}

TEST(so_does_a_run_with_its_report) {
    const reading r = {"delimited/groups.csv",
                       {.columns = {.id = "id", .groups = "g"}, .every = 9, .standardize = true}};
    input_series input;
    assert_true(read_seed(&r, &input, &(topotip_error){0}));
    assert_non_null(mkdtemp(folder));
    json_set_alloc_funcs(malloc, free);
    fail_each_allocation(analyse_anew, &input, LONG_MAX);
    free_series(&input);
    assert_int_equal(rmdir(folder), 0);
}

RUN_TESTS(CASE(every_reader_reports_every_failed_allocation), CASE(so_does_a_run_with_its_report))
