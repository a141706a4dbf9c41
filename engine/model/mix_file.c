#include "model/mix_file.h"

#include "base/error.h"
#include "base/names.h"
#include "base/options.h"
#include "base/text.h"
#include "model/description.h"

#include <string.h>

enum { LARGEST_FILE = 1 << 20, MOST_MEMBERS_MEGABYTES = 32 };

static const option MEMBER_OPTIONS[] = {
    {"source", OPTION_TEXT, "It names a generator.", .max = 1000, .required = true},
    {"name", OPTION_TEXT, "What to call the member.", .max = MAX_NAME_BYTES / 4.0},
    {"weight", OPTION_NUMBER, "How often it is chosen, beside the others.", "1", 0, 1},
    {"set", OPTION_ASSIGNMENTS, "Its parameters."},
    {NULL},
};

const bundle_file *mix_file_of(const bundle *files)
{
    return files->files->len == 1 ? bundle_find_ending(files, ".mix") : NULL;
}

static void give_name(json_t *member, size_t position, GHashTable *taken)
{
    g_autofree char *file_name = g_path_get_basename(json_get_text(member, "source", ""));
    file_name[strcspn(file_name, ".@")] = '\0';
    const char *wanted = json_get_text(member, "name", file_name);
    char *name =
        g_hash_table_contains(taken, wanted) ? g_strdup_printf("%s_%zu", wanted, position + 1) : g_strdup(wanted);
    json_object_set_new(member, "name", json_string(name));
    g_hash_table_add(taken, name);
}

json_t *mix_file_read(const bundle_file *file, GError **error)
{
    if (g_bytes_get_size(file->bytes) > LARGEST_FILE)
        return fail_null(error, ERROR_TOO_LARGE, "A mix may be at most 1 MB.");
    g_autofree char *text = text_decode(file->bytes, error);
    if (!text)
        g_prefix_error(error, "%s cannot be read: ", file->name);
    json_auto_t *json = text ? json_parse(text, strlen(text), file->name, error) : NULL;
    if (!json)
        return NULL;
    const json_t *listed = json_object_get(json, "members");
    if (json_array_size(listed) == 0 || json_array_size(listed) > MOST_MIX_MEMBERS)
        return fail_null(error, ERROR_INPUT, "%s needs a list of 1 to %d \"members\".", file->name, MOST_MIX_MEMBERS);
    json_auto_t *members = json_array();
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < json_array_size(listed); i++) {
        g_autoptr(GError) problem = NULL;
        json_t *member =
            options_check((const option *const[]){MEMBER_OPTIONS, NULL}, json_array_get(listed, i), &problem);
        if (!member)
            return fail_null(error, ERROR_INPUT, "Member %zu of %s: %s", i + 1, file->name, problem->message);
        give_name(member, i, taken);
        json_array_append_new(members, member);
    }
    return json_incref(members);
}

bool mix_file_resolve(bundle *files, mix_resolver *resolve, const void *context, GError **error)
{
    if (!mix_file_of(files))
        return true;
    json_auto_t *members = mix_file_read(mix_file_of(files), error);
    for (size_t i = 0, bytes = 0; i < json_array_size(members); i++) {
        const char *source = json_get_text(json_array_get(members, i), "source", "");
        /* One that names itself must not be opened again, and a saved one may go by any name. */
        bool is_mix = name_has_ending(source, ".mix");
        g_autoptr(bundle) member = is_mix ? NULL : resolve(source, context, error);
        if (is_mix || (member && mix_file_of(bundle_without_additions(member))))
            return fail(error, ERROR_INPUT, "A mix cannot hold another mix. List the members of %s in its place.",
                        source);
        if (!member)
            return false;
        bytes += g_bytes_get_size(member->packed);
        if (bytes > MOST_MEMBERS_MEGABYTES << 20)
            return fail(error, ERROR_TOO_LARGE, "A mix's members may have at most %d MB of files together.",
                        MOST_MEMBERS_MEGABYTES);
        bundle_add_member(files, member);
    }
    return members != NULL;
}
