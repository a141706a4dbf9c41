#include "library/disk.h"

#include "base/error.h"
#include "base/names.h"
#include "library/bundled.h"
#include "library/companions.h"
#include "model/code/c_outline.h"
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
    if (!g_ptr_array_find_with_equal_func(paths, path, g_str_equal, NULL) && is_small_file(path))
        g_ptr_array_add(paths, path);
    else
        g_free(path);
}

/* Only code and maps' own parts are followed, so that a file cannot have the user's others bundled by naming them. */
static const char INCLUDED_CODE[] =
    "^\\s*#\\s*include\\s*\"([^\"]+\\.(?:h|hh|hpp|hxx|c|cc|cpp|cxx|inl|ipp|tpp|inc|def))\"";
static const char PARTS_OF_MAPS[] =
    "(?:source=|\"(?:source|image|externalRelPath)\"\\s*:\\s*)\"([^\"]+\\.(?i:tsx|tsj|json|png|ldtkl))\"";
static const char *const CODE[] = {".c",   ".cc",  ".cpp", ".cxx", ".h",   ".hh",  ".hpp",
                                   ".hxx", ".inl", ".ipp", ".tpp", ".inc", ".def", NULL};
static const char *const MAPS[] = {".tmx", ".tmj", ".tsx", ".tsj", ".json", ".ldtk", NULL};
static const char TILED_JSON[] = "\"type\"\\s*:\\s*\"(tileset|tilelayer)\"|\"tilecount\"";

static bool holds(const char *path, const char *pattern)
{
    g_autofree char *text = NULL;
    return is_small_file(path) && g_file_get_contents(path, &text, NULL, NULL) &&
           g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

/* A path as JSON or XML escapes it, or as Windows writes it. */
static char *unescape_path(const char *written, const char *file)
{
    g_autofree char *quoted = g_strdup_printf("\"%s\"", written);
    bool is_xml = name_has_ending(file, ".tmx") || name_has_ending(file, ".tsx");
    json_auto_t *parsed = is_xml ? NULL : json_loads(quoted, JSON_DECODE_ANY, NULL);
    GString *path = g_string_new(parsed ? json_string_value(parsed) : written);
    if (is_xml)
        g_string_replace(path, "&amp;", "&", 0);
    return g_strdelimit(g_string_free(path, false), "\\", '/');
}

/* Adds what the files with these endings refer to. */
static void add_includes(GPtrArray *paths, const char *const *endings, const char *pattern)
{
    g_autoptr(GRegex) include = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GHashTable) tried = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *code = NULL;
        if (!name_has_any_ending(paths->pdata[i], endings) || !is_small_file(paths->pdata[i]) ||
            !g_file_get_contents(paths->pdata[i], &code, NULL, NULL))
            continue;
        if (name_has_ending(paths->pdata[i], ".json") && !g_regex_match_simple(TILED_JSON, code, G_REGEX_RAW, 0))
            continue;
        g_autofree char *folder = g_path_get_dirname(paths->pdata[i]);
        g_autoptr(GMatchInfo) match = NULL;
        for (g_regex_match(include, code, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
            g_autofree char *written = g_match_info_fetch(match, 1);
            g_autofree char *name = unescape_path(written, paths->pdata[i]);
            g_autofree char *path = g_canonicalize_filename(name, folder);
            if (g_hash_table_add(tried, g_strdup(path)) && (!name_has_ending(path, ".json") || holds(path, TILED_JSON)))
                add_companion(paths, g_steal_pointer(&path));
        }
    }
}

static const char VGLC_LEGEND[] = "^\\W*\"tiles\"\\s*:\\s*{";
static const char GRIMROCK_TILES[] = "defineTile\\s*\\(?{";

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
        add_includes(paths, MAPS, PARTS_OF_MAPS);
        return paths->len > 0 ? g_steal_pointer(&paths)
                              : fail_null(error, ERROR_INPUT, "The folder %s is empty.", path);
    }
    if (!S_ISREG(status.st_mode))
        return fail_null(error, ERROR_INPUT, "%s is not a file or a folder.", path);
    g_ptr_array_add(paths, g_steal_pointer(&absolute));
    if (name_is_c_source(path)) {
        add_includes(paths, CODE, INCLUDED_CODE);
        companions_add_for_c(paths);
        add_includes(paths, CODE, INCLUDED_CODE);
    } else if (name_has_any_ending(path, MAPS)) {
        add_includes(paths, MAPS, PARTS_OF_MAPS);
    } else if (name_has_ending(path, ".txt")) {
        add_legends(paths, ".json", VGLC_LEGEND);
    } else if (name_has_ending(path, ".lua")) {
        companions_add_for_lua(paths);
    }
    if (name_has_ending(path, "dungeon.lua"))
        add_legends(paths, ".lua", GRIMROCK_TILES);
    return g_steal_pointer(&paths);
}

/* How much of `path` is the folder that it shares with `other`, with its closing slash. */
static size_t shared_folder_length(const char *path, const char *other)
{
    size_t length = strlen(path);
    while (path[length - 1] != '/' || strncmp(path, other, length) != 0)
        length--;
    return length;
}

/* A folder's files are named from within it, and a tileset outside it from where their paths part. A lone file and its
 * companions are named from the folder that holds them all. */
static bundle *read_files(const char *path, const GPtrArray *paths, GError **error)
{
    g_autofree char *named = g_canonicalize_filename(path, NULL);
    bool is_folder = g_file_test(named, G_FILE_TEST_IS_DIR);
    g_autofree char *root = is_folder ? g_build_filename(named, "/", NULL) : g_strdup(named);
    for (guint i = 0; !is_folder && i < paths->len; i++)
        root[shared_folder_length(root, paths->pdata[i])] = '\0';
    g_autoptr(bundle) loaded = bundle_new();
    for (guint i = 0; i < paths->len; i++) {
        char *contents;
        gsize size;
        if (!g_file_get_contents(paths->pdata[i], &contents, &size, error))
            return NULL;
        g_autoptr(GBytes) bytes = g_bytes_new_take(contents, size);
        bundle_add_file(loaded, (char *)paths->pdata[i] + shared_folder_length(root, paths->pdata[i]), bytes);
    }
    return g_steal_pointer(&loaded);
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

/* A Grimrock dungeon is Lua too, but its companions are tiles. */
static bool is_generator_file(const char *path)
{
    return (name_is_c_source(path) || name_has_ending(path, ".lua")) && is_small_file(path) &&
           !(name_has_ending(path, "dungeon.lua") && holds(path, "newMap\\s*\\(?{|mapDesc\\("));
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

    g_autoptr(bundle) loaded = read_files(path, paths, error);
    if (!loaded)
        return NULL;
    if (paths->len > 1 && is_generator_file(path))
        json_object_set_new(loaded->options, "main", json_string(bundle_file_at(loaded, 0)->name));
    g_autofree char *folder = g_path_get_dirname(paths->pdata[0]);
    return mix_file_resolve(loaded, load_member, folder, error) ? bundle_seal(g_steal_pointer(&loaded)) : NULL;
}

char *disk_name(const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    return g_filename_display_basename(absolute);
}
