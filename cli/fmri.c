#include "io/fmri/fmri.h"

#include <stdlib.h>

#include "cli/commands.h"
#include "cli/process.h"

enum { MOST_RANKED = 10 };

static void print_study(const study *s) {
    fprintf(stderr, "The atlas has %zu regions here, and %.0f%% of their voxels have signal.\n",
            s->region_count, 100 * s->overlap);
}

static void print_ranking(const all_results *all) {
    ranked_region *ranked = rank_regions(all);
    fputs("\nRegions by the rise in geom from the first scan to the last:\n", stderr);
    for (size_t i = 0; ranked && i < all->group_count && i < MOST_RANKED; i++)
        fprintf(stderr, "  %8.4f  %s\n", ranked[i].geom, ranked[i].run->group.name);
    fputs("This is a research tool, validated on phantoms, and no clinical one.\n", stderr);
    free(ranked);
}

int fmri_command(const options *o, topotip_error *error) {
    const double started = seconds_now();
    if (!o->atlas.image) {
        describe_failure(error, "`fmri` needs --atlas, an image of the regions' labels");
        return BAD_USAGE;
    }
    fmri_job job = {0};
    int status = FAILED;
    if (read_images(o->operands, o->operand_count, o->atlas.image, o->input.memory_limit, &job, error) &&
        prepare_fmri(&o->atlas, &o->input, &o->run, &job, error)) {
        if (!o->quiet)
            print_study(&job.study);
        warn_of_study(&job.study, stderr);
        status = run_series(o, &job.request, &job.input, print_ranking, started, error);
    }
    free_fmri(&job);
    return status;
}
