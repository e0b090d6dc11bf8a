#include "cloud/delaunay.h"
#include "cloud/predicates.h"
#include "support/clouds.h"

/* In doubles, the first point's steps are lost against the others' coordinates. */
TEST(turns_are_exact_beside_a_line) {
    const double b[] = {12, 12}, c[] = {24, 24};
    for (int i = 0; i < 40; i++)
        for (int j = 0; j < 40; j++) {
            const double a[] = {0.5 + i * 0x1p-53, 0.5 + j * 0x1p-53};
            assert_int_equal(tt_turns_left(a, b, c), j > i);
        }
}

/* On the circle of radius 5, a step (i, j) from (3, 4) leads inside if 3 i + 4 j < 0. */
TEST(circles_are_exact_beside_a_point_on_them) {
    const double a[] = {-4, 3}, b[] = {-5, 0}, c[] = {4, -3};
    for (int i = -20; i <= 20; i++)
        for (int j = -20; j <= 20; j++) {
            const double d[] = {3 + i * 0x1p-50, 4 + j * 0x1p-50};
            assert_int_equal(tt_is_in_circle(a, b, c, d), 3 * i + 4 * j < 0);
        }
}

static int by_x_and_y(const void *left, const void *right) {
    const double *a = left, *b = right;
    const size_t k = a[0] == b[0] ? 1 : 0;
    return (a[k] > b[k]) - (a[k] < b[k]);
}

/* Of whole coordinates, in which this is exact. */
static double circle_determinant(const double *const corners[3], const double *point) {
    double sum = 0;
    for (size_t i = 0; i < 3; i++) {
        const double *a = corners[i], *b = corners[(i + 1) % 3], *c = corners[(i + 2) % 3];
        sum += (pow(a[0] - point[0], 2) + pow(a[1] - point[1], 2)) *
               ((b[0] - point[0]) * (c[1] - point[1]) - (b[1] - point[1]) * (c[0] - point[0]));
    }
    return sum;
}

/* Returns whether the face on the arc's left is a triangle. */
static bool assert_empty_circle(const tt_mesh *mesh, uint32_t arc) {
    const double *corners[] = {tt_row(mesh->points, mesh->arcs[arc].origin),
                               tt_row(mesh->points, tt_end_of(mesh, arc)),
                               tt_row(mesh->points, tt_end_of(mesh, mesh->arcs[arc].left))};
    if (!tt_turns_left(corners[0], corners[1], corners[2]))
        return false;
    for (size_t i = 0; i < mesh->points.rows; i++)
        assert_true(circle_determinant(corners, tt_row(mesh->points, i)) <= 0);
    return true;
}

TEST(circles_are_empty_and_the_triangles_fill_the_hull) {
    for (uint64_t trial = 0, seed = 1; trial < 100; trial++) {
        sample s =
            lattice_points(&seed, 2 + below(&seed, 150), 2, trial % 2 ? 1000 : 2 + trial / 5);
        qsort(s.x, s.count, 2 * sizeof *s.x, by_x_and_y);
        size_t count = 1;
        for (size_t i = 1; i < s.count; i++)
            if (by_x_and_y(s.x + 2 * i, s.x + 2 * (count - 1)) != 0)
                memmove(s.x + 2 * count++, s.x + 2 * i, 2 * sizeof *s.x);
        const tt_matrix points = tt_view(s.x, count, 2);
        if (!tt_can_triangulate(points))
            continue;
        tt_arena arena = {0};
        tt_mesh mesh;
        assert_ok(tt_triangulate(points, NULL, &arena, &mesh));
        size_t arcs = 0, corners = 0;
        for (uint32_t arc = 0; arc < mesh.arc_count; arc++)
            if (mesh.arcs[arc].origin != TT_NO_ORIGIN) {
                arcs++;
                corners += assert_empty_circle(&mesh, arc);
            }
        assert_int_equal(3 * count + corners, 3 * (arcs / 2 + 1)); /* Euler's formula */
        tt_release(arena);
    }
}

RUN_TESTS(CASE(turns_are_exact_beside_a_line), CASE(circles_are_exact_beside_a_point_on_them),
          CASE(circles_are_empty_and_the_triangles_fill_the_hull))
