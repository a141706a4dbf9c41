#include "sources/unread_files.h"

#include "base/names.h"
#include "formats/levels/layers.h"
#include "formats/levels/ldtk.h"
#include "formats/levels/text.h"
#include "model/description.h"

enum { MOST_NAMED = 8 };

const char *unread_file_advice(const char *name)
{
    if (name_has_any_ending(name, (const char *const[]){".xlsx", ".xls", ".ods", ".numbers", ".parquet", NULL}))
        return " Save the table as CSV.";
    if (name_has_any_ending(name, (const char *const[]){".gz", ".bz2", ".xz", ".zst", ".7z", ".rar", NULL}))
        return " Unpack it first, or make it a zip.";
    if (name_has_ending(name, ".command"))
        return " A command is run only where this machine's own user names it: on the command line, or in a folder "
               "given to `serve`. To lend one to a server, use `rangefinder connect`.";
    if (name_has_any_ending(name,
                            (const char *const[]){".rs", ".go", ".java", ".kt", ".cs", ".py", ".js", ".mjs", ".ts",
                                                  ".gd", ".rb", ".zig", ".hx", ".jar", ".sh", ".exe", NULL}))
        return " Any program that prints a sample can be run as it is, with --command './gen {seed}'. One that "
               "includes a client file (`rangefinder client`) is quicker. `rangefinder connect` lends either to a "
               "server.";
    return "";
}

const char *unread_files_advice(const bundle *files)
{
    for (guint i = 0; i < files->files->len; i++)
        if (*unread_file_advice(bundle_file_at(files, i)->name))
            return unread_file_advice(bundle_file_at(files, i)->name);
    return "";
}

/* It is read through the levels, or says something about them. */
static bool is_companion(const bundle *files, const bundle_file *file, bool has_tilesets)
{
    return name_has_any_ending(file->name, (const char *const[]){".tsx", ".tsj", ".md", NULL}) ||
           file_is_about_the_folder(file->name) || ldtk_made(files, file) ||
           (name_has_ending(file->name, ".lua") && bundle_find_ending(files, "dungeon.lua")) ||
           (has_tilesets && name_has_ending(file->name, ".png")) ||
           (name_has_ending(file->name, ".json") && file_contains(file, "\"tiles\"") && !level_format_exists_for(file));
}

void unread_files_note(const bundle *files, const GPtrArray *read, json_t *description)
{
    g_autoptr(GHashTable) is_read = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < read->len; i++)
        g_hash_table_add(is_read, read->pdata[i]);
    bool has_tilesets =
        bundle_find_ending(files, ".tmx") || bundle_find_ending(files, ".tmj") || bundle_find_ending(files, ".ldtk");
    g_autoptr(GString) names = g_string_new("");
    const char *advice = "";
    guint count = 0;
    for (guint i = 0; i < files->files->len; i++) {
        const bundle_file *file = bundle_file_at(files, i);
        if (g_hash_table_contains(is_read, file) || is_companion(files, file, has_tilesets))
            continue;
        if (count++ < MOST_NAMED)
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", file->name);
        advice = *advice ? advice : unread_file_advice(file->name);
    }
    if (count > MOST_NAMED)
        g_string_append_printf(names, " and %u more", count - MOST_NAMED);
    if (count > 0)
        description_add_note(description, "Not read, being of another kind than the rest: %s.%s", names->str, advice);
}
