#include "sources/command_output.h"

#include "base/error.h"
#include "base/names.h"
#include "base/text.h"
#include "formats/levels/solidity.h"
#include "grid/glyphs.h"

#include <string.h>

static GBytes *bytes_of(const json_t *file)
{
    gsize size;
    guchar *bytes = g_base64_decode(json_get_text(file, "base64", ""), &size);
    return g_bytes_new_take(bytes, size);
}

/* The ending of the level format that the bytes announce, or NULL. */
static const char *ending_of(const char *bytes, size_t size)
{
    static const struct {
        const char *start, *inside, *ending;
    } SIGNS[] = {{"\x89PNG", "", ".png"}, {"\x93NUMPY", "", ".npy"},      {"PK\3\4", "", ".npz"},
                 {"<", "<map ", ".tmx"},  {"{", "\"tilelayer\"", ".tmj"}, {"{", "\"layerInstances\"", ".ldtk"}};
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNS); i++)
        if (size >= strlen(SIGNS[i].start) && memcmp(bytes, SIGNS[i].start, strlen(SIGNS[i].start)) == 0 &&
            memmem(bytes, size, SIGNS[i].inside, strlen(SIGNS[i].inside)))
            return SIGNS[i].ending;
    return NULL;
}

/* A program may log some lines before its JSON, and after it. */
static json_t *parse_if_json(rf_sample *sample, const char *text)
{
    const char *start = text + strspn(text, " \t\r\n");
    for (const char *line = start; line; line = strchr(line, '\n'), line += line != NULL) {
        if (*line != '{' && *line != '[' && !(*line == '"' && line == start))
            continue;
        json_error_t problem;
        json_t *value = json_loads(line, JSON_DISABLE_EOF_CHECK | JSON_DECODE_ANY, &problem);
        const char *rest = line + problem.position;
        bool is_whole = value && strchr("\r\n", rest[strspn(rest, " ")]);
        /* "[1]" and "[]" at the start of a line are as likely part of a map or a log. */
        if (is_whole && (json_is_object(value) || !rest[strspn(rest, " \r\n")]) &&
            (line == start || problem.position > 4))
            return value;
        json_decref(value);
        if (!value && g_regex_match_simple("^(\\{\\s*[\"']\\w|\\[\\s*\\[\\s*[-\\d\"tfTF])", line, G_REGEX_RAW, 0))
            rf_fail(sample, "the command's output is not valid JSON: %s (line %d, column %d)", problem.text,
                    problem.line, problem.column);
    }
    return NULL;
}

static json_t *decode_file(const json_t *file)
{
    g_autoptr(GBytes) bytes = bytes_of(file);
    if (ending_of(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)))
        return NULL;
    g_autofree char *text = text_decode(bytes, NULL);
    return text ? json_text(text) : NULL;
}

const json_t *command_output_value(rf_sample *sample, const json_t *row)
{
    const json_t *file = json_array_get(json_object_get(row, "files"), 0);
    const json_t *printed = file ? sample_keep(sample, decode_file(file)) : json_object_get(row, "printed");
    const char *text = json_string_value(printed);
    if (!text || ending_of(text, json_string_length(printed)))
        return NULL;
    if (!text[strspn(text, " \t\r\n")] && !strchr(text, ' '))
        rf_fail(sample, file ? "the command left its file empty"
                             : "the command printed nothing. If it writes a file, give it {out} for the name");
    return sample_keep(sample, parse_if_json(sample, text)) ?: printed;
}

static bundle *files_of(const json_t *row, const json_t *options)
{
    bundle *files = bundle_new();
    json_copy_member(files->options, options, "layer");
    json_copy_member(files->options, options, "tile_size");
    const json_t *listed = json_object_get(row, "files");
    const char *printed = json_get_text(row, "printed", "");
    for (size_t i = 0; i < MAX(json_array_size(listed), 1); i++) {
        const json_t *file = json_array_get(listed, i);
        g_autoptr(GBytes) bytes = file ? bytes_of(file) : g_bytes_new(printed, strlen(printed));
        const char *name = json_get_text(file, "name", "out");
        const char *ending =
            i > 0 || strchr(name, '.') ? "" : ending_of(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
        g_autofree char *whole = g_strconcat(name, ending ?: ".json", NULL);
        bundle_add_file(files, whole, bytes);
    }
    return files;
}

/* A level that has been read, in the sample's memory. */
typedef struct read_level {
    legend legend;
    int width, height;
    uint8_t *tiles;
    bool knows_solidity;
} read_level;

static bool read_file(rf_sample *sample, const json_t *row, const json_t *options, json_t *description,
                      read_level *read)
{
    g_autoptr(bundle) files = files_of(row, options);
    const bundle_file *file = bundle_file_at(files, 0);
    bundle_sort(files);
    g_auto(level_set) set;
    level_set_init(&set);
    g_autoptr(GError) error = NULL;
    if (!level_set_read(&set, files, file, &error) ||
        (set.levels->len != 1 &&
         !fail(&error, ERROR_INPUT, "it holds %u levels, and a sample is one", set.levels->len)) ||
        !solidity_decide(&set, files, description, &read->knows_solidity, &error)) {
        g_snprintf(sample->failure, sizeof sample->failure, "the command's %s cannot be read: %s", file->name,
                   error->message);
        return false;
    }
    const level *only = set.levels->pdata[0];
    size_t cells = (size_t)only->width * (size_t)only->height;
    read->legend = set.legend;
    read->width = only->width;
    read->height = only->height;
    read->tiles = memcpy(arena_alloc(&sample->arena, cells), only->tiles, cells);
    return true;
}

const rf_grid *command_output_grid(rf_sample *sample, const json_t *row, const json_t *options, source *learner)
{
    read_level *read = arena_new(&sample->arena, read_level, 1);
    if (!read_file(sample, row, options, learner ? learner->description : sample_keep(sample, description_begin("")),
                   read))
        longjmp(sample->escape, 1);
    int moved[LEGEND_TILES];
    memset(moved, -1, sizeof moved);
    for (int cell = 0; cell < read->width * read->height; cell++) {
        int tile = read->tiles[cell];
        const tile_kind *kind = &read->legend.tiles[tile];
        if (moved[tile] < 0)
            moved[tile] = glyphs_tile_named(sample, kind->name, kind);
        read->tiles[cell] = (uint8_t)moved[tile];
    }
    if (learner) {
        learner->legend = *sample->legend;
        learner->solidity_unknown = !read->knows_solidity;
        for (int tile = LEGEND_FIRST_OWN_TILE; tile < LEGEND_TILES; tile++)
            if (moved[tile] >= 0 && !*learner->legend.tiles[moved[tile]].name)
                glyphs_declare(&learner->legend, read->legend.tiles[tile].name, "", read->legend.tiles[tile].solid,
                               TILE_NO_COLOUR, NULL);
    }
    return grid_from_tiles(&sample->arena, sample->legend, read->width, read->height, read->tiles);
}
