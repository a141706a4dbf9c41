#include "base/assets.h"

#include <string.h>

const asset *asset_find(const char *name)
{
    for (const asset *each = ASSETS; each->name; each++)
        if (g_str_equal(each->name, name))
            return each;
    return NULL;
}

GBytes *asset_bytes(const asset *asset)
{
    return g_bytes_new_static(asset->start, asset_size(asset));
}

const char *asset_name_in(const asset *asset, const char *folder)
{
    return g_str_has_prefix(asset->name, folder) ? asset->name + strlen(folder) : NULL;
}
