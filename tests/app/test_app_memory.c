#include <ftw.h>
#include <limits.h>
#include <math.h>
#include <unistd.h>
#include <xxhash.h>

#include "app/commands/pipeline.h"
#include "app/fmri/alignment.h"
#include "app/fmri/nifti.h"
#include "app/options/parse.h"
#include "app/store/folder.h"
#include "app/store/listing.h"
#include "app/store/stage.h"
#include "app/store/stored.h"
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
        {"delimited/globe.csv", "delay", "2,1", "window", "2"},
        {"delimited/stages.csv", "time", "day", "group", "a,b"},
        {"delimited/unnamed.csv", "time", "1"},
        {"triangle/lower.csv", "distances", "True"},
        {"wide/deeplabcut.csv", "group", "individual", "columns", "x,y"},
        {"wide/idtracker.csv"},
        {"wide/sleap.csv", "min_score", "0.5"},
        {"npz/dated.npz.gz"},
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

/* Two frames in a box, with a lost point each, and an empty one between them. */
static bool next_of_three_frames(void *context, const typed_table **frame) {
    static const double points[] = {0.5, 1, NAN, NAN, 2, 3}, box[] = {9, 0, 1, 9};
    static const double ids[] = {7, 8, 9}, times[] = {0, 1, 2};
    static const char *const names[] = {"x", "y"};
    static const typed_column id = {
        .name = "id", .shown_name = "id", .type = NUMBER_CELL, .numbers = ids};
    static typed_table table = {.name = "frame",
                                .matrix = points,
                                .matrix_width = 2,
                                .matrix_names = names,
                                .box = box,
                                .columns = &id,
                                .column_count = 1};
    size_t *number = context;
    table.row_count = *number == 1 ? 0 : 3;
    table.times = times + *number;
    *frame = *number < LENGTH(times) ? &table : NULL;
    ++*number;
    return true;
}

static bool load_stream(const void *unused, topotip_error *error) {
    (void)unused;
    size_t number = 0;
    const input_source source = {.name = "stream",
                                 .next_frame = next_of_three_frames,
                                 .stream_context = &number,
                                 .time_name = "time",
                                 .has_lost_points = true,
                                 .id_name = "id"};
    const command_call call = call_with((const char *[]){NULL}, &source);
    return load_only(&call, error);
}

TEST(so_does_a_stream) {
    assert_int_equal(fail_each_allocation(load_stream, NULL, LONG_MAX), 0);
}

static bool study_only(const void *options, topotip_error *error) {
    const input_source source = {.name = SEEDS "/nifti/head.nii"};
    volume scans[2] = {0};
    study s = {.options = options, .in_memory = &(atlas_in_memory){.name_count = 0}};
    size_t times;
    bool ok = read_volume(&source, &s.options->settings, &scans[0], &times, error) &&
              read_volume(&source, &s.options->settings, &scans[1], &times, error);
    for (size_t i = 0; ok && i < count_voxels(scans) / 2; i++) /* as a field of view leaves it */
        scans[1].values[i] = 0;
    ok = ok && make_study(scans, 2, scans, &s, error) && check_alignment(&s, scans, error);
    free_study(&s);
    free(scans[0].values);
    free(scans[1].values);
    assert_true(ok || error->status == TOPOTIP_NO_MEMORY);
    return ok;
}

TEST(so_does_a_study_of_scans) {
    command_options options = default_options(FMRI);
    options.names = SEEDS "/nifti/names.csv";
    options.transform = SEEDS "/nifti/transform.txt";
    assert_int_equal(fail_each_allocation(study_only, &options, LONG_MAX), 0);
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

static void assert_a_run_reports_each(const input_source *source, const char *const *options) {
    loaded_call loaded = {.call = call_with(options, source)};
    topotip_error error;
    assert_true(load_series(&loaded.call, &loaded.input, &error));
    json_set_alloc_funcs(malloc, free);
    assert_true(run_anew(&loaded, &error));
    loaded.digest = removed_digest;
    fail_each_allocation(run_anew, &loaded, LONG_MAX);
    free_series(&loaded.input);
}

TEST(so_does_a_run_with_its_report) {
    assert_non_null(mkdtemp(folder));
    const path_text path = join_path(SEEDS, "delimited/groups.csv");
    const char *const options[] = {
        "id",        "id",   "group",   "g", "every",          "9", "standardize", "True",
        "all_pairs", "True", "threads", "1", "max_iterations", "1", "output",      folder,
        NULL};
    assert_a_run_reports_each(&(input_source){.name = path.text}, options);
    assert_int_equal(rmdir(folder), 0);
}

/* A sine that grows fivefold, as two windows in a box. */
TEST(so_does_a_signal_with_an_event) {
    assert_true(make_folders(folder));
    double samples[42];
    for (size_t i = 0; i < LENGTH(samples); i++)
        samples[i] = (i < 21 ? 1 : 5) * sin((double)i);
    const typed_column x = {
        .name = "x", .shown_name = "x", .type = NUMBER_CELL, .numbers = samples};
    const typed_table table = {
        .name = "table", .row_count = LENGTH(samples), .columns = &x, .column_count = 1};
    const char *const options[] = {"delay",  "2,1",  "window",  "20", "every",          "21",
                                   "box",    "40",   "threads", "1",  "max_iterations", "1",
                                   "output", folder, NULL};
    assert_a_run_reports_each(&(input_source){.name = "table", .tables = &table, .table_count = 1},
                              options);
    assert_int_equal(rmdir(folder), 0);
}

static bool run_again(const void *context, topotip_error *error) {
    const loaded_call *loaded = context;
    return run_pipeline(&loaded->call, &loaded->input, NULL, error);
}

static bool redraw(const void *path, topotip_error *error) {
    const input_source source = {.name = path};
    const command_call call = {.options = default_options(REPORT), .operands = &source};
    return report_command(&call, error);
}

static bool check_stored(const void *path, topotip_error *error) {
    json_t *record;
    folder_changes changes;
    const bool ok = load_record(join_path(path, "run.json").text, &record, error) &&
                    check_results(path, record, NULL, &changes, error);
    json_decref(record);
    return ok;
}

/* As after a kill, with the note of a swap left behind. */
static bool claim_after_kill(const void *path, topotip_error *error) {
    output_folder claimed;
    assert_true(make_folders(join_path(path, STAGE_NAME).text));
    FILE *note = fopen(staged_path(path, ".swap.json").text, "w");
    assert_non_null(note);
    fputs("{\"old\": [\"absent.csv\"], \"new\": [\".\"]}", note);
    assert_int_equal(fclose(note), 0);
    const bool ok = claim_folder(path, "run.json", &claimed, error);
    release_folder(&claimed, false);
    return ok;
}

TEST(so_does_checking_and_redrawing_a_folder) {
    char stored[] = "app-memory-XXXXXX";
    assert_non_null(mkdtemp(stored));
    const input_source source = {.name = SEEDS "/delimited/groups.csv"};
    const char *const options[] = {"id", "id", "group", "g", "every", "9", "output", stored, NULL};
    loaded_call loaded = {.call = call_with(options, &source)};
    topotip_error error;
    assert_true(load_series(&loaded.call, &loaded.input, &error) && run_again(&loaded, &error));
    json_set_alloc_funcs(malloc, free);
    fail_each_allocation(run_again, &loaded, LONG_MAX);
    fail_each_allocation(redraw, stored, LONG_MAX);
    fail_each_allocation(claim_after_kill, stored, LONG_MAX);
    fail_each_allocation(check_stored, SEEDS "/../../command/formats/1", LONG_MAX);
    assert_true(check_stored(stored, &error));
    free_series(&loaded.input);
    assert_int_equal(nftw(stored, remove_entry, 4, FTW_DEPTH | FTW_PHYS), 0);
    assert_int_equal(rmdir(stored), 0);
}

RUN_TESTS(CASE(every_reader_reports_every_failed_allocation), CASE(so_does_a_table_in_memory),
          CASE(so_does_a_stream), CASE(so_does_a_study_of_scans),
          CASE(so_does_a_run_with_its_report), CASE(so_does_a_signal_with_an_event),
          CASE(so_does_checking_and_redrawing_a_folder))
