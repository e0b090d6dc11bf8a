#include "app/commands/commands.h"

#include <stdarg.h>
#include <string.h>

#include "app/base/machine.h"
#include "app/run/notices.h"

const command COMMANDS[] = {
    {"run", "INPUT... -o DIR", "whether, when and where a series of frames tips",
     "INPUT is a table with a time column, an NPY, NPZ, XYZ or LAMMPS file, or several files or "
     "a\nfolder with a frame each. The same command resumes a stopped run, or extends a finished "
     "one.",
     RUN, 1, SIZE_MAX, run_command},
    {"fmri", "SCAN... -o DIR", "which regions of a brain changed between scans",
     "Two or more NIfTI scans, earliest first, and an --atlas. By default there are 51 frames in "
     "all.\n"
     "This is a research tool, validated on phantoms, and no clinical one.",
     FMRI, 2, SIZE_MAX, fmri_command},
    {"report", "DIR", "redraw the page and the figures of a results folder",
     "It reads the folder alone, and replaces its report.html and figures.", REPORT, 1, 1,
     report_command},
    {"homology", "CLOUD", "the bars and cycles of one cloud, as JSON",
     "CLOUD is a table or an array with a point per row, or - for standard input.", HOMOLOGY, 1, 1,
     homology_command},
    {"compare", "A B", "the transport from one cloud to another, as JSON",
     "A and B are tables or arrays with a point per row. A is the reference, and sets the scale.",
     COMPARE, 2, 2, compare_command},
    {"simulate", "MODEL", "a series from one of the paper's systems",
     "MODEL        what happens          points  frames  from  to\n"
     "rvp          a ring collapses         200      51    -1   1\n"
     "double-well  two clusters merge       300      51     1  -1\n"
     "dorsogna     a swarm forms a mill     500      61     1  60\n"
     "stroke       a folder (-o) with two fMRI scans, an atlas, and a lesion in a known place",
     SIMULATE, 1, 1, simulate_command},
    {"part", "INPUT...", "solve some frames of a run, for its --solved", "",
     PYTHON_ONLY | PART | RUN, 1, SIZE_MAX, part_command},
    {"check", "DIR", "whether a folder holds results that this version reads", "",
     PYTHON_ONLY | CHECK, 1, 1, check_command},
    {"copy", "DIR TO", "copy results to another folder", "", PYTHON_ONLY | COPY, 2, 2,
     copy_command},
    {0},
};

topotip_status execute(const command *c, options *o, const front_end *front, topotip_error *error) {
    if (o->operand_count < c->least_operands || o->operand_count > c->most_operands ||
        ((c->flags & (RUN | FMRI)) && !o->run.output)) {
        describe_failure(error, "usage: topotip %s %s [options]", c->name, c->operands);
        return TOPOTIP_BAD_SETTING;
    }
    fit_to_machine(&o->run.settings);
    o->input.threads = o->run.settings.threads;
    o->input.memory_limit = o->run.settings.memory_limit;
    o->input.cancel = o->run.settings.cancel;
    const topotip_status status = c->body(o, front, error);
    return status != TOPOTIP_OK && strstr(error->message, "out of memory") == error->message
               ? TOPOTIP_NO_MEMORY
               : status;
}

topotip_status status_of_reading(bool ok) {
    return ok ? TOPOTIP_OK : TOPOTIP_BAD_INPUT;
}

void announce_input(const input_series *input, const front_end *front) {
    if (front->saw_input)
        front->saw_input(front->context, input);
    tell_of_omissions(input, front->notices);
}

void announce_writing(const front_end *front) {
    if (front->will_write)
        front->will_write();
}

void say(const front_end *front, const char *format, ...) {
    char line[2 * PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    if (front->say)
        front->say(front->context, line);
}

topotip_status give_answer(const char *path, const front_end *front, file_writer write,
                           const void *content, topotip_error *error) {
    if (path || front->answer == stdout)
        return status_of(write_file(path, write, content, error));
    return status_of((write(front->answer, content) && !ferror(front->answer)) ||
                     OUT_OF_MEMORY(error));
}
