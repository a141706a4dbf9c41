/* What maps.c and files.c share. */
#pragma once

#include "api/request.h"
#include "sessions/map_session.h"

enum { MOST_MAP_BODY_BYTES = 32 << 20, MOST_MAP_FILES = 200 };

/* The map in the request's path. */
map_session *request_find_map(const request *request, GError **error);

/* With `writing` held: heeds the request's "pen" and "take_pen". */
bool request_hold_pen(const request *request, map_session *session, GError **error);

/* What GET /api/maps/ID answers. */
json_t *map_to_json(map_session *session, GError **error);

/* Opens a level in a worker, and gives the parts of a map's state that come from it: {name, rows, locks, file}. */
json_t *map_file_open(const request *request, bundle *files, json_t *arguments, GError **error);
