#include "io/report/report.h"
#include "cli/commands.h"
#include "cli/process.h"

int report_command(const options *o, topotip_error *error) {
    finish_uninterrupted();
    if (!draw_report(o->operands[0], error))
        return FAILED;
    if (!o->quiet)
        fprintf(stderr, "Open %s\n", inside(o->operands[0], "report.html").text);
    return DONE;
}
