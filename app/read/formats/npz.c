/* An NPZ file is a zip archive of arrays. The series is its one array of three axes, with perhaps
 * another of times; or else its arrays of two axes are a frame each. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zip.h>

#include "app/base/natural_order.h"
#include "app/read/formats/array.h"
#include "app/read/formats/formats.h"
#include "topotip/series.h"

/* A pickled list of frames outranks any series, so that it is chosen and then refused. */
enum { PICKLED_RANK = 4 };

typedef struct member {
    char *key; /* its name without ".npy" */
    zip_uint64_t index;
    size_t rank, length;
} member;

typedef struct archive {
    const char *path;
    zip_t *zip;
    member *members;
    size_t count;
} archive;

typedef struct open_member {
    numpy_array array;
    zip_file_t *file;
    char name[512];
    double packed, unpacked;
} open_member;

static bool read_from_member(void *source, void *data, size_t size, size_t *count,
                             topotip_error *error) {
    open_member *m = source;
    const zip_int64_t got = zip_fread(m->file, data, size);
    if (got < 0 && zip_error_code_zip(zip_file_get_error(m->file)) == ZIP_ER_MEMORY)
        return OUT_OF_MEMORY(error);
    if (got < 0)
        return BAD_INPUT(error, "%s is damaged: %s", m->name, zip_file_strerror(m->file));
    *count = (size_t)got;
    m->unpacked += (double)got;
    return check_unpacking(m->name, m->packed, m->unpacked, error);
}

/* Close the member on failure too. */
static bool open_array_in(const archive *npz, const member *entry, open_member *m,
                          topotip_error *error) {
    *m = (open_member){.array = {.name = m->name, .read = read_from_member, .source = m}};
    snprintf(m->name, sizeof m->name, "%.300s, array \"%.100s\"", npz->path, entry->key);
    zip_stat_t status;
    if (zip_stat_index(npz->zip, entry->index, 0, &status) == 0)
        m->file = zip_fopen_index(npz->zip, entry->index, 0);
    if (!m->file && zip_error_code_zip(zip_get_error(npz->zip)) == ZIP_ER_MEMORY)
        return OUT_OF_MEMORY(error);
    if (!m->file)
        return BAD_INPUT(error, "%s cannot be opened: %s", m->name, zip_strerror(npz->zip));
    m->packed = (double)status.comp_size;
    return check_unpacking(m->name, m->packed, (double)status.size, error) &&
           open_array(&m->array, error);
}

/* Reading to the end makes libzip check the checksum. */
static bool close_member(open_member *m, bool finished, topotip_error *error) {
    size_t count;
    char past_the_end;
    const bool ok = finished && read_from_member(m, &past_the_end, 1, &count, error);
    if (m->file)
        zip_fclose(m->file);
    return ok;
}

/* By rank and then by name, so that a time array does not blur what the frames' names share. */
static void sort_members(archive *npz) {
    size_t flat = 0;
    for (size_t i = 0; i < npz->count; i++)
        if (npz->members[i].rank < 2) {
            const member moved = npz->members[i];
            npz->members[i] = npz->members[flat];
            npz->members[flat++] = moved;
        }
    sort_naturally(npz->members, flat, sizeof *npz->members);
    sort_naturally(npz->members + flat, npz->count - flat, sizeof *npz->members);
}

/* Reads its rank and length from its header. */
static bool inspect_member(const archive *npz, member *entry, topotip_error *error) {
    open_member m;
    const bool ok = open_array_in(npz, entry, &m, error);
    close_member(&m, false, error);
    entry->rank = holds_objects(&m.array) && m.array.rank > 0 ? PICKLED_RANK : m.array.rank;
    entry->length = m.array.shape[0];
    return ok;
}

static bool list_members(archive *npz, topotip_error *error) {
    const size_t entries = (size_t)zip_get_num_entries(npz->zip, 0);
    npz->members = calloc(entries + 1, sizeof *npz->members);
    if (!npz->members)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < entries; i++) {
        const char *name = zip_get_name(npz->zip, i, 0);
        const size_t length = name ? strlen(name) : 0;
        if (length < 4 || strcmp(name + length - 4, ".npy") != 0)
            continue;
        member *entry = &npz->members[npz->count++];
        *entry = (member){.key = strndup(name, length - 4), .index = i};
        if (!entry->key)
            return OUT_OF_MEMORY(error);
        if (!inspect_member(npz, entry, error))
            return false;
    }
    sort_members(npz);
    return npz->count > 0 ||
           BAD_INPUT(
               error,
               "%s is a zip archive without NumPy arrays. If it is a spreadsheet, save it as \"CSV "
               "UTF-8\"; otherwise unpack it",
               npz->path);
}

static bool ask_which(const archive *npz, const char *problem, topotip_error *error) {
    char *keys[32];
    size_t count = 0;
    for (; count < npz->count && count < sizeof keys / sizeof *keys; count++)
        keys[count] = npz->members[count].key;
    return BAD_INPUT(error, "%s %s; its arrays are %s. Name one with " OPT("array="), npz->path,
                     problem, list_names(keys, count).text);
}

static const member *find_times(const archive *npz, size_t frames) {
    static const char *const names[] = {"time", "times", "t"};
    for (size_t k = 0; k < sizeof names / sizeof *names; k++)
        for (const member *m = npz->members; m < npz->members + npz->count; m++)
            if (m->rank == 1 && m->length == frames && strcasecmp(m->key, names[k]) == 0)
                return m;
    return NULL;
}

static bool read_times(const archive *npz, const member *entry, double **times,
                       topotip_error *error) {
    if (entry->length > TOPOTIP_MAX_ROWS)
        return TOO_LARGE(error, "%s has %zu frames, past the limit of %d; split the series",
                         npz->path, entry->length, TOPOTIP_MAX_ROWS);
    *times = calloc(entry->length + 1, sizeof **times);
    if (!*times)
        return OUT_OF_MEMORY(error);
    open_member m;
    const bool ok = open_array_in(npz, entry, &m, error) && check_numeric(&m.array, error) &&
                    read_array_values(&m.array, *times, entry->length, error);
    return close_member(&m, ok, error);
}

/* The members from `first` to `end` that have its rank. */
static bool collect_members(const archive *npz, const member *first, const member *end,
                            size_t frames, input_series *series, topotip_error *error) {
    const member *timing = frames > 1 || first->rank == 3 ? find_times(npz, frames) : NULL;
    double *times = NULL;
    bool ok = !timing || read_times(npz, timing, &times, error);
    size_t done = 0;
    for (const member *entry = first; ok && entry < end; entry++) {
        if (entry->rank != first->rank)
            continue;
        open_member m;
        ok = open_array_in(npz, entry, &m, error) &&
             collect_array(&m.array, times ? &times[done] : NULL, timing ? timing->key : NULL,
                           series, error);
        ok = close_member(&m, ok, error);
        done++;
    }
    free(times);
    return ok;
}

/* Whether two keys differ only in their numbers, as "arr_9" and "arr_10" do. */
static bool are_numbered_alike(const char *a, const char *b) {
    return strcspn(a, "0123456789-") == strcspn(b, "0123456789-") &&
           strncmp(a, b, strcspn(a, "0123456789-")) == 0;
}

/* The one named `wanted`, or NULL if there is none. Without a name, the first of highest rank. */
static const member *choose_member(const archive *npz, const char *wanted) {
    const member *chosen = NULL;
    for (const member *m = npz->members; m < npz->members + npz->count; m++) {
        if (wanted && strcmp(m->key, wanted) == 0)
            chosen = m;
        if (!wanted && (!chosen || m->rank > chosen->rank))
            chosen = m;
    }
    return chosen;
}

static bool collect_archive(const archive *npz, input_series *series, topotip_error *error) {
    const char *wanted = series->options->array;
    const member *chosen = choose_member(npz, wanted);
    if (!chosen)
        return ask_which(npz, "has no array of that name", error);
    const member *end = wanted ? chosen + 1 : npz->members + npz->count;
    size_t of_its_rank = 0;
    bool are_frames = chosen->rank == 2;
    for (const member *m = chosen; m < end; m++)
        if (m->rank == chosen->rank) {
            of_its_rank++;
            are_frames = are_frames && are_numbered_alike(m->key, chosen->key);
        }
    if (of_its_rank > 1 && !are_frames)
        return ask_which(npz, "has several arrays that could be the points", error);
    const size_t frames = chosen->rank == 3 ? chosen->length : of_its_rank;
    return collect_members(npz, chosen, end, frames, series, error);
}

bool read_npz(byte_source *source, input_series *series, topotip_error *error) {
    int descriptor, cause;
    if (!open_whole(source, &descriptor, error))
        return false;
    archive npz = {.path = source->path, .zip = zip_fdopen(descriptor, 0, &cause)};
    if (!npz.zip) {
        close(descriptor);
        return cause == ZIP_ER_MEMORY
                   ? OUT_OF_MEMORY(error)
                   : BAD_INPUT(error, "%s is a zip archive that is damaged or cut short",
                               source->path);
    }
    const bool ok = list_members(&npz, error) && collect_archive(&npz, series, error);
    for (size_t i = 0; i < npz.count; i++)
        free(npz.members[i].key);
    free(npz.members);
    zip_discard(npz.zip);
    return ok;
}
