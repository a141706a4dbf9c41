/* The option "roles", which says what stands for the start, the exit, keys and doors: start=@,exit=>,key=k,door=+
 * As JSON it is {name of a tile or node: level_role}. */
#pragma once

#include "base/json.h"
#include "grid/legend.h"

json_t *roles_parse(const char *text, GError **error);

/* The role of a node with this name. `roles` may be NULL. */
level_role roles_find(const json_t *roles, const char *name);

/* Gives the tiles their roles. The error names one that the legend lacks. */
bool roles_apply(const json_t *roles, legend *legend, GError **error);

bool legend_has_role(const legend *legend, level_role role);
