/* An endless level, a few strips at a time. The caller holds the place, as {number, strips, carried}, in the assets'
 * and states' own names, so any worker can go on from it, and so can a changed specification. */
#include "base/error.h"
#include "sources/rules/ground_program.h"

#include <string.h>

/* A strip that has been handed out cannot be taken back, so each is known to lead this far. */
enum { STRIPS_AHEAD = 10, FURTHEST_STRIP = 1000000000 };

static json_t *strip_assets(const strip_sampler *sampler, const uint8_t *strip)
{
    json_t *names = json_array();
    for (int lane = 0; lane < sampler->lanes; lane++)
        json_array_append_new(names, strip[lane] == UNKNOWN_ASSET ? json_null()
                                                                  : json_text(sampler->assets->texts[strip[lane]]));
    return names;
}

static json_t *place_before(const strip_sampler *sampler, const strip_slot *next)
{
    json_t *strips = json_array();
    for (int back = strip_slot_history(sampler, next); back > 0; back--)
        json_array_append_new(strips, strip_assets(sampler, next->strip - (size_t)back * sampler->strip_bytes));
    json_t *carried = json_array();
    for (int state = 0; state < sampler->states.count; state++)
        if (strip_carries(sampler, next->strip - sampler->strip_bytes, state))
            json_array_append_new(carried, json_text(sampler->states.texts[state]));
    return json_pack("{s:i, s:o, s:o}", "number", next->number - 1, "strips", strips, "carried", carried);
}

static void restore_place(const strip_sampler *sampler, const json_t *place, const strip_slot *next)
{
    const json_t *strips = json_object_get(place, "strips");
    for (int back = 1; back <= strip_slot_history(sampler, next); back++) {
        const json_t *names = json_array_get(strips, json_array_size(strips) - (size_t)back);
        for (int lane = 0; lane < sampler->lanes; lane++) {
            int asset = vocabulary_find_text(sampler->assets, json_string_value(json_array_get(names, (size_t)lane)));
            (next->strip - (size_t)back * sampler->strip_bytes)[lane] = asset < 0 ? UNKNOWN_ASSET : (uint8_t)asset;
        }
    }
    const json_t *carried = json_object_get(place, "carried");
    for (size_t i = 0; i < json_array_size(carried); i++) {
        int state = vocabulary_find_text(&sampler->states, json_string_value(json_array_get(carried, i)));
        if (state >= 0)
            strip_set_carried(sampler, next->strip - sampler->strip_bytes, state);
    }
}

static void write_atoms(const strip_sampler *sampler, const uint8_t *strip, int number, bool with_states, GString *text)
{
    bool is_upward = sampler->rules->is_upward;
    for (int lane = 0; lane < sampler->lanes; lane++)
        if (strip[lane] != UNKNOWN_ASSET)
            g_string_append_printf(text, "\ncontains_asset(tile(%d,%d),%s).", is_upward ? lane + 1 : number,
                                   is_upward ? number : lane + 1, sampler->assets->texts[strip[lane]]);
    for (int state = 0; with_states && state < sampler->states.count; state++)
        if (strip_carries(sampler, strip, state))
            g_string_append_printf(text, "\ncarry(%d,%s).", number, sampler->states.texts[state]);
}

static json_t *explain(strip_sampler *sampler, const strip_slot *made)
{
    g_autoptr(GString) facts = g_string_new("");
    strip_slot_write_facts(sampler, made, facts);
    for (int back = strip_slot_history(sampler, made); back > 0; back--)
        write_atoms(sampler, made->strip - (size_t)back * sampler->strip_bytes, made->number - back, back == 1, facts);
    g_autoptr(GString) answer = g_string_new("");
    write_atoms(sampler, made->strip, made->number, true, answer);
    int count = strip_sampler_count(sampler, made);
    return json_pack("{s:o, s:o, s:o?}", "facts", json_text(facts->str), "answer", json_text(answer->str + 1),
                     "answers", count < 0 ? NULL : json_integer(count));
}

static json_t *describe_strip(const strip_sampler *sampler, const legend *legend, const strip_slot *made)
{
    g_autoptr(GString) glyphs = g_string_new("");
    for (int lane = 0; lane < sampler->lanes; lane++)
        g_string_append_unichar(glyphs, legend->tiles[LEGEND_FIRST_OWN_TILE + made->strip[lane]].glyph);
    return json_pack("{s:i, s:o, s:o}", "number", made->number, "assets", strip_assets(sampler, made->strip), "glyphs",
                     json_text(glyphs->str));
}

/* Where the rules have changed so that nothing can follow, the level starts again. */
static outcome make_next(strip_sampler *sampler, strip_slot *next, uint64_t seed, GError **error)
{
    rng random = rng_new(seed, (uint64_t)next->number);
    outcome made = strip_sampler_fill(sampler, &(stretch){*next, STRIPS_AHEAD}, &random, error);
    if (made != OUTCOME_DEAD_END || next->number == 1)
        return made;
    next->number = 1;
    return strip_sampler_fill(sampler, &(stretch){*next, STRIPS_AHEAD}, &random, error);
}

static json_t *refuse(strip_sampler *sampler, GError **error)
{
    const json_t *conflict = strip_sampler_conflict(sampler, error);
    if (!conflict)
        return NULL;
    return fail_null(
        error, ERROR_INPUT, "%s",
        json_get_text(conflict, "message",
                      "These rules allow a level, but lead only to dead ends when it must go on without end."));
}

json_t *strip_sampler_continue(strip_sampler *sampler, const legend *legend, const json_t *arguments, GError **error)
{
    const json_t *after = json_object_get(arguments, "after");
    gint64 passed = json_get_integer(after, "number", -1);
    if (after && (passed < 1 || passed > FURTHEST_STRIP))
        return fail_null(error, ERROR_INPUT, "\"after\" must be the \"after\" of an earlier answer, unchanged.");
    size_t count = (size_t)json_get_integer(arguments, "count", 1);
    size_t history = (size_t)sampler->rules->scope.memory;
    g_autofree uint8_t *level = g_malloc0_n(history + count + STRIPS_AHEAD, sampler->strip_bytes);
    strip_slot next = {level + history * sampler->strip_bytes, after ? (int)passed + 1 : 1};
    restore_place(sampler, after, &next);

    json_auto_t *strips = json_array();
    for (size_t i = 0; i < count; i++, next.number++, next.strip += sampler->strip_bytes) {
        outcome made = make_next(sampler, &next, (uint64_t)json_get_integer(arguments, "seed", 1), error);
        if (made != OUTCOME_DRAWN)
            return made == OUTCOME_DEAD_END ? refuse(sampler, error) : NULL;
        json_t *strip = describe_strip(sampler, legend, &next);
        if (json_get_flag(arguments, "debug"))
            json_object_update_new(strip, explain(sampler, &next));
        json_array_append_new(strips, strip);
    }
    json_t *tiles = json_object();
    for (int asset = 0; asset < sampler->assets->count; asset++)
        json_object_set_new(tiles, sampler->assets->texts[asset],
                            legend_tile_to_json(legend, LEGEND_FIRST_OWN_TILE + asset));
    return json_pack("{s:s, s:o, s:O, s:o}", "build", sampler->rules->is_upward ? "upward" : "sideways", "tiles", tiles,
                     "strips", strips, "after", place_before(sampler, &next));
}
