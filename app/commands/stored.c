/* What Python does with a finished results folder. */
#include "app/store/stored.h"

#include "app/base/json.h"
#include "app/commands/commands.h"

topotip_status check_command(const options *o, const front_end *front, topotip_error *error) {
    (void)front;
    stored_folder folder = {0};
    const bool opened = open_record(o->operands[0], &folder, error);
    close_folder(&folder);
    return status_of(opened);
}

static bool write_copy(FILE *file, const void *content) {
    char block[1 << 16];
    for (size_t count; (count = fread(block, 1, sizeof block, (FILE *)content)) > 0;)
        fwrite(block, 1, count, file);
    return !ferror((FILE *)content);
}

static bool stage_copy(const char *from, const char *name, const output_folder *to,
                       topotip_error *error) {
    const path_text path = join_path(from, name);
    FILE *source = fopen(path.text, "rbe");
    if (!source)
        return FAIL(error, "%s cannot be read, so these results are not whole", path.text);
    const bool ok = (make_folders(parent_of(join_path(to->stage.text, name).text).text) ||
                     cannot_write(to->path, error)) &&
                    stage_file(to, name, write_copy, source, error);
    (void)fclose(source);
    return ok;
}

topotip_status copy_command(const options *o, const front_end *front, topotip_error *error) {
    const char *from = o->operands[0], *to = o->operands[1];
    if (is_input(to, &(path_list){.paths = o->operands, .count = 1}))
        return check_command(o, front, error);
    stored_folder source = {0};
    output_folder folder = {0};
    bool ok = open_record(from, &source, error);
    json_t *names = with_files_of(json_array(), source.record);
    ok = ok && (json_array_size(names) > 0 || FAIL(error, "%s does not list its files", from)) &&
         claim_for_files(to, "run.json", names, o->run.force, NULL, &folder, error);
    for (size_t i = 0; ok && i < json_array_size(names); i++)
        ok = stage_copy(from, json_string_value(json_array_get(names, i)), &folder, error);
    ok = ok && commit_folder(&folder, names, error);
    release_folder(&folder, false);
    json_decref(names);
    close_folder(&source);
    return status_of(ok);
}
