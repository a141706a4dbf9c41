#include "colleague/preferences.h"

#include "base/error.h"

const char *const PREFERENCE_PRESETS[] = {"balanced", "sketch", "refine", "classic", NULL};
const char *const PREFERENCE_GOALS[] = {"rooms", "halls", NULL};

/* In the order of their names. */
static const struct preset {
    double innovation, objective, user_map;
    int effort;
    bool patterns, keep_path;
} PRESETS[] = {
    {1, 1, 1, 2},
    {1, 1, 0, 1},
    {0, 0, 1, 4, .patterns = true, .keep_path = true},
    {1, 1, 1, 2},
};

const option PREFERENCE_OPTIONS[] = {EACH_PREFERENCE_OPTION, {NULL}};

json_t *preferences_complete(const json_t *options, bool separate_regions, GError **error)
{
    const struct preset *preset = PRESETS;
    for (size_t i = 0; PREFERENCE_PRESETS[i]; i++)
        if (g_str_equal(PREFERENCE_PRESETS[i], json_get_text(options, "preset", "")))
            preset = &PRESETS[i];
    json_auto_t *complete =
        json_pack("{s:f, s:f, s:f, s:i, s:b, s:b, s:b}", "innovation", preset->innovation, "objective",
                  preset->objective, "user_map", preset->user_map, "effort", preset->effort, "patterns",
                  preset->patterns, "keep_path", preset->keep_path, "keep_regions", separate_regions);
    for (const option *each = PREFERENCE_OPTIONS; each->name; each++)
        json_copy_member(complete, options, each->name);
    preferences chosen = preferences_from_json(complete);
    if (chosen.innovation + chosen.objective + chosen.user_map == 0)
        return fail_null(error, ERROR_INPUT, "Innovation, objective and user map are all 0. Turn at least one on.");
    return json_incref(complete);
}

preferences preferences_from_json(const json_t *complete)
{
    return (preferences){
        .is_classic = g_str_equal(json_get_text(complete, "preset", ""), "classic"),
        .goal = g_str_equal(json_get_text(complete, "goal", ""), "halls") ? GOAL_HALLS : GOAL_ROOMS,
        .innovation = json_get_number(complete, "innovation", 0),
        .objective = json_get_number(complete, "objective", 0),
        .user_map = json_get_number(complete, "user_map", 0),
        .size = json_get_number(complete, "size", 0),
        .complexity = json_get_number(complete, "complexity", 0),
        .effort = (int)json_get_integer(complete, "effort", 1),
        .patterns = json_get_flag(complete, "patterns"),
        .keep_path = json_get_flag(complete, "keep_path"),
        .keep_regions = json_get_flag(complete, "keep_regions"),
        .seed = (uint32_t)json_get_integer(complete, "seed", 1),
    };
}
