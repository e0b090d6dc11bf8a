/* The Protein Data Bank's format: a record per line, named by its first six columns. ENDMDL, END or
 * the next MODEL ends a frame. */
#include <stdlib.h>
#include <string.h>

#include "app/read/formats/comments.h"
#include "app/read/formats/fixed_columns.h"
#include "app/read/formats/formats.h"

enum { NAME_WIDTH = 6, LOCATION_COLUMN = 16, CELL_END = 54 };

static const field_place X = {30, 8}, NAME = {12, 4}, ELEMENT = {76, 2};
/* Its chain, number and insertion code. */
static const field_place WHOLE_RESIDUE = {21, 6};

typedef struct pdb_state {
    char *pending; /* the last line read, if it began the next frame */
    lattice box;   /* of the last CRYST1 */
    bool is_experiment;
    size_t last_count; /* of the frame before */

    /* Of the present frame. */
    bool in_model, has_cell;
    field_text residue; /* the last that had alternate locations */
    char location;      /* its first */
    atom_ids ids;
} pdb_state;

static bool is_record(const char *line, const char *name) {
    const size_t length = strlen(name);
    return strncmp(line, name, length) == 0 &&
           (length == NAME_WIDTH || strchr(" \t0123456789", line[length]));
}

static bool is_atom(const char *line) {
    return is_record(line, "ATOM") || is_record(line, "HETATM");
}

/* A residue keeps the first of its alternate locations. */
static bool is_alternate(const char *line, pdb_state *state) {
    if (line[LOCATION_COLUMN] == ' ')
        return false;
    const field_text residue = cut_field(line, WHOLE_RESIDUE);
    if (!state->location || strcmp(residue.text, state->residue.text) != 0) {
        state->residue = residue;
        state->location = line[LOCATION_COLUMN];
    }
    return line[LOCATION_COLUMN] != state->location;
}

#define COLUMNS                                                                                    \
    "id serial name residue residue_number chain segment element x y z occupancy b_factor"

static bool read_atom(trajectory *file, const char *line, atom_frame *frame, topotip_error *error) {
    pdb_state *state = file->state;
    if (!has_three_fields(line, X))
        return reject_line(&file->text, "should have an atom's position in columns 31 to 54",
                           error);
    if (is_alternate(line, state))
        return true;
    /* No name is made into an element, since CA is both a carbon and calcium. */
    const field_place element = *cut_field(line, ELEMENT).text ? ELEMENT : NAME;
    const field_place fields[] = {{6, 5},  NAME, {17, 4}, {22, 5}, {21, 1}, {72, 4},
                                  element, X,    {38, 8}, {46, 8}, {54, 6}, {60, 6}};
    return hold_atom(file, line, fields, sizeof fields / sizeof *fields, &state->ids, frame, error);
}

/* Whether it is none or P 1, which GROMACS may spell P 1 1 1. A count of chains may follow. */
static bool lacks_symmetry(const char *text) {
    const field_text field = cut_field(text, (field_place){0, 16});
    const char *rest = field.text;
    if (!*rest || is_count(rest))
        return true;
    if (*rest++ != 'P')
        return false;
    double numbers[4];
    const size_t count = pass_numbers(&rest, numbers, 4);
    return !*rest && count > 0 && numbers[0] == 1 &&
           (count < 3 || (numbers[1] == 1 && numbers[2] == 1));
}

/* A crystal's cell holds copies of the atoms that the file leaves out, so it is no box. Nor is the
 * cube of side 1 that stands for none. */
static bool read_cell(trajectory *file, const char *line, topotip_error *error) {
    pdb_state *state = file->state;
    state->has_cell = true;
    state->box = (lattice){0};
    if (file->series->options->box || state->is_experiment)
        return true;
    double cell[6];
    const char *rest = line + strnlen(line, CELL_END);
    bool ok = scan_fields(line, (field_place){6, 9}, 3, cell) &&
              scan_fields(line, (field_place){33, 7}, 3, cell + 3);
    if (!ok) { /* some writers part the numbers by spaces alone */
        rest = line + NAME_WIDTH;
        ok = pass_numbers(&rest, cell, 6) == 6;
    }
    if (ok && (!lacks_symmetry(rest) || (cell[0] == 1 && cell[1] == 1 && cell[2] == 1)))
        return true;
    return (ok && set_sides_and_angles(&state->box, cell)) ||
           reject_line(&file->text, "is not the sides and angles of a box" OTHER_BOX_ADVICE, error);
}

/* GROMACS has the time in a title, and CP2K in a remark that begins with the step. */
static void read_time(const trajectory *file, const char *line, atom_frame *frame) {
    const command_options *options = file->series->options;
    const char *text = line + strnlen(line, NAME_WIDTH);
    const bool is_step = strncmp(text + strspn(text, " "), "Step ", strlen("Step ")) == 0;
    const bool may_have_time = is_record(line, "TITLE") ||
                               (is_record(line, "REMARK") && (is_step || options->columns.time));
    if (may_have_time && !frame->time_name && take_title_time(text, options, frame))
        frame->line = file->text.lines_used;
}

static bool read_record(trajectory *file, const char *line, atom_frame *frame,
                        topotip_error *error) {
    pdb_state *state = file->state;
    if (is_atom(line))
        return read_atom(file, line, frame, error);
    if (is_record(line, "CRYST1"))
        return read_cell(file, line, error);
    state->in_model = state->in_model || is_record(line, "MODEL");
    state->is_experiment = state->is_experiment || is_record(line, "EXPDTA");
    read_time(file, line, frame);
    return true;
}

/* Where no record ends a frame, the next shows by one that a frame has only once. */
static bool begins_next_frame(const pdb_state *state, const char *line, const atom_frame *frame) {
    if (is_record(line, "MODEL"))
        return state->in_model || frame->count > 0;
    return frame->count > 0 && (is_record(line, "TITLE") || is_record(line, "HEADER") ||
                                (is_record(line, "CRYST1") && state->has_cell));
}

/* A last frame that nothing ends may be whole, unless it is short of the one before. */
static bool end_file(trajectory *file, const atom_frame *frame, topotip_error *error) {
    const pdb_state *state = file->state;
    file->ended = frame->count == 0;
    return file->ended || frame->count >= state->last_count || reject_cut_frame(&file->text, error);
}

static bool read_records(trajectory *file, atom_frame *frame, topotip_error *error) {
    pdb_state *state = file->state;
    for (;;) {
        char *line = state->pending;
        state->pending = NULL;
        if (!line && !read_line(&file->text, &line, error))
            return false;
        if (!line)
            return end_file(file, frame, error);
        if (begins_next_frame(state, line, frame)) {
            state->pending = line;
            return true;
        }
        const bool is_end = is_record(line, "END") || is_record(line, "ENDMDL");
        if (is_end && (state->in_model || frame->count > 0))
            return true;
        if (frame->count == 0 && !frame->time_name)
            frame->line = file->text.lines_used;
        if (!read_record(file, line, frame, error))
            return false;
    }
}

static bool read_frame(trajectory *file, atom_frame *frame, topotip_error *error) {
    pdb_state *state = file->state;
    state->in_model = state->has_cell = false;
    state->location = '\0';
    memset(&state->ids, 0, sizeof state->ids);
    if (!read_records(file, frame, error))
        return false;
    state->last_count = frame->count;
    frame->box = state->box;
    frame->id = "id";
    return extend_text(&frame->names, COLUMNS, error);
}

/* Those that may come before the first atom. */
static bool is_heading_record(const char *line) {
    static const char *const names[] = {
        "HEADER", "OBSLTE", "TITLE",  "SPLIT",  "CAVEAT", "COMPND", "SOURCE", "KEYWDS", "EXPDTA",
        "NUMMDL", "MDLTYP", "AUTHOR", "REVDAT", "SPRSDE", "JRNL",   "REMARK", "DBREF",  "SEQADV",
        "SEQRES", "MODRES", "HET",    "HETNAM", "HETSYN", "FORMUL", "HELIX",  "SHEET",  "TURN",
        "SSBOND", "LINK",   "LINKR",  "CISPEP", "SITE",   "CRYST1", "ORIGX",  "SCALE",  "MTRIX",
        "FTNOTE", "MODEL",  "ENDMDL", "END",    "USER"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (is_record(line, names[i]))
            return true;
    return false;
}

/* An atom in its columns, first or after other records; or nothing but those, where
 * the header is longer than the first bytes. */
bool looks_like_pdb(const char *start) {
    const bool has_heading = is_record(start, "HEADER") || is_record(start, "TITLE") ||
                             is_record(start, "REMARK") || is_record(start, "COMPND");
    size_t records = 0, others = 0;
    while (*start) {
        const sampled_line line = sample_line(&start);
        double position[3];
        if (is_atom(line.text) && scan_fields(line.text, X, 3, position))
            return line.text[X.start + 4] == '.' && (records > 0 || others == 0);
        if (is_heading_record(line.text))
            records++;
        else if (!is_blank(line.text) && *start) /* the last may be cut short */
            others++;
    }
    return has_heading && records > 10 && others == 0;
}

bool read_pdb(byte_source *source, input_series *series, topotip_error *error) {
    pdb_state *state = calloc(1, sizeof *state);
    const bool ok = state ? collect_atom_frames(source, read_frame, state, series, error)
                          : OUT_OF_MEMORY(error);
    free(state);
    return ok;
}
