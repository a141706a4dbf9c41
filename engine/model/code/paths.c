#include "model/code/paths.h"

#include <string.h>

enum { MOST_NAMED = 6 };

char *path_beside(const char *file, const char *written)
{
    /* No bundle's name has an empty line in it, so nothing that leaves this folder can come back. */
    static const char ROOT[] = "/\n\n/";
    g_autofree char *folder = g_path_get_dirname(file);
    g_autofree char *start = g_strconcat(ROOT, folder, NULL);
    g_autofree char *plain = g_strdelimit(g_strdup(written), "\\", '/');
    g_autofree char *path = g_canonicalize_filename(plain, start);
    return g_str_has_prefix(path, ROOT) ? g_strdup(path + strlen(ROOT)) : NULL;
}

const bundle_file *path_find(const bundle *files, const char *entry, const char *written)
{
    g_autofree char *near = path_beside(entry, written);
    const bundle_file *found = near ? bundle_find(files, near) : NULL;
    g_autofree char *from_the_top = found ? NULL : path_beside("", written);
    return from_the_top ? bundle_find(files, from_the_top) : found;
}

int path_depth(const char *name)
{
    int depth = 0;
    for (; *name; name++)
        depth += *name == '/';
    return depth;
}

char *paths_in_words(const GPtrArray *names)
{
    GString *words = g_string_new("");
    for (guint i = 0; i < MIN(names->len, MOST_NAMED); i++)
        g_string_append_printf(words, "%s%s", i > 0 ? ", " : "", (char *)names->pdata[i]);
    if (names->len > MOST_NAMED)
        g_string_append_printf(words, " and %u more", names->len - MOST_NAMED);
    return g_string_free(words, false);
}
