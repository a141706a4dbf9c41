/* The map editor's maps: making them, drawing on them, and what the colleague suggests. */
#include "api/maps/maps.h"

#include "api/operations.h"
#include "api/sources/uploads.h"
#include "base/error.h"
#include "colleague/features.h"
#include "colleague/variety.h"
#include "store/maps.h"

enum { MOST_EDITS = 4 * CELL_SET_MAX_CELLS };

map_session *request_find_map(const request *request, GError **error)
{
    return map_sessions_find(request->app->maps, request->caller.workspace, request->caller.person, request->name,
                             error);
}

bool request_hold_pen(const request *request, map_session *session, GError **error)
{
    json_auto_t *holder = people_get(request_store(request), request->caller.person, error);
    if (!holder)
        return false;
    json_auto_t *pen = json_pack("{s:s, s:I, s:s}", "id", json_get_text(request->options, "pen", ""), "person",
                                 (json_int_t)request->caller.person, "name", json_get_text(holder, "name", ""));
    return map_session_hold_pen(session, pen, json_get_flag(request->options, "take_pen"), error);
}

json_t *map_to_json(map_session *session, GError **error)
{
    json_auto_t *state = map_session_read(session, &session->state);
    draft map;
    if (!draft_from_json(&map, state, error))
        return NULL;
    json_t *shown = features_report(&map.floor, &map);
    json_object_update(shown, state);
    json_object_update_new(shown, json_pack("{s:s, s:o?}", "id", session->id, "pen", map_session_pen(session)));
    return shown;
}

static json_t *list_maps(request *request, GError **error)
{
    json_t *maps = maps_list(request_store(request), request->caller.workspace,
                             json_get_integer(request->options, "limit", 0), error);
    return maps ? json_pack("{s:o}", "maps", maps) : NULL;
}

static const option LIST_OPTIONS[] = {{"limit", OPTION_INTEGER, "How many maps to list.", "200", 1, 5000}, {NULL}};

const operation LIST_MAPS = {"List the maps, the last edited first.", list_maps, LIST_OPTIONS};

static bool apply_settings(json_t *state, const json_t *given, GError **error)
{
    json_auto_t *none = json_object();
    json_auto_t *checked =
        options_check((const option *const[]){PREFERENCE_OPTIONS, NULL}, given ? given : none, error);
    bool separate_regions = json_get_flag(json_object_get(state, "file"), "separate_regions");
    json_t *complete = checked ? preferences_complete(checked, separate_regions, error) : NULL;
    return complete && json_object_set_new(state, "settings", complete) == 0;
}

static json_t *draft_from_options(const json_t *options, GError **error)
{
    draft map;
    bool made;
    if (json_object_get(options, "picture"))
        made = draft_from_picture(&map, json_object_get(options, "picture"), error);
    else if (json_object_get(options, "rows"))
        made = draft_from_json(&map, options, error);
    else
        made = draft_blank(&map, json_get_integer(options, "width", 0), json_get_integer(options, "height", 0), error);
    return made ? draft_to_json(&map) : NULL;
}

static json_t *create_map(request *request, GError **error)
{
    json_t *options = request->options;
    bool has_files = json_object_get(options, "files") != NULL;
    g_autoptr(bundle) files = has_files ? upload_read(request, error) : NULL;
    if (has_files && !files)
        return NULL;
    json_auto_t *level = json_pack("{s:O}", "level", json_object_get(options, "level"));
    json_auto_t *state =
        files ? map_file_open(request, bundle_seal(files), level, error) : draft_from_options(options, error);
    if (!state || !apply_settings(state, json_object_get(options, "settings"), error))
        return NULL;
    json_copy_member(state, options, "name");
    json_object_update_missing_new(
        state, json_pack("{s:s, s:i, s:[], s:[]}", "name", "Untitled map", "revision", 1, "area", "overwritten"));
    g_autofree char *id = random_name(ID_BYTES);
    if (!maps_add(request_store(request), id, request->caller.workspace, request->caller.person, state, files, error))
        return NULL;
    services_announce(&request->app->services, "/api/maps");
    g_autoptr(map_session) session =
        map_sessions_find(request->app->maps, request->caller.workspace, request->caller.person, id, error);
    return session ? map_to_json(session, error) : NULL;
}

static const option CREATE_OPTIONS[] = {
    {"name", OPTION_TEXT, "What to call it.", .max = LONGEST_TITLE},
    {"width", OPTION_INTEGER, "Of a blank map.", "32", CELL_SET_MIN_SIDE, CELL_SET_MAX_SIDE},
    {"height", OPTION_INTEGER, "Of a blank map.", "32", CELL_SET_MIN_SIDE, CELL_SET_MAX_SIDE},
    {"rows", OPTION_LIST, "Start from these rows of #, ., S and E."},
    {"picture", OPTION_OBJECT, "Start from a sample's picture."},
    {"files", OPTION_LIST, "Start from a level file: [{name, text}] or [{name, base64}].", .max = MOST_MAP_FILES},
    {"options", OPTION_OBJECT, "How to read the files, such as {\"solid\": \"X#\"}."},
    {"level", OPTION_INTEGER, "Which of the files' levels, from 1.", "1", 1, G_MAXINT},
    {"settings", OPTION_OBJECT, "The colleague's settings: the options of suggest."},
    {NULL},
};

const operation CREATE_MAP = {"Make a map: blank, or from rows, a sample or a file.", create_map, CREATE_OPTIONS,
                              .stores = true, .most_body_bytes = MOST_MAP_BODY_BYTES};

static json_t *get_map(request *request, GError **error)
{
    g_autoptr(map_session) session = request_find_map(request, error);
    return session ? map_to_json(session, error) : NULL;
}

const operation GET_MAP = {"Show a map, with its path, its unreachable floor and its metrics.", get_map};

static bool apply_changes(json_t *state, const json_t *options, GError **error)
{
    json_copy_member(state, options, "name");
    json_copy_member(state, options, "area");
    if (json_get_flag(options, "forget_overwritten"))
        json_object_set_new(state, "overwritten", json_array());
    draft map;
    cell_set area;
    if (!map_state_read(state, &map, &area, error) || !draft_edit(&map, json_object_get(options, "edits"), error))
        return false;
    json_object_update_new(state, draft_to_json(&map));
    const json_t *settings = json_object_get(options, "settings");
    return !settings || apply_settings(state, settings, error);
}

static json_t *edit_map(request *request, GError **error)
{
    g_autoptr(map_session) session = request_find_map(request, error);
    if (!session)
        return NULL;
    g_autoptr(GMutexLocker) writing = g_mutex_locker_new(&session->writing);
    json_auto_t *before = map_session_read(session, &session->state);
    json_auto_t *state = json_copy(before);
    bool edited = apply_changes(state, request->options, error) && request_hold_pen(request, session, error) &&
                  map_session_commit(session, state, NULL, error);
    return edited ? map_to_json(session, error) : NULL;
}

static const option EDIT_OPTIONS[] = {
    {"edits", OPTION_LIST, "[[x, y, what]], where what is wall, floor, start, exit, lock or unlock.",
     .max = MOST_EDITS},
    {"settings", OPTION_OBJECT,
     "All the colleague's settings: the options of suggest. A new seed gives another suggestion."},
    {"area", OPTION_LIST, "Rows with x where suggestions may change the map and . elsewhere; [] for everywhere."},
    {"name", OPTION_TEXT, "What to call it.", .max = LONGEST_TITLE},
    {"forget_overwritten", OPTION_FLAG, "Drop the edits that the file's last change undid."},
    {"pen", OPTION_TEXT, "A name that tells this window from the caller's others.", .max = LONGEST_TITLE},
    {"take_pen", OPTION_FLAG, "Take the pen from whoever has it."},
    {NULL},
};

const operation EDIT_MAP = {"Change a map. The colleague then takes a turn.", edit_map, EDIT_OPTIONS,
                            .most_body_bytes = MOST_MAP_BODY_BYTES};

static json_t *delete_map(request *request, GError **error)
{
    g_autoptr(map_session) session = request_find_map(request, error);
    return session && map_session_delete(session, error) ? json_object() : NULL;
}

const operation DELETE_MAP = {"Delete a map and the versions of its file.", delete_map};

static json_t *get_turn(request *request, GError **error)
{
    g_autoptr(map_session) session = request_find_map(request, error);
    return session ? map_session_read(session, &session->turn) : NULL;
}

const operation GET_TURN = {"Show the colleague's best map so far, and the fitness of both populations.", get_turn,
                            .computes = true};

static json_t *get_suggestions(request *request, GError **error)
{
    g_autoptr(map_session) session = request_find_map(request, error);
    json_t *suggestions = session ? maps_list_suggestions(request_store(request), session->id, error) : NULL;
    return suggestions ? json_pack("{s:o}", "suggestions", suggestions) : NULL;
}

const operation GET_SUGGESTIONS = {"List a map's recent suggestions, oldest first.", get_suggestions};

static json_t *get_variety(request *request, GError **error)
{
    g_autoptr(map_session) session = request_find_map(request, error);
    json_auto_t *state = session ? map_session_read(session, &session->state) : NULL;
    draft map;
    cell_set area;
    if (!state || !map_state_read(state, &map, &area, error))
        return NULL;
    preferences chosen = preferences_from_json(json_object_get(state, "settings"));
    chosen.seed += (uint32_t)json_get_integer(request->options, "seed", 0);
    return variety_search(&map, &area, &chosen, json_get_text(request->options, "x", ""),
                          json_get_text(request->options, "y", ""));
}

static const option VARIETY_OPTIONS[] = {
    {"x", OPTION_CHOICE, "The measure across.", "room_share", .choices = VARIETY_MEASURES},
    {"y", OPTION_CHOICE, "The measure up.", "floor_share", .choices = VARIETY_MEASURES},
    {"seed", OPTION_INTEGER, "Another seed gives another grid.", "0", 0, MAX_SEED},
    {NULL},
};

const operation GET_VARIETY = {"Search for varied suggestions over two measures.", get_variety, VARIETY_OPTIONS,
                               .computes = true};
