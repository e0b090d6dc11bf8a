#include "app/base/machine.h"
#include "app/base/paths.h"
#include "support/check.h"

TEST(a_container_has_the_least_limit_above_it) {
    const path_text root = join_path(SEEDS, "../../app/cgroups");
    assert_int_equal(container_limit(join_path(root.text, "version2").text, root.text), 3000);
    assert_int_equal(container_limit(join_path(root.text, "version1").text, root.text), 7000);
    assert_int_equal(container_limit(join_path(root.text, "absent").text, root.text), SIZE_MAX);
}

RUN_TESTS(CASE(a_container_has_the_least_limit_above_it))
