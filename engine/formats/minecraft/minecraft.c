#include "formats/minecraft/minecraft.h"

#include "base/error.h"
#include "base/names.h"
#include "formats/minecraft/region.h"
#include "formats/minecraft/schematic.h"

static const char *const REGIONS[] = {".mca", NULL};
static const char *const SCHEMATICS[] = {".schem", ".schematic", ".litematic", ".nbt", NULL};
static const char *const BEDROCK[] = {".mcworld", ".mctemplate", ".mcstructure", ".ldb", "levelname.txt", NULL};
static const char *const TOO_OLD[] = {".mcr", NULL};
static const char *const LEVEL_DATA[] = {"level.dat", NULL};

static bool has_any(const bundle *files, const char *const *endings)
{
    for (; *endings; endings++)
        if (bundle_find_ending(files, *endings))
            return true;
    return false;
}

bool minecraft_claims(const bundle *files)
{
    return has_any(files, REGIONS) || has_any(files, SCHEMATICS) || has_any(files, BEDROCK) ||
           has_any(files, TOO_OLD) || has_any(files, LEVEL_DATA);
}

static void free_world(void *data)
{
    saved_world *world = data;
    g_free(world->name);
    g_ptr_array_unref(world->files);
    g_free(world);
}

static void add_file(GPtrArray *worlds, const char *name, const bundle_file *file, bool is_schematic)
{
    saved_world *world = NULL;
    for (guint i = 0; !is_schematic && i < worlds->len; i++)
        if (g_str_equal(((saved_world *)worlds->pdata[i])->name, name))
            world = worlds->pdata[i];
    if (!world) {
        world = g_memdup2(&(saved_world){g_strdup(name), g_ptr_array_new(), is_schematic}, sizeof *world);
        g_ptr_array_add(worlds, world);
    }
    g_ptr_array_add(world->files, (bundle_file *)file);
}

/* From 26.1 the overworld is a dimension like the rest, in dimensions/minecraft/overworld. */
static int rank_of(const void *element)
{
    const char *folder = (*(saved_world *const *)element)->name;
    if (g_regex_match_simple("(^|(^|/)minecraft/)overworld/region$", folder, G_REGEX_RAW, 0))
        return 0;
    return g_regex_match_simple("(^|/)(DIM-?\\d+|dimensions)/", folder, G_REGEX_RAW, 0) ? 2 : 1;
}

static int overworld_first(const void *one, const void *other)
{
    return rank_of(one) - rank_of(other);
}

static void add_regions(GPtrArray *worlds, const bundle *files)
{
    for (guint i = 0; i < files->files->len; i++) {
        const bundle_file *file = bundle_file_at(files, i);
        g_autofree char *folder = g_path_get_dirname(file->name);
        g_autofree char *innermost = g_path_get_basename(folder);
        if (!name_has_any_ending(file->name, REGIONS) || g_str_equal(innermost, "entities") ||
            g_str_equal(innermost, "poi"))
            continue;
        const char *loose = files->files->len == 1 ? file->name : "region";
        add_file(worlds, g_str_equal(folder, ".") ? loose : folder, file, false);
    }
    g_ptr_array_sort(worlds, overworld_first);
}

static const char *why_there_is_none(const bundle *files)
{
    if (has_any(files, BEDROCK))
        return "This is from Minecraft's Bedrock edition, and Rangefinder reads the Java edition. Convert it first.";
    if (has_any(files, TOO_OLD))
        return "These region files (.mcr) are from before Minecraft 1.2. Open the world in a later version first.";
    if (has_any(files, REGIONS))
        return "These files hold entities or points of interest (poi), not terrain. Use the world's \"region\" folder.";
    return "level.dat holds a world's settings, not its terrain. Use the whole folder, with \"region\" in it.";
}

GPtrArray *minecraft_list(const bundle *files, GError **error)
{
    g_autoptr(GPtrArray) worlds = g_ptr_array_new_with_free_func(free_world);
    add_regions(worlds, files);
    /* The structures that are saved within a world are not what its owner means. */
    bool has_regions = worlds->len > 0;
    for (guint i = 0; !has_regions && i < files->files->len; i++)
        if (name_has_any_ending(bundle_file_at(files, i)->name, SCHEMATICS))
            add_file(worlds, bundle_file_at(files, i)->name, bundle_file_at(files, i), true);
    return worlds->len > 0 ? g_steal_pointer(&worlds) : fail_null(error, ERROR_INPUT, "%s", why_there_is_none(files));
}

bool minecraft_read(const saved_world *world, const bundle *files, const chunk_sink *sink, GError **error)
{
    return world->is_schematic ? schematic_read(((const bundle_file *)world->files->pdata[0])->bytes, sink, error)
                               : regions_read(world->files, files, sink, error);
}
