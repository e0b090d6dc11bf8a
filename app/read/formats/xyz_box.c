#include "app/read/formats/xyz_box.h"

#include <string.h>

#include "app/read/formats/comments.h"

/* What may stand between the entries of a vector or a matrix. */
#define BETWEEN " \t,[]{}"

/* Nine numbers, an edge after the other; or three, which are the sides of a square box. */
static bool take_edges(comment_value value, lattice *box) {
    double numbers[9];
    size_t count = 0;
    const char *rest = value.text;
    for (; count < 9 && rest != value.end; count++) {
        rest += strspn(rest, BETWEEN);
        if ((value.end && rest >= value.end) || !pass_number(&rest, &numbers[count]))
            break;
    }
    const bool is_all = !value.end || rest + strspn(rest, BETWEEN) >= value.end;
    if (!is_all || (count != 9 && count != 3))
        return false;
    for (size_t k = 0; k < count; k++)
        box->edges[count == 9 ? k / 3 : k][k % 3] = numbers[k];
    repeat_along_edges(box);
    return true;
}

static bool is_spelt(const char *word, size_t length, const char *const spellings[4]) {
    for (size_t i = 0; i < 4; i++)
        if (strlen(spellings[i]) == length && strncasecmp(word, spellings[i], length) == 0)
            return true;
    return false;
}

/* Three flags such as "T F T", or one for all the edges. */
static bool take_flags(comment_value value, lattice *box) {
    static const char *const yes[] = {"T", "true", ".true.", "1"};
    static const char *const no[] = {"F", "false", ".false.", "0"};
    bool flags[3];
    size_t count = 0;
    for (const char *rest = value.text; count < 3; count++) {
        rest += strspn(rest, BETWEEN);
        const size_t length = value.end && rest >= value.end ? 0 : strcspn(rest, BETWEEN "\"'");
        flags[count] = is_spelt(rest, length, yes);
        if (!flags[count] && !is_spelt(rest, length, no))
            break;
        rest += length;
    }
    if (count != 1 && count != 3)
        return false;
    for (size_t k = 0; k < 3; k++)
        box->periodic[k] = box->periodic[k] && flags[count == 1 ? 0 : k];
    return true;
}

/* In angstroms, of the unit in a mark such as cell{nanometer}; 0 if it is not known. */
static double unit_of_length(const char *comment, const char *mark) {
    static const double bohr = 0.529177210903;
    static const struct {
        const char *name;
        double length;
    } units[] = {{"angstrom}", 1},       {"ase}", 1},         {"nanometer}", 10}, {"}", bohr},
                 {"atomic_unit}", bohr}, {"automatic}", bohr}};
    const char *place = strstr(comment, mark);
    if (!place)
        return bohr;
    for (size_t i = 0; i < sizeof units / sizeof *units; i++)
        if (strncmp(place + strlen(mark), units[i].name, strlen(units[i].name)) == 0)
            return units[i].length;
    return 0;
}

/* i-PI gives the cell and the positions each in a unit of its own. */
static bool take_cell(const char *comment, const char *numbers, lattice *box) {
    const char *mark = strstr(comment, "x_centroid{") ? "x_centroid{" : "positions{";
    const double cell_unit = unit_of_length(comment, "cell{"), unit = unit_of_length(comment, mark);
    double cell[6];
    if (scan_numbers(numbers, cell, 6) < 6 || cell_unit == 0 || unit == 0)
        return false;
    for (size_t k = 0; k < 3; k++)
        cell[k] *= cell_unit / unit;
    return set_sides_and_angles(box, cell);
}

/* i-PI writes velocities and forces with the same comment, and those do not wrap. */
static bool holds_positions(const char *comment) {
    return !strstr(comment, "velocities{") && !strstr(comment, "forces{") &&
           !strstr(comment, "momenta{") && !strstr(comment, "v_centroid{") &&
           !strstr(comment, "f_centroid{") && !strstr(comment, "p_centroid{");
}

bool read_xyz_box(const text_stream *text, const char *comment, lattice *box,
                  topotip_error *error) {
    const char *cell = find_value(comment, "CELL(abcABC)", ":").text;
    if (cell && holds_positions(comment))
        return take_cell(comment, cell, box) ||
               reject_line(text, "its CELL is no box in a known unit" OTHER_BOX_ADVICE, error);
    const comment_value edges = find_value(comment, "Lattice", "=");
    if (!edges.text)
        return true;
    if (!take_edges(edges, box)) {
        const bool is_remark = !edges.is_exact && !edges.end; /* such as lattice=fcc */
        return is_remark ||
               reject_line(text, "its Lattice is not nine numbers" OTHER_BOX_ADVICE, error);
    }
    const comment_value flags = find_value(comment, "pbc", "=");
    return !flags.text || take_flags(flags, box) ||
           reject_line(text, "its pbc is not like \"T T F\"" OTHER_BOX_ADVICE, error);
}
