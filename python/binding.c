/* What the Python package calls, through ctypes: the commands, as one more front end. */
#include <stdlib.h>
#include <string.h>

#include "app/base/numbers.h"
#include "app/commands/commands.h"
#include "app/fmri/nifti.h"

/* _library.py has the same layout. Python sets `cancel` and reads the progress while a call runs.
 */
typedef struct python_call {
    volatile int cancel;
    volatile size_t done, total;
    char *answer, *notices;
    size_t answer_size, notices_size;
    topotip_error error;
} python_call;

TOPOTIP_API topotip_status topotip_python_call(const char *name, char **operands, char **settings,
                                               python_call *call);
TOPOTIP_API void topotip_python_free(python_call *call);

static bool note_progress(void *context, size_t done, size_t total) {
    python_call *call = context;
    call->total = total;
    call->done = done;
    return !call->cancel;
}

static bool set_option(const command *c, const char *name, const char *text, options *o,
                       topotip_error *error) {
    const int flags = c->flags & ~PYTHON_ONLY;
    for (const option_entry *entry = OPTIONS; entry->name; entry++) {
        if (!(entry->commands & flags) || strcmp(entry->name, name) != 0)
            continue;
        const bool yes = !strcmp(text, "True"), no = !strcmp(text, "False");
        if (entry->type == FLAG && !yes)
            return no ? (*((bool *)o + entry->offset) = false, true)
                      : FAIL(error, "--%s is \"%s\", but must be True or False", name, text);
        return store_option(entry, text, o, error);
    }
    return FAIL(error, "`%s` has no option --%s", c->name, name);
}

/* Writes the sizes, the affine and the voxels, all as doubles. */
static topotip_status give_scan(const options *o, const front_end *front, topotip_error *error) {
    volume v;
    size_t times;
    const bool ok = read_volume(o->operands[0], o->input.memory_limit, &v, &times, error);
    if (ok) {
        fwrite((double[]){(double)v.size[0], (double)v.size[1], (double)v.size[2]}, sizeof(double),
               3, front->answer);
        fwrite(&v.affine, sizeof v.affine, 1, front->answer);
        fwrite(v.values, sizeof *v.values, count_voxels(&v), front->answer);
    }
    free(v.values);
    return ok && ferror(front->answer) ? status_of(OUT_OF_MEMORY(error)) : status_of_reading(ok);
}

static topotip_status give_umap(const options *o, const front_end *front, topotip_error *error) {
    input_request request = o->input;
    request.embed = JOINT_UMAP;
    input_series cloud = {0};
    loaded_frame frame = {0};
    const bool ok = check_request(&request, error) &&
                    read_cloud(o->operands[0], &request, &cloud, error) &&
                    load_frame(&cloud.store, cloud.store.frames[0], &frame, error);
    if (ok)
        fwrite(frame.values, 2 * sizeof *frame.values, cloud.store.frames[0]->count, front->answer);
    free_loaded(&frame);
    free_series(&cloud);
    return ok && ferror(front->answer) ? status_of(OUT_OF_MEMORY(error)) : status_of_reading(ok);
}

static const command *find_command(const char *name) {
    static const command own[] = {
        {"scan", "IMAGE", "", "", PYTHON_ONLY, 1, 1, give_scan},
        {"umap", "CLOUD", "", "", PYTHON_ONLY | HOMOLOGY, 1, 1, give_umap}};
    const command *c = COMMANDS;
    while (c->name && strcmp(c->name, name) != 0)
        c++;
    return c->name ? c : &own[strcmp(name, "umap") == 0];
}

static topotip_status run_call(const char *name, char **operands, char **settings,
                               const front_end *front, python_call *call) {
    const command *c = find_command(name);
    options o = default_options(c->flags);
    o.run.settings.cancel = &call->cancel;
    for (o.operands = operands; operands[o.operand_count];)
        o.operand_count++;
    for (; *settings; settings += 2)
        if (!set_option(c, settings[0], settings[1], &o, &call->error))
            return TOPOTIP_BAD_SETTING;
    return finish_options(&o, &call->error) ? execute(c, &o, front, &call->error)
                                            : TOPOTIP_BAD_SETTING;
}

/* Both lists end in NULL, and `settings` has each name and then its value. Call it on a thread of
 * its own, whose locale it changes. */
topotip_status topotip_python_call(const char *name, char **operands, char **settings,
                                   python_call *call) {
    use_plain_numbers();
    const front_end front = {.answer = open_memstream(&call->answer, &call->answer_size),
                             .notices = open_memstream(&call->notices, &call->notices_size),
                             .progress = note_progress,
                             .context = call};
    describe_failure(&call->error, "out of memory");
    const topotip_status status = front.answer && front.notices
                                      ? run_call(name, operands, settings, &front, call)
                                      : TOPOTIP_NO_MEMORY;
    if (front.answer)
        (void)fclose(front.answer);
    if (front.notices)
        (void)fclose(front.notices);
    return status;
}

void topotip_python_free(python_call *call) {
    free(call->answer);
    free(call->notices);
}
