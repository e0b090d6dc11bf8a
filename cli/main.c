#include <string.h>

#include "cli/commands.h"
#include "cli/process.h"
#include "io/machine.h"

typedef struct command {
    const char *name, *operands, *purpose, *details;
    int flag;
    size_t least_operands, most_operands;
    int (*execute)(const options *o, topotip_error *error);
} command;

static const command COMMANDS[] = {
    {"run", "INPUT... -o DIR", "whether, when and where a series of frames tips",
     "INPUT is a table with a time column, an NPY, NPZ, XYZ or LAMMPS file, or several files or "
     "a\nfolder with a frame each. The same command resumes a stopped run, or extends a finished "
     "one.",
     RUN, 1, SIZE_MAX, run_command},
    {"fmri", "SCAN... -o DIR", "which regions of a brain changed between scans",
     "Two or more NIfTI scans, earliest first, and an --atlas. By default there are 51 frames in all.\n"
     "This is a research tool, validated on phantoms, and no clinical one.", FMRI, 2, SIZE_MAX, fmri_command},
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
};
enum { COMMAND_COUNT = sizeof COMMANDS / sizeof *COMMANDS };

static void print_overview(FILE *file) {
    fputs("topotip: whether, when and where the shape of a changing point cloud tips\n\n", file);
    for (const command *c = COMMANDS; c < COMMANDS + COMMAND_COUNT; c++)
        fprintf(file, "  topotip %s %-*s %s\n", c->name, 20 - (int)strlen(c->name), c->operands,
                c->purpose);
    fputs("\nTry:\n  topotip simulate rvp -o ring.csv\n  topotip run ring.csv -o ring\n\n"
          "`topotip COMMAND --help` lists a command's options.\n",
          file);
}

static int execute(const command *c, int count, char **arguments, topotip_error *error) {
    options o;
    if (!parse_options(c->flag, count, arguments, &o, error))
        return BAD_USAGE;
    if (o.help) {
        printf("usage: topotip %s %s [options]\n  %s\n\n%s\n\n", c->name, c->operands, c->purpose,
               c->details);
        print_options(c->flag, stdout);
        return DONE;
    }
    if (o.operand_count < c->least_operands || o.operand_count > c->most_operands ||
        ((c->flag & (RUN | FMRI)) && !o.run.output)) {
        describe_failure(error, "usage: topotip %s %s [options]", c->name, c->operands);
        return BAD_USAGE;
    }
    fit_to_machine(&o.run.settings);
    o.input.threads = o.run.settings.threads;
    o.input.memory_limit = o.run.settings.memory_limit;
    exit_on_interrupt();
    return c->execute(&o, error);
}

int main(int count, char **arguments) {
    const char *name = count > 1 ? arguments[1] : "";
    if (!strcmp(name, "--version")) {
        printf("topotip %s\n", topotip_version());
        return DONE;
    }
    if (!strcmp(name, "--help") || !strcmp(name, "-h") || !strcmp(name, "help")) {
        print_overview(stdout);
        return DONE;
    }
    for (const command *c = COMMANDS; c < COMMANDS + COMMAND_COUNT; c++) {
        if (strcmp(name, c->name) != 0)
            continue;
        topotip_error error = {""};
        const int status = execute(c, count - 1, arguments + 1, &error);
        if (status != DONE)
            fprintf(stderr, "topotip: %s\n", error.message);
        if (status == BAD_USAGE)
            fprintf(stderr, "See `topotip %s --help`.\n", c->name);
        return status;
    }
    if (*name)
        fprintf(stderr, "topotip: there is no command \"%s\"\n\n", name);
    print_overview(stderr);
    return BAD_USAGE;
}
