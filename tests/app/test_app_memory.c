#include <ftw.h>
#include <limits.h>
#include <unistd.h>
#include <xxhash.h>

#include "app/commands/pipeline.h"
#include "app/options/parse.h"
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

/* With the options as they are typed: each name and then its value, up to a NULL. */
static command_call call_with(const char *const *texts, const input_source *source) {
    command_call call = {.options = default_options(RUN), .operands = source, .operand_count = 1};
    topotip_error error;
    for (; *texts; texts += 2)
        assert_true(set_option(find_option(RUN, texts[0]), texts[1], &call.options, &error));
    return call;
}

static bool load_only(const void *call, topotip_error *error) {
    input_series input;
    const bool ok = load_series(call, &input, error);
    free_series(&input);
    assert_true(ok || error->status == TOPOTIP_NO_MEMORY);
    return ok;
}

TEST(every_reader_reports_every_failed_allocation) {
    /* A file among the fuzzers' seeds, and its options. */
    const char *const readings[][8] = {
        {"delimited/groups.csv", "id", "id", "group", "g", "box", "9"},
        {"delimited/dates.csv", "drop_missing", "True"},
        {"delimited/signal.csv.gz", "delay", "2,1", "window", "3"},
        {"delimited/matrix.csv", "distances", "True"},
        {"npy/fortran.npy", "group", "1"},
        {"npz/timed.npz", "every", "2"},
        {"xyz/extended.xyz", "group", "species"},
        {"lammps/tilted.dump"},
        {"lammps/restarted.dump", "box", "none"},
        {"gro/water.gro", "group", "name"},
        {"pdb/models.pdb", "group", "element"},
    };
    for (size_t i = 0; i < LENGTH(readings); i++) {
        const path_text path = join_path(SEEDS, readings[i][0]);
        const input_source source = {.name = path.text};
        const command_call call = call_with(readings[i] + 1, &source);
        assert_int_equal(fail_each_allocation(load_only, &call, LONG_MAX), 0);
    }
}

TEST(so_does_a_table_in_memory) {
    const double x[] = {0.5, 1.5, 2.5, 3.5}, days[] = {0, 0, 86400, 86400};
    const int64_t codes[] = {0, 1, 0, 1};
    const char *const labels[] = {"NA", "# 3"};
    const typed_column columns[] = {
        {.name = "date", .shown_name = "date", .type = DATE_CELL, .numbers = days},
        {.name = "x", .shown_name = "x", .type = NUMBER_CELL, .numbers = x},
        {.name = "a,b", .shown_name = "a,b", .type = LABEL_CELL, .codes = codes, .labels = labels}};
    const typed_table table = {
        .name = "table", .row_count = 4, .columns = columns, .column_count = 3};
    const input_source source = {.name = "table", .tables = &table, .table_count = 1};
    const command_call call = call_with((const char *[]){"group", "\"a,b\"", NULL}, &source);
    assert_int_equal(fail_each_allocation(load_only, &call, LONG_MAX), 0);
}

/* Of the files that remove_entry has removed, in any order. */
static uint64_t removed_digest;

static uint64_t digest_of(const char *path, size_t size) {
    static char content[1 << 20];
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    assert_int_equal(fread(content, 1, sizeof content, file), size);
    assert_int_equal(fclose(file), 0);
    return XXH3_64bits(content, size);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    if (kind == FTW_F)
        removed_digest += digest_of(path, (size_t)status->st_size);
    return place->level > 0 ? remove(path) : 0;
}

static char folder[] = "app-memory-XXXXXX";

typedef struct loaded_call {
    command_call call;
    input_series input;
    uint64_t digest; /* of its results with memory to spare; 0 until that is known */
} loaded_call;

/* Jansson's allocations fail too. A failure must leave no folder that passes for complete,
 * and a run that outlives one must write what it would have anyway. */
static bool run_anew(const void *context, topotip_error *error) {
    const loaded_call *loaded = context;
    const bool ok = run_pipeline(&loaded->call, &loaded->input, NULL, error);
    assert_true(ok || error->status == TOPOTIP_NO_MEMORY);
    assert_int_equal(path_exists(join_path(folder, "run.json").text), ok);
    removed_digest = 0;
    assert_int_equal(nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS), 0);
    if (ok && loaded->digest != 0)
        assert_int_equal(removed_digest, loaded->digest);
    return ok;
}

TEST(so_does_a_run_with_its_report) {
    assert_non_null(mkdtemp(folder));
    const path_text path = join_path(SEEDS, "delimited/groups.csv");
    const input_source source = {.name = path.text};
    const char *const options[] = {
        "id",        "id",   "group",   "g", "every",          "9", "standardize", "True",
        "all_pairs", "True", "threads", "1", "max_iterations", "1", "output",      folder,
        NULL};
    loaded_call loaded = {.call = call_with(options, &source)};
    topotip_error error;
    assert_true(load_series(&loaded.call, &loaded.input, &error));
    json_set_alloc_funcs(malloc, free);
    assert_true(run_anew(&loaded, &error));
    loaded.digest = removed_digest;
    fail_each_allocation(run_anew, &loaded, LONG_MAX);
    free_series(&loaded.input);
    assert_int_equal(rmdir(folder), 0);
}

RUN_TESTS(CASE(every_reader_reports_every_failed_allocation), CASE(so_does_a_table_in_memory),
          CASE(so_does_a_run_with_its_report))
