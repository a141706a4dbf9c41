#include "library/companions.h"

#include "base/names.h"
#include "model/code/c_project.h"
#include "model/code/lua_project.h"
#include "store/store.h"

#include <string.h>
#include <sys/stat.h>

/* The file may lie in a home folder, which is no project. */
enum { MOST_ENTRIES = 5000, LARGEST_CODE_BYTES = 4 << 20, LARGEST_DATA_BYTES = 32 << 20 };

typedef struct search {
    GPtrArray *paths;
    char *root; /* the file's folder */
    GHashTable *tried;
} search;

static search search_begin(GPtrArray *paths)
{
    search begun = {paths, g_path_get_dirname(paths->pdata[0]),
                    g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    for (guint i = 0; i < paths->len; i++)
        g_hash_table_add(begun.tried, g_strdup(paths->pdata[i]));
    return begun;
}

static void search_clear(search *search)
{
    g_free(search->root);
    g_hash_table_unref(search->tried);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(search, search_clear)

static bool is_openly_within(const char *path, const char *folder)
{
    size_t length = g_str_equal(folder, "/") ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/' && !strstr(path + length, "/.") &&
           !strstr(path + length, "/" STORE_FILE_NAME);
}

/* A link must lead to such a place too. */
static bool may_take(const search *search, const char *path, off_t largest)
{
    struct stat status;
    if (!is_openly_within(path, search->root) || stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        status.st_size > largest)
        return false;
    g_autofree char *real = realpath(path, NULL);
    g_autofree char *real_root = realpath(search->root, NULL);
    return real && real_root && is_openly_within(real, real_root);
}

static void take(search *search, const char *folder, const char *name)
{
    g_autofree char *path = g_canonicalize_filename(name, folder);
    if (g_hash_table_add(search->tried, g_strdup(path)) && may_take(search, path, LARGEST_DATA_BYTES))
        g_ptr_array_add(search->paths, g_steal_pointer(&path));
}

/* What is in and below a folder, the nearest first. */
static GPtrArray *list_below(const char *folder)
{
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(found, g_strdup(folder));
    for (guint i = 0; i < found->len && found->len < MOST_ENTRIES; i++) {
        bool is_link = i > 0 && g_file_test(found->pdata[i], G_FILE_TEST_IS_SYMLINK);
        g_autoptr(GDir) entries = is_link ? NULL : g_dir_open(found->pdata[i], 0, NULL);
        for (const char *name; entries && (name = g_dir_read_name(entries));)
            if (*name != '.' && !g_str_equal(name, "node_modules"))
                g_ptr_array_add(found, g_build_filename(found->pdata[i], name, NULL));
    }
    return found;
}

static GBytes *read_bytes(const char *path)
{
    char *text = NULL;
    gsize size = 0;
    g_file_get_contents(path, &text, &size, NULL);
    return g_bytes_new_take(text, size);
}

/* "rooms/%d.txt", or "rooms/" with more added, names what in that folder begins and ends so. */
static void take_data(search *search, const char *written)
{
    g_autofree char *name = g_strdelimit(g_strdup(written), "\\", '/');
    if (*name == '/' || strlen(name) > NAME_MAX)
        return;
    take(search, search->root, name);
    const char *gap = strchr(name, '%');
    g_autofree char *start = g_strndup(name, gap ? (size_t)(gap - name) : strlen(name));
    const char *ending = gap ? strrchr(gap, '.') : NULL;
    g_autofree char *pattern = g_strconcat(start, "*", ending, NULL);
    g_autofree char *whole = g_canonicalize_filename(pattern, search->root);
    g_autofree char *folder = g_path_get_dirname(whole);
    bool is_below = is_openly_within(folder, search->root);
    if (is_below ? !g_file_test(folder, G_FILE_TEST_IS_DIR)
                 : !g_str_equal(folder, search->root) || !ending || !g_ascii_isalnum(*start))
        return;
    g_autoptr(GPtrArray) below = is_below ? list_below(folder) : g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) entries = is_below ? NULL : g_dir_open(folder, 0, NULL);
    for (const char *each; entries && (each = g_dir_read_name(entries));)
        g_ptr_array_add(below, g_build_filename(folder, each, NULL));
    for (guint i = 0; i < below->len; i++)
        if (g_pattern_match_simple(whole, below->pdata[i]))
            take(search, "/", below->pdata[i]);
}

static void take_named_data(search *search, const token *first, int count)
{
    for (const token *at = first; at < first + count; at++)
        if (at->kind == TOKEN_STRING && !token_is(at - 1, "include"))
            take_data(search, at->text);
}

/* A file that has all it needs saves a look through its folder. */
static bool may_need_more_code(const c_outline *outline)
{
    for (guint i = 0; i < outline->includes->len; i++) {
        const char *name = outline->includes->pdata[i];
        g_autofree char *installed = g_build_filename("/usr/include", name, NULL);
        bool is_known = g_str_has_prefix(name, "std") || g_str_equal(name, "rangefinder.h") || !strchr(name, '.');
        if (!is_known && !g_file_test(installed, G_FILE_TEST_EXISTS))
            return true;
    }
    for (guint i = 0; i < outline->declared->len; i++) {
        bool is_defined = false;
        for (guint j = 0; j < outline->definitions->len && !is_defined; j++)
            is_defined =
                g_str_equal(outline->declared->pdata[i], g_array_index(outline->definitions, c_definition, j).name);
        if (!is_defined)
            return true;
    }
    return false;
}

/* Its files are named by their paths, less the first slash. */
static bundle *read_nearby_code(const search *search)
{
    bundle *nearby = bundle_new();
    for (guint i = 0; i < search->paths->len; i++) {
        g_autoptr(GBytes) bytes = read_bytes(search->paths->pdata[i]);
        bundle_add_file(nearby, (char *)search->paths->pdata[i] + 1, bytes);
    }
    json_object_set_new(nearby->options, "main", json_string(bundle_file_at(nearby, 0)->name));
    g_autoptr(c_outline) entry = c_outline_of(bundle_file_at(nearby, 0));
    g_autoptr(GPtrArray) below = search->paths->len > 1 || may_need_more_code(entry) ? list_below(search->root) : NULL;
    for (guint i = 0; below && i < below->len; i++) {
        const char *path = below->pdata[i];
        if (!name_is_c_code(path) || g_hash_table_contains(search->tried, path) ||
            !may_take(search, path, LARGEST_CODE_BYTES))
            continue;
        g_autoptr(GBytes) bytes = read_bytes(path);
        bundle_add_file(nearby, path + 1, bytes);
    }
    bundle_sort(nearby);
    return nearby;
}

void companions_add_for_c(GPtrArray *paths)
{
    g_auto(search) search = search_begin(paths);
    g_autoptr(bundle) nearby = read_nearby_code(&search);
    g_autoptr(c_project) project = c_project_of(nearby, NULL);
    bool reads_files = false;
    for (guint i = 0; project && i < project->used->len; i++) {
        const c_outline *each = project->used->pdata[i];
        take(&search, "/", each->file->name);
        reads_files |= tokens_have_any(each->tokens, "fopen open ifstream fstream");
    }
    for (guint i = 0; reads_files && i < project->used->len; i++) {
        const tokens *tokens = ((c_outline *)project->used->pdata[i])->tokens;
        take_named_data(&search, tokens->list, tokens->count);
        take_named_data(&search, tokens->directives, tokens->directive_count);
    }
}

/* A library often requires `PATH .. "name"`, from its own folder or from the one that is named after it. A string such
 * as "lib/?.lua" or "rooms." adds a folder in which to look. */
static GPtrArray *folders_for_modules(const search *search, const char *path, const tokens *tokens, GPtrArray *added)
{
    for (const token *at = tokens->list; at->kind != TOKEN_NONE; at++) {
        g_auto(GStrv) templates =
            at->kind == TOKEN_STRING && strstr(at->text, "?") ? g_strsplit(at->text, ";", 64) : NULL;
        for (char **each = templates; each && *each; each++) {
            g_autofree char *folder = g_strndup(*each + (**each == '/'), strcspn(*each + (**each == '/'), "?"));
            if (g_str_has_suffix(*each, ".lua"))
                g_ptr_array_add(added, g_canonicalize_filename(folder, search->root));
        }
    }
    GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < added->len; i++)
        g_ptr_array_add(folders, g_strdup(added->pdata[i]));
    g_ptr_array_add(folders, g_path_get_dirname(path));
    g_ptr_array_add(folders, g_strndup(path, strlen(path) - strlen(".lua")));
    for (const token *at = tokens->list; at->kind != TOKEN_NONE; at++) {
        if (at->kind != TOKEN_STRING || !token_is(at + 1, "..") || !token_is(at - 1 - token_is(at - 1, "("), "require"))
            continue;
        g_autofree char *folder = g_strdelimit(g_strdup(at->text), ".", '/');
        g_ptr_array_add(folders, g_canonicalize_filename(folder, search->root));
    }
    return folders;
}

static void take_modules(search *search, const GPtrArray *folders, const tokens *tokens)
{
    bool builds_names = false;
    for (const token *at = tokens->list; at->kind != TOKEN_NONE; at++) {
        const token *name = at + 1 + token_is(at + 1, "(");
        builds_names |= token_is(at, "require") && (name->kind != TOKEN_STRING || token_is(name + 1, ".."));
    }
    for (const token *at = tokens->list; at->kind != TOKEN_NONE; at++) {
        if (at->kind != TOKEN_STRING || strlen(at->text) > NAME_MAX ||
            !(builds_names || token_is(at - 1 - token_is(at - 1, "("), "require")))
            continue;
        g_autofree char *module = g_strdelimit(g_strdup(at->text + strspn(at->text, "./")), ".", '/');
        g_autofree char *file = g_strconcat(module, ".lua", NULL);
        g_autofree char *package = g_strconcat(module, "/init.lua", NULL);
        for (guint i = 0; *module && i < folders->len; i++) {
            take(search, folders->pdata[i], file);
            take(search, folders->pdata[i], package);
        }
    }
}

void companions_add_for_lua(GPtrArray *paths)
{
    g_auto(search) search = search_begin(paths);
    g_autoptr(GPtrArray) module_folders = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(module_folders, g_strdup(search.root));
    g_autoptr(GPtrArray) read = g_ptr_array_new_with_free_func((GDestroyNotify)tokens_free);
    bool reads_files = false;
    for (guint next = 0, searched = 0; next < paths->len; next++) {
        if (!name_has_ending(paths->pdata[next], ".lua"))
            continue;
        g_autoptr(GBytes) code = read_bytes(paths->pdata[next]);
        tokens *tokens = tokens_of_lua(code);
        g_ptr_array_add(read, tokens);
        g_autoptr(GPtrArray) folders = folders_for_modules(&search, paths->pdata[next], tokens, module_folders);
        take_modules(&search, folders, tokens);
        reads_files |= lua_reads_files(tokens);
        for (; reads_files && searched < read->len; searched++)
            take_named_data(&search, ((struct tokens *)read->pdata[searched])->list,
                            ((struct tokens *)read->pdata[searched])->count);
    }
}
