#include "library/served_sources.h"

#include "base/names.h"
#include "library/disk.h"
#include "model/code/c_outline.h"
#include "model/code/lua_project.h"
#include "programs/command.h"
#include "store/store.h"

#include <string.h>

static const char *const GENERATORS[] = {".c", ".cc", ".cpp", ".cxx", ".lua", ".lp", ".mix", COMMAND_ENDING, NULL};

/* Text files and images beside generators are more often notes and art than levels. */
static const char *const DATA_FILES[] = {".csv",   ".tsv",       ".jsonl",     ".tmx", ".tmj", ".ldtk",
                                         ".schem", ".schematic", ".litematic", ".nbt", ".mca", NULL};

static bool is_code(const char *path)
{
    return name_is_c_source(path) || name_has_ending(path, ".lua");
}

/* Whether it is a generator in its own right, whoever else uses it. */
static bool is_entry(const char *path)
{
    char *text;
    gsize size;
    if (!is_code(path) || !g_file_get_contents(path, &text, &size, NULL))
        return false;
    g_autoptr(GBytes) bytes = g_bytes_new_take(text, size);
    if (name_is_c_source(path)) {
        g_autoptr(c_outline) outline = c_outline_of(&(bundle_file){(char *)path, bytes});
        return outline->has_generator || outline->has_main;
    }
    g_autoptr(tokens) tokens = tokens_of_lua(bytes);
    return lua_defines_generate(tokens) || g_str_has_suffix(path, "/main.lua");
}

static GPtrArray *candidates_in(const char *folder)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *database = g_build_filename(path, STORE_FILE_NAME, NULL);
        if (*name != '.' && !g_file_test(database, G_FILE_TEST_EXISTS) &&
            (name_has_any_ending(name, GENERATORS) || name_has_any_ending(name, DATA_FILES) ||
             g_file_test(path, G_FILE_TEST_IS_DIR)))
            g_ptr_array_add(paths, g_steal_pointer(&path));
    }
    return paths;
}

static guint count_entries(const GPtrArray *paths)
{
    guint count = 0;
    for (guint i = 0; i < paths->len; i++)
        count += is_entry(paths->pdata[i]);
    return count;
}

/* As a course's assignments are, each in its folder. */
static bool holds_projects(const GPtrArray *paths)
{
    guint projects = 0;
    for (guint i = 0; i < paths->len && projects < 2; i++) {
        g_autoptr(GPtrArray) inner = candidates_in(paths->pdata[i]);
        projects += count_entries(inner) > 0;
    }
    return projects > 1;
}

/* The root's own files and folders that hold what its code uses. */
static GHashTable *find_parts(const char *root, const GPtrArray *paths)
{
    GHashTable *parts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *inside = g_build_filename(root, "/", NULL);
    for (guint i = 0; i < paths->len; i++) {
        bool may_run = name_has_ending(paths->pdata[i], ".lua") || is_entry(paths->pdata[i]);
        g_autoptr(GPtrArray) used = may_run ? disk_list(paths->pdata[i], NULL) : NULL;
        for (guint j = 1; used && j < used->len; j++) {
            const char *path = used->pdata[j];
            if (g_str_has_prefix(path, inside))
                g_hash_table_add(parts, g_strndup(path, strlen(inside) + strcspn(path + strlen(inside), "/")));
        }
    }
    return parts;
}

GPtrArray *served_sources_in(const char *root)
{
    g_autoptr(GPtrArray) paths = candidates_in(root);
    g_autoptr(GHashTable) parts = find_parts(root, paths);
    GPtrArray *sources = g_ptr_array_new_with_free_func(g_free);
    guint generators = 0;
    bool has_main = false;
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        /* conf.lua holds LÖVE's settings. */
        if ((g_hash_table_contains(parts, path) || g_str_has_suffix(path, "/conf.lua")) && !is_entry(path))
            continue;
        generators += name_has_any_ending(path, GENERATORS);
        has_main |= is_code(path) && g_str_has_prefix(strrchr(path, '/'), "/main.");
        g_ptr_array_add(sources, g_strdup(path));
    }
    /* A project's only generator is better known by its folder's name than as main.c. */
    bool is_one_project = has_main && sources->len == 1 && g_hash_table_size(parts) > 0;
    if (is_one_project || (generators == 0 && !holds_projects(paths))) {
        g_ptr_array_set_size(sources, 0);
        g_ptr_array_add(sources, g_strdup(root));
    }
    return sources;
}
