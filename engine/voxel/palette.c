#include "voxel/palette.h"

#include "base/error.h"
#include "base/names.h"
#include "voxel/block_rules.h"

#include <string.h>

enum { LONGEST_NAME = 200 };

static const char *const TRAIT_NAMES[] = {"transparent", "passable", "standable", "none", NULL};
static const unsigned TRAITS[] = {BLOCK_TRANSPARENT, BLOCK_PASSABLE, BLOCK_STANDABLE, 0};
static const char NAMESPACE[] = "minecraft:";

/* From "transparent+standable" or "none". Gives -1 for anything else. */
static int parse_traits(const json_t *text, GError **error)
{
    g_autoptr(GPtrArray) known = names_from_list(TRAIT_NAMES);
    g_auto(GStrv) words = g_strsplit_set(json_is_string(text) ? json_string_value(text) : "?", "+, ", -1);
    unsigned traits = 0;
    for (char **word = words; *word; word++) {
        if (!**word)
            continue;
        int found = names_require(*word, known, "property of a block", error);
        if (found < 0)
            return -1;
        traits |= TRAITS[found];
    }
    return (int)traits;
}

static void free_kind(void *data)
{
    block_kind *kind = data;
    g_free(kind->name);
    g_free(kind->alias);
    g_free(kind);
}

/* A choice by exact name beats one by pattern, so that their order never matters. */
static unsigned chosen_traits(const palette *palette, const block_kind *kind, unsigned usual)
{
    const json_t *chosen = json_object_get(palette->choices, kind->name);
    if (!chosen)
        chosen = json_object_get(palette->choices, kind->alias);
    const char *pattern;
    json_t *traits;
    json_object_foreach(palette->choices, pattern, traits)
        if (!chosen && (g_pattern_match_simple(pattern, kind->name) || g_pattern_match_simple(pattern, kind->alias)))
            chosen = traits;
    return chosen && kind->number != BLOCK_AIR ? (unsigned)parse_traits(chosen, NULL) : usual;
}

static int add(palette *palette, const char *name, const char *alias, block_rule rule, GError **error)
{
    if (palette->kinds->len == PALETTE_MAX_KINDS) {
        g_set_error(error, error_domain(), ERROR_TOO_LARGE, "a world may have at most %d kinds of block",
                    PALETTE_MAX_KINDS);
        return -1;
    }
    block_kind *kind = g_new(block_kind, 1);
    *kind = (block_kind){(int)palette->kinds->len, g_utf8_make_valid(name, -1), g_utf8_make_valid(alias, -1),
                         rule.colour, rule.is_known};
    g_ptr_array_add(palette->kinds, kind);
    g_hash_table_insert(palette->by_name, g_strdup(name), kind);
    palette->traits[kind->number] = (uint8_t)chosen_traits(palette, kind, rule.traits);
    return kind->number;
}

palette *palette_new(const json_t *choices, GError **error)
{
    const char *pattern;
    json_t *traits;
    json_object_foreach((json_t *)choices, pattern, traits)
        if (parse_traits(traits, error) < 0)
            return NULL;
    palette *created = g_new0(palette, 1);
    created->kinds = g_ptr_array_new_with_free_func(free_kind);
    created->by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    created->choices = json_deep_copy(choices);
    add(created, "minecraft:air", "air", (block_rule){BLOCK_TRANSPARENT | BLOCK_PASSABLE, 0, true}, NULL);
    return created;
}

static int find_or_add(palette *palette, const char *name, const char *meaning, GError **error)
{
    const block_kind *known = g_hash_table_lookup(palette->by_name, name);
    if (known)
        return known->number;
    const char *alias = g_str_has_prefix(meaning, NAMESPACE) ? meaning + strlen(NAMESPACE) : meaning;
    if (!g_strv_contains((const char *const[]){"air", "cave_air", "void_air", "structure_void", NULL}, alias))
        return add(palette, name, alias, block_rule_for(alias), error);
    g_hash_table_insert(palette->by_name, g_strdup(name), palette->kinds->pdata[BLOCK_AIR]);
    return BLOCK_AIR;
}

int palette_kind(palette *palette, const char *name, size_t length, GError **error)
{
    const char *state = memchr(name, '[', length);
    size_t kept = MIN(state ? (size_t)(state - name) : length, LONGEST_NAME);
    char bare[LONGEST_NAME + 1];
    memcpy(bare, name, kept);
    bare[kept] = '\0';
    return find_or_add(palette, bare, bare, error);
}

int palette_numbered_kind(palette *palette, int id, const char *name, GError **error)
{
    char number[16];
    g_snprintf(number, sizeof number, "%d", id);
    const char *vanilla = block_name_of_id(id);
    /* The table knows the game's own blocks by their present names, not by those of the file's day. */
    bool is_modded = name && !g_str_has_prefix(name, NAMESPACE);
    const char *meaning = vanilla && !is_modded ? vanilla : name;
    return find_or_add(palette, number, meaning ? meaning : number, error);
}

int palette_define(palette *palette, const char *name, unsigned traits, uint32_t colour, GError **error)
{
    const block_kind *known = g_hash_table_lookup(palette->by_name, name);
    return known ? known->number : add(palette, name, name, (block_rule){traits, colour, true}, error);
}

json_t *palette_kind_to_json(const palette *palette, size_t kind)
{
    const block_kind *about = palette_at(palette, kind);
    json_t *json = json_pack("{s:s, s:s, s:o, s:b}", "name", about->name, "alias", about->alias, "colour",
                             json_sprintf("#%06x", about->colour), "known", about->is_known);
    for (size_t i = 0; TRAITS[i]; i++)
        json_object_set_new(json, TRAIT_NAMES[i], json_boolean(palette->traits[kind] & TRAITS[i]));
    return json;
}

void palette_free(palette *palette)
{
    g_hash_table_unref(palette->by_name);
    g_ptr_array_unref(palette->kinds);
    json_decref(palette->choices);
    g_free(palette);
}
