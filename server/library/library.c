#include "library/library.h"

#include "base/error.h"
#include "base/names.h"
#include "library/bundled.h"
#include "model/mix_file.h"
#include "store/bundles.h"
#include "store/versions.h"

static bool is_among(const json_t *versions, const bundle *files)
{
    for (size_t i = 0; i < json_array_size(versions); i++)
        if (g_str_equal(json_get_text(json_array_get(versions, i), "hash", ""), files->hash.text))
            return true;
    return false;
}

/* A member that is named with its version keeps it, and one that only shares the name was never this source. */
static bundle *with_newest_member(const bundle *mix, const json_t *versions, bundle *newest)
{
    bundle *updated = bundle_copy(mix);
    json_auto_t *entries = mix_file_of(mix) ? mix_file_read(mix_file_of(mix), NULL) : NULL;
    for (size_t i = 0; i < MIN(json_array_size(entries), mix->members->len); i++) {
        g_autofree char *name = g_path_get_basename(json_get_text(json_array_get(entries, i), "source", ""));
        if (!g_str_equal(name, json_get_text(json_array_get(versions, 0), "name", "")) ||
            !is_among(versions, mix->members->pdata[i]))
            continue;
        bundle_unref(updated->members->pdata[i]);
        updated->members->pdata[i] = bundle_ref(newest);
    }
    return bundle_seal(updated);
}

static bool update_mixes(store *store, gint64 workspace, gint64 person, const char *name, bundle *files, GError **error)
{
    json_auto_t *mixes = versions_list_mixes(store, workspace, error);
    json_auto_t *versions = json_array_size(mixes) > 0 ? versions_list(store, workspace, name, NULL) : NULL;
    for (size_t i = 0; i < json_array_size(mixes); i++) {
        const json_t *saved = json_array_get(mixes, i);
        g_autoptr(bundle) mix = bundles_get(store, json_get_text(saved, "hash", ""), error);
        g_autoptr(bundle) updated = mix ? with_newest_member(mix, versions, files) : NULL;
        if (updated && g_str_equal(updated->hash.text, mix->hash.text))
            continue;
        json_auto_t *version =
            updated ? versions_save(store, workspace, person, json_get_text(saved, "name", ""), updated, NULL, error)
                    : NULL;
        if (!version)
            return false;
    }
    return mixes != NULL;
}

json_t *library_save(const services *services, gint64 workspace, gint64 person, const char *name, bundle *files,
                     const char *based_on, GError **error)
{
    json_auto_t *saved = versions_save(services->store, workspace, person, name, files, based_on, error);
    bool can_be_member = json_get_integer(saved, "version", 0) > 1 && !mix_file_of(files);
    bool is_whole = saved && (!can_be_member || update_mixes(services->store, workspace, person, name, files, error));
    services_announce(services, "/api/sources");
    return is_whole ? json_incref(saved) : NULL;
}

void library_refuse_unknown(const char *name, json_t *saved, const char *noun, GError **error)
{
    json_auto_t *known = bundled_list();
    json_array_extend(known, saved);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(known); i++)
        g_ptr_array_add(names, (char *)json_get_text(json_array_get(known, i), "name", ""));
    int similar = names_require(name, names, noun, error);
    if (similar >= 0)
        g_set_error(error, error_domain(), ERROR_INPUT, "Unknown %s \"%s\". Did you mean \"%s\"?", noun, name,
                    (char *)names->pdata[similar]);
}
