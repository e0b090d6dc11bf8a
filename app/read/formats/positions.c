#include "app/read/formats/positions.h"

#include <string.h>

/* In order of preference. */
static const struct {
    const char *suffix;
    bool is_scaled, is_unwrapped;
} STYLES[] = {{"", false, false}, {"u", false, true}, {"s", true, false}, {"su", true, true}};
enum { STYLE_COUNT = sizeof STYLES / sizeof *STYLES };

size_t axis_of_column(const atom_frame *frame, const char *name) {
    if (*name < 'x' || *name > 'z')
        return 3;
    for (size_t style = 0; style < (frame->is_dump ? STYLE_COUNT : 1); style++)
        if (strcmp(name + 1, STYLES[style].suffix) == 0)
            return (size_t)(*name - 'x');
    return 3;
}

static size_t find_column(const column_list *columns, const char *prefix, size_t axis,
                          const char *suffix) {
    char name[8];
    snprintf(name, sizeof name, "%s%c%s", prefix, "xyz"[axis], suffix);
    for (size_t i = 0; i < columns->width; i++)
        if (strcmp(columns->names[i], name) == 0)
            return i;
    return NO_COLUMN;
}

/* Whether a step along the edge changes the value in the axis's column. */
static bool moves(const position_reader *r, size_t edge, size_t axis) {
    return r->axes[axis].is_scaled ? edge == axis : r->box.edges[edge][axis] != 0;
}

static bool has_flags(const position_reader *r, size_t axis) {
    for (size_t edge = 0; edge < 3; edge++)
        if (moves(r, edge, axis) && r->box.periodic[edge] && r->axes[edge].flag_column == NO_COLUMN)
            return false;
    return true;
}

/* Takes the first column that is wrapped or unwrapped as wished, or else the first there is. */
static void choose_column(const column_list *columns, size_t style_count, size_t named, size_t axis,
                          bool unwraps, position_reader *r) {
    position_axis *chosen = &r->axes[axis];
    chosen->column = NO_COLUMN;
    for (size_t style = 0; style < style_count; style++) {
        const size_t column = find_column(columns, "", axis, STYLES[style].suffix);
        if (column == NO_COLUMN || (named != NO_COLUMN && column != named))
            continue;
        if (chosen->column != NO_COLUMN &&
            (chosen->is_unwrapped == unwraps || STYLES[style].is_unwrapped != unwraps))
            continue;
        chosen->column = column;
        chosen->is_scaled = STYLES[style].is_scaled;
        chosen->is_unwrapped = STYLES[style].is_unwrapped;
    }
    chosen->adds_flags = unwraps && !chosen->is_unwrapped && has_flags(r, axis);
    chosen->is_unwrapped = chosen->is_unwrapped || chosen->adds_flags;
}

/* A scaled position needs the share of each edge that leans along its axis. So does the share of a
 * plain one. */
static void find_needs(const position_request *request, position_reader *r) {
    bool needs_share[3];
    for (size_t axis = 0; axis < 3; axis++)
        needs_share[axis] = request->is_wanted[axis] && r->axes[axis].is_scaled;
    for (size_t round = 0; round < 2; round++)
        for (size_t axis = 0; axis < 3; axis++)
            for (size_t edge = 0; edge < 3; edge++)
                if (needs_share[axis] && r->box.edges[edge][axis] != 0 &&
                    (request->is_wanted[axis] || !r->axes[axis].is_scaled))
                    needs_share[edge] = true;
    for (size_t axis = 0; axis < 3; axis++)
        r->is_needed[axis] = request->is_wanted[axis] || needs_share[axis];
    for (size_t edge = 0; edge < 3; edge++) {
        r->needs_flag[edge] = false;
        for (size_t axis = 0; axis < 3; axis++)
            if (r->is_needed[axis] && r->axes[axis].adds_flags && moves(r, edge, axis))
                r->needs_flag[edge] = r->axes[edge].flag_column != NO_COLUMN;
    }
}

/* Crossing along a tilted edge shifts x as well as y, so x and yu are of two different images. */
static bool is_one_image(const position_reader *r) {
    for (size_t edge = 0; edge < 3; edge++)
        for (size_t axis = 0; axis < 3; axis++)
            if (r->is_needed[edge] && r->is_needed[axis] && r->box.periodic[edge] &&
                moves(r, edge, axis) && r->axes[edge].is_unwrapped != r->axes[axis].is_unwrapped)
                return false;
    return true;
}

static bool choose_columns_of(const atom_frame *frame, const column_list *columns,
                              const position_request *request, const bool unwraps[3],
                              position_reader *r) {
    for (size_t axis = 0; axis < 3; axis++)
        choose_column(columns, frame->is_dump ? STYLE_COUNT : 1, request->columns[axis], axis,
                      unwraps[axis], r);
    find_needs(request, r);
    return is_one_image(r);
}

/* Each column is an equation in the three shares. */
static bool solve_for_shares(position_reader *r) {
    double equations[3][3];
    for (size_t axis = 0; axis < 3; axis++) {
        const bool is_scaled = r->axes[axis].is_scaled;
        for (size_t edge = 0; edge < 3; edge++)
            equations[axis][edge] =
                is_scaled || !r->is_needed[axis] ? edge == axis : r->box.edges[edge][axis];
    }
    return invert(equations, r->to_shares);
}

static bool has_scaled_axis(const position_reader *r) {
    for (size_t axis = 0; axis < 3; axis++)
        if (r->is_needed[axis] && r->axes[axis].is_scaled)
            return true;
    return false;
}

bool plan_positions(const atom_frame *frame, const column_list *columns,
                    const position_request *request, position_reader *r, topotip_error *error) {
    static const bool all[] = {true, true, true}, none[] = {false, false, false};
    *r = (position_reader){.box = frame->box};
    for (size_t axis = 0; axis < 3; axis++)
        r->axes[axis].flag_column =
            frame->is_dump ? find_column(columns, "i", axis, "") : NO_COLUMN;
    if (!choose_columns_of(frame, columns, request, request->is_open, r) &&
        !choose_columns_of(frame, columns, request, all, r) &&
        !choose_columns_of(frame, columns, request, none, r))
        return BAD_INPUT(error,
                         "in a tilted box, wrapped and unwrapped coordinates do not make one "
                         "position; dump them all alike, or add ix, iy and iz");
    for (size_t axis = 0; axis < 3; axis++)
        if (r->is_needed[axis] && r->axes[axis].column == NO_COLUMN)
            return BAD_INPUT(error, "scaled positions in its tilted box need %cs; dump that too",
                             "xyz"[axis]);
    double inverse[3][3];
    if (has_scaled_axis(r) && !(invert(r->box.edges, inverse) && solve_for_shares(r)))
        return BAD_INPUT(error, "its positions are scaled by a box that is absent or flat");
    return true;
}

void find_position(const position_reader *r, const double values[3], const double flags[3],
                   double position[3]) {
    double known[3];
    for (size_t axis = 0; axis < 3; axis++) {
        const position_axis *from = &r->axes[axis];
        position[axis] = values[axis];
        for (size_t edge = 0; edge < 3; edge++)
            if (from->adds_flags && moves(r, edge, axis))
                position[axis] += flags[edge] * (from->is_scaled ? 1 : r->box.edges[edge][axis]);
        known[axis] = position[axis] - (from->is_scaled ? 0 : r->box.origin[axis]);
    }
    for (size_t axis = 0; axis < 3; axis++) {
        if (!r->axes[axis].is_scaled)
            continue;
        position[axis] = r->box.origin[axis];
        for (size_t edge = 0; edge < 3; edge++) {
            const double *row = r->to_shares[edge];
            const double share = row[0] * known[0] + row[1] * known[1] + row[2] * known[2];
            position[axis] += share * r->box.edges[edge][axis];
        }
    }
}
