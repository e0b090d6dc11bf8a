/* Replacing a folder's results, with a failure or a kill at each step that touches the disk. */
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "app/base/json.h"
#include "app/store/folder.h"
#include "app/store/format.h"
#include "app/store/listing.h"
#include "app/store/stage.h"
#include "support/check.h"

typedef enum fault { FAILS_ONCE, FAILS_FROM_THEN_ON, IS_KILLED, FAULTS } fault;

static fault planned;
static long steps_left = -1;
static bool has_struck;

/* The files that were synced, and whether any of the old ones went before all the new were. */
static ino_t synced[256];
static size_t synced_count;
static bool went_early;

static bool may_step(void) {
    const bool is_due = steps_left >= 0 && steps_left-- == 0;
    if (is_due && planned == IS_KILLED)
        (void)raise(SIGKILL);
    has_struck = has_struck || is_due;
    if (!is_due && !(has_struck && planned == FAILS_FROM_THEN_ON))
        return true;
    errno = ENOSPC;
    return false;
}

static bool is_synced(const char *path) {
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    for (size_t i = 0; i < synced_count; i++)
        if (synced[i] == status.st_ino)
            return true;
    return false;
}

static void (*before_rename)(const char *from);

/* These three take the place of the C library's. */
int fsync(int descriptor) {
    struct stat status;
    if (!may_step() || fstat(descriptor, &status) != 0)
        return -1;
    if (synced_count < LENGTH(synced))
        synced[synced_count++] = status.st_ino;
    return 0;
}

int rename(const char *from, const char *to) {
    if (before_rename)
        before_rename(from);
    return may_step() ? renameat(AT_FDCWD, from, AT_FDCWD, to) : -1;
}

int unlink(const char *path) {
    return may_step() ? unlinkat(AT_FDCWD, path, 0) : -1;
}

static char folder[] = "swap-XXXXXX", other_disk[] = "/dev/shm/topotip-swap-XXXXXX";

/* Each has a file that the other lacks. */
enum { OLD, NEW, FILES = 4 };
static const char *const VERSIONS[] = {"old", "new"};
static const char *const NAMES[][FILES] = {{"a.csv", "figures/a.svg", "old.csv", RECORD_NAME},
                                           {"a.csv", "figures/a.svg", "new.csv", RECORD_NAME}};

static bool write_text(FILE *file, const void *text) {
    return fputs(text, file) != EOF;
}

static bool write_version(size_t version, topotip_error *error) {
    const char *const *names = NAMES[version];
    json_t *record = json_pack("{s:s, s:s, s:[s, s, s, s]}", "program", "topotip", "version",
                               VERSIONS[version], "files", names[0], names[1], names[2], names[3]);
    const json_t *files = json_object_get(record, "files");
    output_folder out = {0};
    bool ok = claim_for_files(folder, RECORD_NAME, files, true, NULL, &out, error);
    for (size_t i = 0; ok && i < FILES - 1; i++)
        ok = stage_file(&out, names[i], write_text, VERSIONS[version], error);
    ok = ok && stage_file(&out, RECORD_NAME, write_json, record, error) &&
         commit_folder(&out, files, error);
    release_folder(&out, false);
    json_decref(record);
    return ok;
}

static bool write_new(topotip_error *error) {
    return write_version(NEW, error);
}

static bool claim_only(topotip_error *error) {
    output_folder out;
    const bool ok = claim_folder(folder, RECORD_NAME, &out, error);
    release_folder(&out, false);
    return ok;
}

typedef struct outcome {
    bool succeeded, met_fault;
} outcome;

static outcome with_fault(bool (*work)(topotip_error *), fault kind, long step) {
    const pid_t child = fork();
    if (child == 0) {
        planned = kind;
        steps_left = step;
        topotip_error error;
        const bool ok = work(&error);
        if (!ok && !strstr(error.message, strerror(ENOSPC)))
            abort();
        _exit((ok ? 1 : 0) | (has_struck ? 2 : 0));
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    if (WIFSIGNALED(status)) {
        assert_int_equal(WTERMSIG(status), SIGKILL);
        return (outcome){.met_fault = true};
    }
    return (outcome){.succeeded = WEXITSTATUS(status) & 1, .met_fault = WEXITSTATUS(status) & 2};
}

/* FILES where the folder has no record. A record must have all of its own files, and no others. */
static size_t version_held(void) {
    json_t *record;
    folder_changes changes;
    topotip_error error;
    assert_true(load_record(join_path(folder, RECORD_NAME).text, &record, &error));
    if (!record)
        return FILES;
    assert_true(find_changes(folder, RECORD_NAME, record, NULL, &changes, &error));
    assert_true(check_may_overwrite(folder, &changes, &error) && !changes.lacks_picture);
    const bool is_new = !strcmp(json_string_value(json_object_get(record, "version")), "new");
    json_decref(record);
    assert_false(path_exists(join_path(folder, is_new ? "old.csv" : "new.csv").text));
    return is_new ? NEW : OLD;
}

static size_t version_once_settled(void) {
    topotip_error error;
    assert_true(claim_only(&error));
    assert_false(path_exists(join_path(folder, STAGE_NAME).text));
    assert_false(path_exists(join_path(other_disk, STAGE_NAME).text));
    assert_int_not_equal(version_held(), FILES);
    return version_held();
}

static void write_old(void) {
    topotip_error error;
    assert_true(write_version(OLD, &error));
}

TEST(a_fault_at_any_step_leaves_the_old_results_or_the_new) {
    for (fault kind = 0; kind < FAULTS; kind++) {
        outcome result = {.met_fault = true};
        long step = 0;
        for (; result.met_fault; step++) {
            write_old();
            result = with_fault(write_new, kind, step);
            const size_t at_once = version_held(), settled = version_once_settled();
            assert_true(at_once == settled || (at_once == FILES && kind != FAILS_ONCE));
            assert_true(settled == NEW || !result.succeeded);
            assert_true(settled == OLD || result.succeeded || kind != FAILS_ONCE);
        }
        assert_true(step > 2L * FILES);
    }
}

TEST(so_does_a_second_kill_while_the_old_are_put_back) {
    size_t undone = 0;
    for (long first = 0, second = 0;; second++) {
        write_old();
        if (!with_fault(write_new, IS_KILLED, first).met_fault)
            break;
        const bool was_half_done = version_held() == FILES;
        if (!was_half_done || !with_fault(claim_only, IS_KILLED, second).met_fault) {
            first++;
            second = -1;
        }
        if (was_half_done) {
            assert_int_equal(version_once_settled(), OLD);
            undone++;
        }
    }
    assert_true(undone > 2L * FILES);
}

static void check_all_is_synced(const char *from) {
    (void)from;
    before_rename = NULL;
    for (size_t i = 0; i < FILES; i++) {
        const path_text staged = staged_path(folder, NAMES[NEW][i]);
        went_early =
            went_early || !is_synced(staged.text) || !is_synced(parent_of(staged.text).text);
    }
    went_early = went_early || version_held() != OLD;
}

TEST(nothing_moves_until_the_new_files_are_on_disk) {
    topotip_error error;
    write_old();
    synced_count = 0;
    before_rename = check_all_is_synced;
    assert_true(write_new(&error));
    assert_null(before_rename);
    assert_false(went_early);
}

static void check_is_synced(const char *from) {
    assert_true(is_synced(from));
}

static bool write_one_file(topotip_error *error) {
    return write_file(join_path(folder, "one").text, write_text, "longer", error);
}

TEST(a_single_file_is_old_or_new_and_is_synced_before_it_moves) {
    const path_text path = join_path(folder, "one");
    topotip_error error;
    for (fault kind = 0; kind < FAULTS; kind++) {
        outcome result = {.met_fault = true};
        for (long step = 0; result.met_fault; step++) {
            synced_count = 0;
            before_rename = check_is_synced;
            assert_true(write_file(path.text, write_text, "old", &error));
            before_rename = NULL;
            result = with_fault(write_one_file, kind, step);
            struct stat status;
            assert_int_equal(stat(path.text, &status), 0);
            assert_int_equal(status.st_size, strlen(step < 2 ? "old" : "longer"));
        }
    }
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

static void remove_folders(void) {
    nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    nftw(other_disk, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

__attribute__((constructor)) static void make_folders_on_two_disks(void) {
    if (!mkdtemp(folder) || !mkdtemp(other_disk) || atexit(remove_folders) != 0 ||
        symlink(other_disk, join_path(folder, FIGURES_FOLDER).text) != 0)
        abort();
}

RUN_TESTS(CASE(a_fault_at_any_step_leaves_the_old_results_or_the_new),
          CASE(so_does_a_second_kill_while_the_old_are_put_back),
          CASE(nothing_moves_until_the_new_files_are_on_disk),
          CASE(a_single_file_is_old_or_new_and_is_synced_before_it_moves))
