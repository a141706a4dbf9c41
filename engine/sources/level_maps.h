/* The calls by which the map editor opens a level and writes it back. They take "level", counted from 1, and perhaps
 * "level_name", which wins if exactly one level has it: a game's editor may have moved the levels about.
 *
 *     list_maps    gives {levels: [{level, name, rows}]}
 *     open_map     gives {rows, locks, name, file, level, separate_regions}, as colleague/draft.h has them
 *     write_map    takes {rows}, and gives the level's file with that map in it: {name, base64}
 */
#pragma once

#include "formats/levels/level.h"

json_t *level_maps_call(level_set *set, const bundle *files, bool solidity_known, const char *name,
                        const json_t *arguments, GError **error);
