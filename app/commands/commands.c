#include "app/commands/commands.h"

#include <string.h>

#include "app/base/machine.h"
#include "app/commands/remedies.h"
#include "app/options/check.h"

const command COMMANDS[] = {
    {"run", "INPUT... -o DIR", "whether, when and where a series of frames tips",
     "INPUT is a table with a time column, a tracker's table, an NPY or NPZ file, an XYZ, LAMMPS, "
     "GRO\n"
     "or PDB trajectory, or several files or a folder with a frame each. The same command resumes "
     "a\n"
     "stopped run, or extends a finished one.\n\n"
     "  topotip run school.csv --time t --columns x,y -o school\n\n"
     "Most runs need no other options. The next most useful are --id, --standardize, "
     "--fixed-axes,\n"
     "--max-points and --signal. Those under \"The method\" can be left as they are.",
     RUN, 1, SIZE_MAX, run_command},
    {"watch", "INPUT -o DIR", "a warning for each frame, as the frames arrive",
     "INPUT is a growing table or XYZ, LAMMPS or GRO trajectory, a folder that fills with a file "
     "per\n"
     "frame, or - for standard input. Each complete frame gives a line of JSON on standard "
     "output.\n"
     "Ctrl-C or the end of the input makes DIR a results folder. The same command goes on from it.",
     WATCH, 1, 1, watch_command},
    {"fmri", "SCAN... -o DIR", "which regions of a brain changed between scans",
     "Give two or more NIfTI scans, earliest first, and an --atlas. By default, frames are\n"
     "reconstructed between the scans to make about 51; --steps 0 leaves them out, and is faster.\n"
     "This is a research tool, validated on phantoms, and no clinical one.",
     FMRI, 2, SIZE_MAX, fmri_command},
    {"report", "DIR", "redraw the page and the figures of a results folder",
     "It reads the folder alone, and replaces its report.html and figures.", REPORT, 1, 1,
     report_command},
    {"homology", "CLOUD", "the loops of one cloud and the points on each, as JSON",
     "CLOUD is a table or an array with a point per row, or - for standard input.\n"
     "-o FILE writes there instead of to standard output.",
     HOMOLOGY, 1, 1, homology_command},
    {"compare", "A B", "how far two clouds differ in shape and in loops, as JSON",
     "A and B are tables or arrays with a point per row. A is the reference, and sets the scale.\n"
     "-o DIR also writes both couplings there, as NumPy arrays.",
     COMPARE, 2, 2, compare_command},
    {"simulate", "MODEL", "a series from one of the paper's systems",
     "MODEL        what happens          points  frames  from  to\n"
     "rvp          a ring collapses         200      51    -1   1\n"
     "double-well  two clusters merge       300      51     1  -1\n"
     "dorsogna     a swarm forms a mill     500      61     1  60\n"
     "stroke       a folder (-o) with two fMRI scans, an atlas, and a lesion in a known place\n\n"
     "-o FILE writes the table there instead of to standard output.",
     SIMULATE, 1, 1, simulate_command},
    {0},
};

const command *find_command(const char *name) {
    for (const command *c = COMMANDS; c->name; c++)
        if (strcmp(c->name, name) == 0)
            return c;
    return NULL;
}

bool execute(command_body *body, command_call *call, topotip_error *error) {
    if (!check_options(&call->options, error))
        return false;
    fit_to_machine(&call->options.settings);
    if (call->options.signal && call->options.max_points == 0 && call->options.landmarks == 0)
        call->options.max_points = TOPOTIP_SIGNAL_POINTS;
    if (body(call, error))
        return true;
    name_remedy(&call->options, error);
    return false;
}
