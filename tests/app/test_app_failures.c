/* A failure has the status of its cause. */
#include <errno.h>
#include <unistd.h>

#include "app/base/output.h"
#include "app/report/figures.h"
#include "app/report/page.h"
#include "app/report/view.h"
#include "app/store/journal.h"
#include "support/check.h"

/* What FILE_ERROR gives. */
static const topotip_status FILE_STATUS = TOPOTIP_CALLBACK_FAILED;

TEST(an_unreadable_input_is_bad_unless_memory_ran_out) {
    topotip_error error;
    errno = EACCES;
    assert_false(cannot_read("in.csv", &error));
    assert_int_equal(error.status, TOPOTIP_BAD_INPUT);
    errno = ENOMEM;
    assert_false(cannot_read("in.csv", &error));
    assert_int_equal(error.status, TOPOTIP_NO_MEMORY);
}

TEST(an_absent_or_binary_table_of_results_is_a_file_error) {
    const char *const files[][2] = {{"absent.csv", "No such file"}, {"npy/fortran.npy", "binary"}};
    for (size_t i = 0; i < LENGTH(files); i++) {
        stored_rows rows;
        topotip_error error;
        assert_false(open_rows(SEEDS, files[i][0], "time", false, false, &rows, &error));
        assert_int_equal(error.status, FILE_STATUS);
        assert_contains(error.message, files[i][1]);
        close_rows(&rows);
    }
}

TEST(so_is_a_frame_that_cannot_be_read_back) {
    const file_writer writers[] = {write_page, write_frames_figure, write_field_figure};
    for (size_t i = 0; i < LENGTH(writers); i++) {
        report_data report;
        topotip_error error;
        assert_true(open_report_data(SEEDS "/../../command/formats/2", NULL, &report, &error));
        assert_int_equal(ftruncate(fileno(report.folder.scratch.file), 0), 0);
        assert_false(fill_stream(tmpfile(), "picture", writers[i], &report, &error));
        assert_int_equal(report.load_failure.status, FILE_STATUS);
        assert_contains(report.load_failure.message, "temporary file");
        close_report_data(&report);
    }
}

TEST(so_is_a_journal_that_is_damaged_during_the_run) {
    char path[] = "journal-XXXXXX";
    const int descriptor = mkstemp(path);
    journal j;
    topotip_error error;
    assert_true(open_journal(path, NULL, "out", &j, &error));
    assert_int_equal(unlink(path), 0);
    const topotip_bytes text = {.data = "solved", .size = 6};
    assert_ok(j.memo.remember(&j, (topotip_key){.parts = &text, .part_count = 1}, text, &error));
    assert_int_equal(pwrite(descriptor, "x", 1, j.end - 1), 1);
    assert_false(fill_stream(tmpfile(), "solved.bin", write_journal, &j, &error));
    assert_int_equal(error.status, FILE_STATUS);
    close_journal(&j);
    close(descriptor);
}

RUN_TESTS(CASE(an_unreadable_input_is_bad_unless_memory_ran_out),
          CASE(an_absent_or_binary_table_of_results_is_a_file_error),
          CASE(so_is_a_frame_that_cannot_be_read_back),
          CASE(so_is_a_journal_that_is_damaged_during_the_run))
