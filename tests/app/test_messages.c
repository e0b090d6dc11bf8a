#include <stdio.h>

#include "app/base/messages.h"
#include "support/check.h"

static void assert_written(const char *message, message_syntax syntax, const char *expected) {
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    assert_non_null(file);
    write_message(file, message, syntax);
    assert_int_equal(fclose(file), 0);
    assert_string_equal(text, expected);
    free(text);
}

static void assert_spelt(const char *message, const char *in_shell, const char *in_python) {
    assert_written(message, SHELL_SYNTAX, in_shell);
    assert_written(message, PYTHON_SYNTAX, in_python);
}

TEST(each_kind_of_mark_has_both_spellings) {
    assert_spelt(OPT("eps_points"), "--eps-points", "eps_points");
    assert_spelt(OPT("time="), "--time", "time=");
    assert_spelt(OPT("drop_missing=True"), "--drop-missing", "drop_missing=True");
    assert_spelt(OPT("box='none'"), "--box none", "box='none'");
    assert_spelt(OPT("time='day_1'"), "--time day_1", "time='day_1'");
    assert_spelt(OPT("steps=0"), "--steps 0", "steps=0");
    assert_spelt(EITHER("command", "call"), "command", "call");
    assert_spelt(EITHER("", "call"), "", "call");
}

TEST(text_around_the_marks_stays_as_it_is) {
    assert_spelt("a_b='c': add " OPT("id=") OPT("seed") " to the " EITHER("command", "call") ".",
                 "a_b='c': add --id--seed to the command.", "a_b='c': add id=seed to the call.");
    assert_spelt("", "", "");
}

/* As where a long message is cut short. */
TEST(an_unclosed_mark_loses_no_text) {
    assert_spelt(OPT("id=") " or \001max_po", "--id or max_po", "id= or max_po");
    assert_spelt("\003 then \001", " then ", " then ");
}

RUN_TESTS(CASE(each_kind_of_mark_has_both_spellings), CASE(text_around_the_marks_stays_as_it_is),
          CASE(an_unclosed_mark_loses_no_text))
