#include "series/recall.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/random.h"

void tt_add_bytes(tt_question *q, const void *data, size_t size) {
    q->parts[q->part_count++] = (topotip_bytes){data, data ? size : 0};
}

void tt_ask(tt_question *q, const topotip_memo *memo, const char *stage, const topotip_settings *s,
            double scale) {
    *q = (tt_question){.memo = memo, .numbers = {scale}, .number_count = 1};
    const char *const names[] = {topotip_version(), topotip_kernels_name(s), stage};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        tt_add_bytes(q, names[i], strlen(names[i]) + 1);
    tt_add_bytes(q, q->settings, tt_list_key_settings(s, q->settings) * sizeof *q->settings);
    tt_add_bytes(q, q->numbers, sizeof q->numbers);
}

void tt_add_cloud(tt_question *q, topotip_cloud cloud) {
    const size_t d = cloud.dimension;
    q->numbers[q->number_count++] = (double)cloud.count;
    q->numbers[q->number_count++] = (double)d;
    q->numbers[q->number_count++] =
        cloud.is_distances + 2 * !cloud.weights + 4 * !cloud.box + 8 * cloud.is_trajectory;
    tt_add_bytes(q, cloud.coordinates, cloud.count * d * sizeof(double));
    tt_add_bytes(q, cloud.weights, cloud.count * sizeof(double));
    tt_add_bytes(q, cloud.box, d * d * sizeof(double));
}

static void mix(uint64_t *hash, const void *words, size_t count) {
    *hash = tt_random_stream(*hash, words ? count : 0).state;
    for (size_t i = 0; words && i < count; i++) {
        uint64_t word;
        memcpy(&word, (const char *)words + i * sizeof word, sizeof word);
        *hash = tt_random_stream(*hash, word).state;
    }
}

topotip_status tt_fingerprint(topotip_source source, uint64_t *hash, topotip_error *error) {
    *hash = 0;
    for (size_t i = 0; i < source.frame_count; i++) {
        topotip_prepared *prepared;
        TT_TRY(source.load(source.context, i, &prepared, error));
        const topotip_cloud cloud = prepared->frame.cloud;
        mix(hash, &prepared->frame.time, 1);
        mix(hash, prepared->frame.ids, cloud.count);
        mix(hash, cloud.coordinates, cloud.count * cloud.dimension);
        mix(hash, cloud.weights, cloud.count);
        mix(hash, cloud.box, cloud.dimension * cloud.dimension);
        topotip_prepared_free(prepared);
    }
    return TOPOTIP_OK;
}

bool tt_recall(const tt_question *q, tt_transcript transcribe, void *answer, tt_arena *arena) {
    tt_tape tape = {.arena = arena};
    if (q->memo)
        tape.bytes =
            q->memo->recall(q->memo->context, (topotip_key){q->parts, q->part_count}, &tape.size);
    if (!tape.bytes)
        return false;
    transcribe(&tape, answer);
    free(tape.bytes);
    return !tape.failed && tape.place == tape.size;
}

topotip_status tt_remember(const tt_question *q, tt_transcript transcribe, void *answer,
                           topotip_error *error) {
    if (!q->memo)
        return TOPOTIP_OK;
    tt_tape tape = {0};
    transcribe(&tape, answer);
    const topotip_status status =
        tape.failed ? TOPOTIP_NO_MEMORY
                    : q->memo->remember(q->memo->context, (topotip_key){q->parts, q->part_count},
                                        (topotip_bytes){tape.bytes, tape.place}, error);
    free(tape.bytes);
    return status;
}
