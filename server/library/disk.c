#include "library/disk.h"

#include "base/error.h"
#include "base/names.h"
#include "library/bundled.h"
#include "model/mix_file.h"
#include "store/store.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

enum { DEEPEST_FOLDER = 16, LARGEST_COMPANION_BYTES = 32 << 20 };

static bool add_folder(GPtrArray *paths, const char *folder, int depth, GError **error)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, error);
    if (!entries)
        return false;
    for (const char *name; (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (*name == '.' || g_str_equal(name, "__MACOSX") || g_str_has_prefix(name, STORE_FILE_NAME))
            continue;
        if (paths->len >= BUNDLE_MAX_FILES || depth > DEEPEST_FOLDER)
            return fail(error, ERROR_TOO_LARGE, "A source may have at most %d files, in folders %d deep.",
                        BUNDLE_MAX_FILES, DEEPEST_FOLDER);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            g_ptr_array_add(paths, g_steal_pointer(&path));
        else if (g_file_test(path, G_FILE_TEST_IS_DIR) && !add_folder(paths, path, depth + 1, error))
            return false;
    }
    return true;
}

static bool is_small_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= LARGEST_COMPANION_BYTES;
}

/* Takes the path. */
static void add_companion(GPtrArray *paths, char *path)
{
    if (is_small_file(path) && !g_ptr_array_find_with_equal_func(paths, path, g_str_equal, NULL))
        g_ptr_array_add(paths, path);
    else
        g_free(path);
}

/* Only code and maps' own parts are followed, so that a file cannot have the user's others bundled by naming them. */
static const char INCLUDED_CODE[] = "^\\s*#\\s*include\\s*\"([^\"]+\\.(?:h|c|inc|def))\"";
static const char PARTS_OF_MAPS[] = "(?:source=|\"(?:source|externalRelPath)\":\\s*)\"([^\"]+\\.(?:tsx|tsj|ldtkl))\"";

static void add_includes(GPtrArray *paths, const char *pattern)
{
    g_autoptr(GRegex) include = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *code = NULL;
        if (!is_small_file(paths->pdata[i]) || !g_file_get_contents(paths->pdata[i], &code, NULL, NULL))
            continue;
        g_autofree char *folder = g_path_get_dirname(paths->pdata[i]);
        g_autoptr(GMatchInfo) match = NULL;
        for (g_regex_match(include, code, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
            g_autofree char *name = g_match_info_fetch(match, 1);
            add_companion(paths, g_canonicalize_filename(name, folder));
        }
    }
}

static const char VGLC_LEGEND[] = "^\\W*\"tiles\"\\s*:\\s*{";
static const char GRIMROCK_TILES[] = "defineTile\\s*\\(?{";

static bool holds(const char *path, const char *pattern)
{
    g_autofree char *text = NULL;
    return is_small_file(path) && g_file_get_contents(path, &text, NULL, NULL) &&
           g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

/* So that one level measures the same alone as it does in its folder. */
static void add_legends(GPtrArray *paths, const char *ending, const char *pattern)
{
    g_autofree char *folder = g_path_get_dirname(paths->pdata[0]);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (name_has_ending(path, ending) && holds(path, pattern))
            add_companion(paths, g_steal_pointer(&path));
    }
}

GPtrArray *disk_list(const char *path, GError **error)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    struct stat status;
    if (stat(absolute, &status) != 0)
        return fail_null(error, ERROR_INPUT, "Cannot read %s: %s.", path, g_strerror(errno));
    if (S_ISDIR(status.st_mode)) {
        if (!add_folder(paths, absolute, 0, error))
            return NULL;
        return paths->len > 0 ? g_steal_pointer(&paths)
                              : fail_null(error, ERROR_INPUT, "The folder %s is empty.", path);
    }
    if (!S_ISREG(status.st_mode))
        return fail_null(error, ERROR_INPUT, "%s is not a file or a folder.", path);
    g_ptr_array_add(paths, g_steal_pointer(&absolute));
    if (name_has_ending(path, ".c"))
        add_includes(paths, INCLUDED_CODE);
    else if (name_has_ending(path, ".tmx") || name_has_ending(path, ".tmj") || name_has_ending(path, ".json") ||
             name_has_ending(path, ".ldtk"))
        add_includes(paths, PARTS_OF_MAPS);
    else if (name_has_ending(path, ".txt"))
        add_legends(paths, ".json", VGLC_LEGEND);
    else if (name_has_ending(path, "dungeon.lua"))
        add_legends(paths, ".lua", GRIMROCK_TILES);
    return g_steal_pointer(&paths);
}

/* How much of the paths is the folder that holds them all, with its closing slash. */
static size_t common_folder_length(const char *path, const GPtrArray *paths)
{
    g_autofree char *named = g_canonicalize_filename(path, NULL);
    g_autofree char *folder =
        g_file_test(named, G_FILE_TEST_IS_DIR) ? g_build_filename(named, "/", NULL) : g_strdup(named);
    size_t length = strlen(folder);
    for (guint i = 0; i < paths->len; i++)
        while (folder[length - 1] != '/' || strncmp(folder, paths->pdata[i], length) != 0)
            length--;
    return length;
}

char *disk_member_path(const char *folder, const char *source)
{
    g_autoptr(bundle) bundled = bundled_find(source);
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
    return bundled ? g_strdup(source) : g_canonicalize_filename(source, absolute);
}

static bundle *load_member(const char *source, const void *folder, GError **error)
{
    bundle *bundled = bundled_find(source);
    g_autofree char *path = disk_member_path(folder, source);
    if (!bundled && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return fail_null(error, ERROR_INPUT,
                         "The mix's member \"%s\" is neither a bundled generator nor a file beside it.", source);
    return bundled ? bundled : disk_load(path, error);
}

bundle *disk_load(const char *path, GError **error)
{
    g_autoptr(GPtrArray) paths = disk_list(path, error);
    if (!paths)
        return NULL;
    size_t total = 0;
    for (guint i = 0; i < paths->len; i++) {
        struct stat status;
        total += stat(paths->pdata[i], &status) == 0 ? (size_t)status.st_size : 0;
    }
    if (total > BUNDLE_MAX_BYTES)
        return fail_null(error, ERROR_TOO_LARGE, "%s holds %zu MB, and a source may be at most %d MB.", path,
                         total >> 20, BUNDLE_MAX_BYTES >> 20);

    size_t skipped = common_folder_length(path, paths);
    g_autoptr(bundle) loaded = bundle_new();
    for (guint i = 0; i < paths->len; i++) {
        char *contents;
        gsize size;
        if (!g_file_get_contents(paths->pdata[i], &contents, &size, error))
            return NULL;
        g_autoptr(GBytes) bytes = g_bytes_new_take(contents, size);
        bundle_add_file(loaded, (char *)paths->pdata[i] + skipped, bytes);
    }
    if (paths->len > 1 && name_has_ending(path, ".c"))
        json_object_set_new(loaded->options, "main", json_string(bundle_file_at(loaded, 0)->name));
    g_autofree char *folder = g_path_get_dirname(paths->pdata[0]);
    return mix_file_resolve(loaded, load_member, folder, error) ? bundle_seal(g_steal_pointer(&loaded)) : NULL;
}

char *disk_name(const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    return g_filename_display_basename(absolute);
}
