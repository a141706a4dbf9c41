/* Preferences: how the designer has set the colleague's controls. */
#pragma once

#include "base/options.h"

#include <shared_limits.h>
#include <stdint.h>

typedef enum goal { GOAL_HALLS, GOAL_ROOMS } goal;

typedef struct preferences {
    bool is_classic;
    goal goal;
    double innovation, objective, user_map; /* these five are from 0 to 1 */
    double size, complexity;
    int effort;
    bool patterns, keep_path, keep_regions;
    uint32_t seed;
} preferences;

extern const char *const PREFERENCE_PRESETS[], *const PREFERENCE_GOALS[];

/* What is left out comes from the preset. It is a macro so that a longer list can hold it. */
/* clang-format off */
#define EACH_PREFERENCE_OPTION \
    {"preset", OPTION_CHOICE, "Sets the options that are not given. classic is the Editor Buddy thesis's algorithm.", \
     "balanced", .choices = PREFERENCE_PRESETS}, \
    {"goal", OPTION_CHOICE, "Rooms joined by passages, or narrow halls.", "rooms", .choices = PREFERENCE_GOALS}, \
    {"innovation", OPTION_NUMBER, "How much to seek what is unlike the map. Default: 1.", NULL, 0, 1}, \
    {"objective", OPTION_NUMBER, "How much to pursue the goal. Default: 1.", NULL, 0, 1}, \
    {"user_map", OPTION_NUMBER, "How much to build on the map. Default: 1.", NULL, 0, 1}, \
    {"size", OPTION_NUMBER, "How much floor to aim for.", "0.5", 0, 1}, \
    {"complexity", OPTION_NUMBER, "From a few large features to many small ones.", "0.5", 0, 1}, \
    {"effort", OPTION_INTEGER, "Quality against time: each step doubles the generations. Default: 2.", NULL, 1, MAX_EFFORT}, \
    {"patterns", OPTION_FLAG, "Reuse the map's own shapes."}, \
    {"keep_path", OPTION_FLAG, "Leave the floor along the path from start to exit."}, \
    {"keep_regions", OPTION_FLAG, "Neither join nor fill separate regions. Default: on for Grimrock levels."}, \
    {"seed", OPTION_INTEGER, "The seed from which every random choice follows.", "1", 0, MAX_SEED}
/* clang-format on */
extern const option PREFERENCE_OPTIONS[];

/* Checked options with the preset's values filled in. `separate_regions` is the map's own default for keep_regions. */
json_t *preferences_complete(const json_t *options, bool separate_regions, GError **error);

preferences preferences_from_json(const json_t *complete);
