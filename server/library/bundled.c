#include "library/bundled.h"

#include "base/assets.h"

#include <string.h>

static const char *file_name_of(const asset *asset)
{
    const char *name = asset_name_in(asset, "generators/");
    return name && !strchr(name, '/') ? name : NULL;
}

static json_t *summarise(const char *code)
{
    const char *start = code + strspn(code, "/*-%# ");
    size_t length = strcspn(start, "\n");
    const char *stop = g_strstr_len(start, (gssize)length, ". ");
    return json_stringn(start, stop ? (size_t)(stop - start) + 1 : length);
}

json_t *bundled_list(void)
{
    json_t *list = json_array();
    for (const asset *each = ASSETS; each->name; each++) {
        const char *file = file_name_of(each);
        if (file)
            json_array_append_new(list, json_pack("{s:s%, s:s, s:o}", "name", file, strcspn(file, "."), "file", file,
                                                  "summary", summarise(each->start)));
    }
    return list;
}

bundle *bundled_find(const char *name)
{
    for (const asset *each = ASSETS; each->name; each++) {
        const char *file = file_name_of(each);
        if (file && strlen(name) == strcspn(file, ".") && g_str_has_prefix(file, name)) {
            g_autoptr(GBytes) code = asset_bytes(each);
            bundle *found = bundle_new();
            bundle_add_file(found, file, code);
            return bundle_seal(found);
        }
    }
    return NULL;
}

const asset *bundled_client(const char *name)
{
    /* rangefinder.py is a link, which a clone on Windows does not keep. */
    const char *file = g_str_equal(name, "rangefinder.py") ? "python/rangefinder/__init__.py" : name;
    g_autofree char *path = g_strconcat("generators/clients/", file, NULL);
    return asset_find(path);
}
