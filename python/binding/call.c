#include "python/binding/call.h"

#include <stdlib.h>

#include "app/base/machine.h"
#include "app/base/numbers.h"
#include "app/options/parse.h"
#include "python/binding/answers.h"

static void add_message(void *context, const char *message) {
    const python_call *call = context;
    write_message(call->message_stream, message, PYTHON_SYNTAX);
    fputc('\0', call->message_stream);
}

static bool note_progress(void *context, size_t done, size_t total) {
    python_call *call = context;
    call->total = total;
    call->done = done;
    return !topotip_is_cancelled(&call->cancel);
}

static void note_duration(void *context, const char *message) {
    python_call *call = context;
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return;
    write_message(stream, message, PYTHON_SYNTAX);
    fclose(stream);
    free(atomic_exchange(&call->duration, text));
}

static bool set_options(const char *const *texts, command_options *options, topotip_error *error) {
    for (; *texts; texts += 2) {
        const option_info *option = find_option(options->command, texts[0]);
        if (!option)
            return BAD_SETTING(error, "there is no option %s here", texts[0]);
        if (!set_option(option, texts[1], options, error))
            return false;
    }
    return true;
}

static bool run_body(int command_flag, command_body *body, python_call *from,
                     topotip_error *error) {
    command_call call = {.options = default_options(command_flag),
                         .operands = from->operands,
                         .operand_count = from->operand_count,
                         .front = {.context = from,
                                   .notice = add_message,
                                   .take_homology = take_homology,
                                   .take_comparison = take_comparison,
                                   .take_simulation = take_simulation,
                                   .progress = note_progress,
                                   .expect = from->tells_duration ? note_duration : NULL},
                         .solved = from->solved,
                         .output_is_temporary = from->output_is_temporary,
                         .keeps_couplings = from->keeps_couplings};
    if (from->atlas)
        call.atlas = *from->atlas;
    call.options.settings.cancel = &from->cancel;
    return set_options(from->options, &call.options, error) && execute(body, &call, error);
}

topotip_status run_for_python(int command_flag, command_body *body, python_call *call) {
    call->message_stream = open_memstream(&call->messages, &call->messages_size);
    if (!call->message_stream)
        return TOPOTIP_NO_MEMORY;
    locale_t callers_locale = use_plain_numbers();
    topotip_error error = {0};
    const bool ok = run_body(command_flag, body, call, &error);
    uselocale(callers_locale);
    if (!ok)
        add_message(call, error.message);
    return fclose(call->message_stream) == 0 ? status_of(ok, &error) : TOPOTIP_NO_MEMORY;
}

void topotip_python_progress(const python_call *call, size_t *done, size_t *total) {
    *done = call->done;
    *total = call->total;
}

bool topotip_python_duration(python_call *call, char *text, size_t size) {
    char *taken = atomic_exchange(&call->duration, NULL);
    if (!taken)
        return false;
    snprintf(text, size, "%s", taken);
    free(taken);
    return true;
}

size_t topotip_python_memory_limit(void) {
    topotip_settings settings = {.threads = 1};
    fit_to_machine(&settings);
    return settings.memory_limit;
}

void topotip_python_free(python_call *call) {
    for (size_t i = 0; i < MOST_ANSWERS; i++)
        free(call->answers[i].data);
    free(call->messages);
    free(atomic_exchange(&call->duration, NULL));
}
