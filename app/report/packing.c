#include "app/report/packing.h"

#include <stdlib.h>

#include "app/base/json.h"

json_t *base64_json(const uint16_t *words, size_t count) {
    static const char ALPHABET[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char *text = malloc(3 * count + 1), *end = text;
    if (!text)
        return NULL;
    uint32_t bits = 0;
    int held = 0; /* how many of the low bits are still to be written, 6 to a letter */
    for (size_t i = 0; i < count; i++) { /* high byte first, and no padding, which atob allows */
        bits = bits << 16 | words[i];
        held += 16;
        while (held >= 6) {
            held -= 6;
            *end++ = ALPHABET[(bits >> held) & 63];
        }
    }
    if (held > 0)
        *end++ = ALPHABET[(bits << (6 - held)) & 63];
    json_t *json = json_stringn(text, (size_t)(end - text));
    free(text);
    return json;
}

static double within_unit(double share) {
    return fmin(fmax(share, 0), 1); /* NaN becomes 0 */
}

uint16_t quantise(double value, range extent) {
    return (uint16_t)lround(within_unit((value - extent.low) / (extent.high - extent.low)) *
                            UINT16_MAX);
}

uint16_t mark_word(double share, double cluster) {
    return (uint16_t)(256 * ceil(within_unit(share) * 255) +
                      (cluster >= 0 ? fmin(cluster, NO_CLUSTER - 1) : NO_CLUSTER));
}

json_t *range_json(range r) {
    return append_json(append_json(json_array(), finite_json(r.low)), finite_json(r.high));
}

json_t *stored_text_json(const char *text) {
    return escaped_json(text, TO_COPY);
}

json_t *short_json(double value) {
    char rounded[32];
    snprintf(rounded, sizeof rounded, "%.6g", value);
    return finite_json(strtod(rounded, NULL));
}
