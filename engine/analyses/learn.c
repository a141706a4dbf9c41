/* learn: a specification whose assets, compatibilities, counts and preferences are those of example levels. */
#include "analyses/analysis.h"
#include "base/error.h"

#include <math.h>
#include <string.h>

enum { MOST_KINDS = 128, TALLEST = 64, FEWEST_POINTS = -12 };
enum { RIGHT, ABOVE, DIRECTIONS };
static const char *const DIRECTION_NAMES[] = {"right", "above"};

static const option OPTIONS[] = {
    {"samples", OPTION_INTEGER, "How many levels to learn from, at most.", "100", 1, 1000},
    SEEDS_OPTION,
    {NULL},
};

typedef struct tile_statistics {
    json_t *kinds; /* by glyph: the legend's tile, with its "position" and its "asset" name */
    const char *names[MOST_KINDS];
    size_t pairs[DIRECTIONS][MOST_KINDS][MOST_KINDS];
    int most[MOST_KINDS]; /* in a column */
    size_t in_lane[TALLEST][MOST_KINDS];
    int height, levels;
    bool heights_differ;
} tile_statistics;

/* A name that the solver takes as a constant, and that no other asset has. */
static json_t *name_asset(const tile_statistics *statistics, const json_t *tile)
{
    g_autofree char *lower = g_ascii_strdown(json_get_text(tile, "name", ""), -1);
    g_strcanon(lower, G_CSET_a_2_z G_CSET_DIGITS, '_');
    const char *const reserved[] = {"not", "width", "height", NULL};
    if (g_ascii_isalpha(*lower) && lower[1] && !g_strv_contains(reserved, lower) &&
        !g_strv_contains(statistics->names, lower))
        return json_string(lower);
    return json_sprintf("%s_%zu", json_get_flag(tile, "solid") ? "solid" : "tile",
                        json_object_size(statistics->kinds) + 1);
}

static bool add_tile_kinds(tile_statistics *statistics, const json_t *legend, GError **error)
{
    size_t index;
    json_t *tile;
    json_array_foreach(legend, index, tile) {
        size_t position = json_object_size(statistics->kinds);
        if (json_object_get(statistics->kinds, json_get_text(tile, "glyph", "")))
            continue;
        if (position + 1 >= MOST_KINDS)
            return fail(error, ERROR_TOO_LARGE, "Rules can be learned from at most %d kinds of tile.", MOST_KINDS - 1);
        json_object_update_new(
            tile, json_pack("{s:i, s:o}", "position", (int)position, "asset", name_asset(statistics, tile)));
        statistics->names[position] = json_get_text(tile, "asset", "");
        json_object_set(statistics->kinds, json_get_text(tile, "glyph", ""), tile);
    }
    return true;
}

static void count_rows(tile_statistics *statistics, const json_t *rows)
{
    int height = (int)json_array_size(rows);
    size_t width = (size_t)g_utf8_strlen(
        json_is_string(json_array_get(rows, 0)) ? json_string_value(json_array_get(rows, 0)) : "", -1);
    g_autofree int *counts = g_malloc0_n(width * MOST_KINDS, sizeof(int));
    g_autofree int *latest = g_new0(int, width); /* the last tile read in each column */
    for (int y = 0; y < height; y++) {
        const char *glyph = json_string_value(json_array_get(rows, (size_t)y));
        for (size_t x = 0; glyph && *glyph && x < width; x++, glyph = g_utf8_next_char(glyph)) {
            const json_t *tile = json_object_getn(statistics->kinds, glyph, (size_t)(g_utf8_next_char(glyph) - glyph));
            int kind = (int)json_get_integer(tile, "position", 0);
            if (x > 0)
                statistics->pairs[RIGHT][latest[x - 1]][kind]++;
            if (y > 0)
                statistics->pairs[ABOVE][kind][latest[x]]++;
            if (height <= TALLEST)
                statistics->in_lane[height - 1 - y][kind]++;
            latest[x] = kind;
            int count = ++counts[x * MOST_KINDS + (size_t)kind];
            statistics->most[kind] = MAX(statistics->most[kind], count);
        }
    }
    statistics->heights_differ = statistics->heights_differ || (statistics->levels > 0 && height != statistics->height);
    statistics->height = MAX(statistics->height, height);
    statistics->levels++;
}

static void write_assets(const tile_statistics *statistics, GString *text)
{
    const char *glyph;
    json_t *tile;
    json_object_foreach(statistics->kinds, glyph, tile) {
        const char *name = json_get_text(tile, "asset", "");
        g_string_append_printf(text, "asset(%s). glyph(%s,\"%s%s\"). has_property(%s,%s).", name, name,
                               strchr("\"\\", *glyph) ? "\\" : "", glyph, name,
                               json_get_flag(tile, "solid") ? "ground" : "passable");
        if (json_object_get(tile, "colour"))
            g_string_append_printf(text, " colour(%s,\"%s\").", name, json_get_text(tile, "colour", ""));
        int most = statistics->most[json_get_integer(tile, "position", 0)];
        if (most < statistics->height)
            g_string_append_printf(text, " at_most(%s,%d).", name, most);
        g_string_append_c(text, '\n');
    }
}

/* A pair loses a point for each halving from the commonest that begins with the same asset. */
static void write_pairs(const tile_statistics *statistics, int direction, int first, GString *text)
{
    const size_t *counts = statistics->pairs[direction][first];
    size_t commonest = 0;
    for (int second = 0; statistics->names[second]; second++)
        commonest = MAX(commonest, counts[second]);
    for (int second = 0; statistics->names[second]; second++) {
        if (counts[second] == 0)
            continue;
        g_autofree char *pair =
            g_strjoin(",", statistics->names[first], statistics->names[second], DIRECTION_NAMES[direction], NULL);
        int points = (int)lround(log2((double)counts[second] / (double)commonest) / DIRECTIONS);
        g_string_append_printf(text, "compatible(%s).", pair);
        if (points < 0)
            g_string_append_printf(text, " preference(%s,%d).", pair, MAX(points, FEWEST_POINTS));
        g_string_append_c(text, '\n');
    }
}

/* An asset gains half a point in a lane for each doubling of its share there, against its share of all lanes. */
static void write_lanes(const tile_statistics *statistics, int kind, GString *text)
{
    double usual = 0;
    for (int lane = 0; lane < statistics->height; lane++)
        usual += (double)statistics->in_lane[lane][kind] / statistics->height;
    for (int lane = 0; lane < statistics->height; lane++) {
        int points = (int)lround(log2(((double)statistics->in_lane[lane][kind] + 1) / (usual + 1)) / 2);
        if (points != 0)
            g_string_append_printf(text, "\npreference(lane(%d),%s,%d).", lane + 1, statistics->names[kind], points);
    }
}

static json_t *write_result(const tile_statistics *statistics, const description *about)
{
    g_autoptr(GString) text = g_string_new("");
    g_string_printf(text, "%% Learned from %d example level%s.\n#const height = %d.\n\n", statistics->levels,
                    statistics->levels == 1 ? "" : "s", MIN(statistics->height, TALLEST));
    if (json_object_get(json_object_get(about->json, "unavailable"), "density"))
        g_string_append(text, "% The examples do not say which tiles are solid. Mark those as ground, not passable.\n");
    write_assets(statistics, text);
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        g_string_append_c(text, '\n');
        for (int first = 0; statistics->names[first]; first++)
            write_pairs(statistics, direction, first, text);
    }
    for (int kind = 0; !statistics->heights_differ && statistics->height <= TALLEST && statistics->names[kind]; kind++)
        write_lanes(statistics, kind, text);
    g_string_append_c(text, '\n');
    return json_pack("{s:i, s:o, s:{s:s, s:o}}", "levels", statistics->levels, "rules", json_text(text->str), "file",
                     "name", "learned.lp", "base64", json_bytes(text->str, text->len));
}

static bool learn_from(table *levels, void *statistics, GError **error)
{
    for (guint i = 0; i < levels->notes->len; i++) {
        const json_t *picture = g_array_index(levels->notes, row_note, i).picture;
        if (!add_tile_kinds(statistics, json_object_get(picture, "legend"), error))
            return false;
        if (json_object_get(picture, "rows"))
            count_rows(statistics, json_object_get(picture, "rows"));
    }
    return true;
}

static json_t *run(const study *study, GError **error)
{
    const study_source *examples = study->sources[0];
    settings chosen;
    g_autoptr(batch) rows = study_batch(study, examples, &chosen, NULL, error);
    if (!rows)
        return NULL;
    batch_add_point(rows, chosen.values);
    size_t asked = (size_t)json_get_integer(study->options, "samples", 1);
    study_take(study, examples, rows, examples->about->rows > 0 ? MIN(asked, examples->about->rows) : asked);
    json_auto_t *kinds = json_object();
    g_autofree tile_statistics *learned = g_new0(tile_statistics, 1);
    learned->kinds = kinds;
    if (!study->sampler->stream(study->sampler, examples, rows, TABLE_LEVELS, learn_from, learned, error))
        return NULL;
    if (learned->levels == 0)
        return fail_null(error, ERROR_INPUT, "%s has no grids of tiles to learn from.", examples->name);
    if ((size_t)learned->levels < rows->rows)
        study_remark(study, "%zu of %zu samples failed, and were left out.", rows->rows - (size_t)learned->levels,
                     rows->rows);
    return write_result(learned, examples->about);
}

static void print(const json_t *result, GString *text)
{
    g_string_append(text, json_get_text(result, "rules", ""));
}

const analysis LEARN_ANALYSIS = {
    .name = "learn",
    .summary = "Learn a specification's assets and compatibilities from example levels.",
    .reading = "Two assets may meet only as they did in the examples, and rare meetings stay rare.",
    .min_sources = 1,
    .max_sources = 1,
    .options = OPTIONS,
    .samples = true,
    .makes_file = true,
    .run = run,
    .print = print,
};
