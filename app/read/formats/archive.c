#include "app/read/formats/archive.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/base/escapes.h"
#include "app/base/natural_order.h"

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

bool open_array_in(const archive *npz, const member *entry, open_member *m, topotip_error *error) {
    *m = (open_member){.array = {.name = m->name, .read = read_from_member, .source = m}};
    snprintf(m->name, sizeof m->name, "%.*s, array \"%.*s\"", cut_length(npz->path, 300), npz->path,
             cut_length(entry->key, 100), entry->key);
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
bool close_member(open_member *m, bool finished, topotip_error *error) {
    size_t count;
    char past_the_end;
    const bool ok = finished && read_from_member(m, &past_the_end, 1, &count, error);
    if (m->file)
        zip_fclose(m->file);
    return ok;
}

size_t list_length(const member *m) {
    if (m->rank < 2)
        return m->rank == 0 ? 1 : m->shape[0];
    const bool is_flat = m->rank == 2 && (m->shape[0] == 1 || m->shape[1] == 1);
    return is_flat ? m->shape[0] * m->shape[1] : 0;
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

/* Reads its shape and type from its header. */
static bool inspect_member(const archive *npz, member *entry, topotip_error *error) {
    open_member m;
    const bool ok = open_array_in(npz, entry, &m, error);
    close_member(&m, false, error);
    entry->rank = m.array.rank;
    memcpy(entry->shape, m.array.shape, sizeof entry->shape);
    entry->is_pickled = holds_objects(&m.array);
    entry->has_numbers = holds_numbers(&m.array);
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

bool open_archive(byte_source *source, archive *npz, topotip_error *error) {
    *npz = (archive){.path = source->path};
    int descriptor, cause;
    if (!open_whole(source, &descriptor, error))
        return false;
    npz->zip = zip_fdopen(descriptor, 0, &cause);
    if (npz->zip)
        return list_members(npz, error);
    close(descriptor);
    if (cause == ZIP_ER_MEMORY)
        return OUT_OF_MEMORY(error);
    return BAD_INPUT(error, "%s is a zip archive that is damaged or cut short", source->path);
}

void close_archive(archive *npz) {
    for (size_t i = 0; i < npz->count; i++)
        free(npz->members[i].key);
    free(npz->members);
    if (npz->zip)
        zip_discard(npz->zip);
}
