/* The file that a map came from: writing the map into it, following its changes, and keeping its versions. The file's
 * bytes are opened only in a worker. */
#include "api/maps/maps.h"

#include "api/operations.h"
#include "api/sources/uploads.h"
#include "base/error.h"
#include "formats/writers/level_files.h"
#include "store/bundles.h"
#include "store/maps.h"

static loaded_source *host(const request *request, bundle *files, GError **error)
{
    requester requester = request_as_requester(request);
    if (!upload_is_allowed(request, error))
        return NULL;
    loaded_source *source = loaded_source_open(request->app->services.scheduler, files, &requester, error);
    if (!source || g_str_equal(json_get_text(source->about->json, "kind", ""), "levels"))
        return source;
    loaded_source_unref(source);
    return fail_null(error, ERROR_INPUT,
                     "That is not a map. The map editor opens Grimrock 2, Tiled, LDtk, PNG and text maps.");
}

static json_t *list_levels(request *request, GError **error)
{
    requester requester = request_as_requester(request);
    g_autoptr(bundle) files = upload_read(request, error);
    g_autoptr(loaded_source) source = files ? host(request, bundle_seal(files), error) : NULL;
    json_auto_t *nothing = json_object();
    if (!source)
        return NULL;
    /* With no walls yet there are no maps, but there are tiles to choose the walls from. */
    bool has_walls = !json_object_get(json_object_get(source->about->json, "unavailable"), "density");
    json_t *levels = has_walls ? loaded_source_call(source, &(source_request){"list_maps", nothing}, &requester, error)
                               : json_pack("{s:[]}", "levels");
    for (const char *const *key = (const char *const[]){"notes", "tiles", NULL}; levels && *key; key++)
        json_copy_member(levels, source->about->json, *key);
    return levels;
}

static const option LEVELS_OPTIONS[] = {
    {"files", OPTION_LIST, "Level files: [{name, text}] or [{name, base64}].", .max = MOST_MAP_FILES, .required = true},
    {"options", OPTION_OBJECT, "How to read them, such as {\"solid\": \"X#\"}."},
    {NULL},
};

const operation LIST_MAP_LEVELS = {"List the levels in some files that can be opened as maps.", list_levels,
                                   LEVELS_OPTIONS, .most_body_bytes = MOST_MAP_BODY_BYTES};

json_t *map_file_open(const request *request, bundle *files, json_t *arguments, GError **error)
{
    requester requester = request_as_requester(request);
    g_autoptr(loaded_source) source = host(request, files, error);
    json_auto_t *opened =
        source ? loaded_source_call(source, &(source_request){"open_map", arguments}, &requester, error) : NULL;
    draft map;
    if (!opened || !draft_from_json(&map, opened, error))
        return NULL;
    json_t *state = draft_to_json(&map);
    const char *name = json_get_text(opened, "name", "");
    json_t *file =
        json_pack("{s:s, s:s, s:I, s:s, s:O, s:b, s:O*, s:O*}", "name", json_get_text(opened, "file", ""), "hash",
                  files->hash.text, "level", (json_int_t)json_get_integer(opened, "level", 1), "level_name", name,
                  "rows", json_object_get(state, "rows"), "separate_regions", json_get_flag(opened, "separate_regions"),
                  "notes", json_object_get(source->about->json, "notes"), "locks", json_object_get(state, "locks"));
    json_copy_member(file, opened, "levels");
    json_copy_member(file, opened, "is_read_only");
    json_object_update_new(state, json_pack("{s:s, s:o}", "name", name, "file", file));
    return state;
}

/* The version that the map was last read from, which every writing starts from. */
static bundle *files_as_read(const request *request, const json_t *state, GError **error)
{
    const char *hash = json_get_text(json_object_get(state, "file"), "hash", NULL);
    if (!hash)
        return fail_null(error, ERROR_CONFLICT, "This map did not come from a file.");
    bundle *remembered = loaded_source_files(hash);
    return remembered ? remembered : bundles_get(request_store(request), hash, error);
}

static const char *file_name_of(const json_t *state)
{
    return json_get_text(json_object_get(state, "file"), "name", "");
}

/* The map's files, with the request's bytes in place of the one that holds the level. */
static bundle *uploaded_version(const request *request, const json_t *state, GError **error)
{
    g_autoptr(bundle) files = files_as_read(request, state, error);
    if (!files)
        return NULL;
    g_autoptr(GBytes) bytes = upload_decode_base64(json_get_text(request->options, "base64", ""));
    if (!bytes)
        return fail_null(error, ERROR_USAGE, "The file must be valid base64.");
    bundle *changed = bundle_new();
    json_object_update(changed->options, files->options);
    for (guint i = 0; i < files->files->len; i++) {
        const bundle_file *file = bundle_file_at(files, i);
        bundle_add_file(changed, file->name, g_str_equal(file->name, file_name_of(state)) ? bytes : file->bytes);
    }
    return bundle_seal(changed);
}

static json_t *write_back(const request *request, const json_t *state, bundle *files, GError **error)
{
    requester requester = request_as_requester(request);
    g_autoptr(loaded_source) source = loaded_source_open(request->app->services.scheduler, files, &requester, error);
    json_auto_t *arguments = json_pack("{s:O, s:O}", "rows", json_object_get(state, "rows"), "level",
                                       json_object_get(json_object_get(state, "file"), "level"));
    return source ? loaded_source_call(source, &(source_request){"write_map", arguments}, &requester, error) : NULL;
}

static json_t *export_version(const request *request, const json_t *state, gint64 number, GError **error)
{
    json_auto_t *versions = maps_list_files(request_store(request), request->name, error);
    if (!versions)
        return NULL;
    const json_t *version = json_array_get(versions, json_array_size(versions) - (size_t)number);
    if (!version)
        return fail_null(error, ERROR_NOT_FOUND, "This map's file has no version %ld.", number);
    g_autoptr(bundle) files = bundles_get(request_store(request), json_get_text(version, "hash", ""), error);
    const bundle_file *file = files ? bundle_find(files, file_name_of(state)) : NULL;
    if (files && !file)
        return fail_null(error, ERROR_NOT_FOUND, "That version has no %s.", file_name_of(state));
    return file ? file_to_answer(file->name, file->bytes) : NULL;
}

static json_t *export_as(const json_t *state, const char *type, GError **error)
{
    json_auto_t *picture = rows_to_picture(json_object_get(state, "rows"));
    g_autoptr(GBytes) bytes = level_write(picture, type, error);
    g_autofree char *name = g_strconcat(json_get_text(state, "name", ""), ".", type, NULL);
    return bytes ? file_to_answer(name, bytes) : NULL;
}

static json_t *export_map(request *request, GError **error)
{
    g_autoptr(map_session) session = request_find_map(request, error);
    if (!session)
        return NULL;
    json_auto_t *state = map_session_read(session, &session->state);
    const char *type = json_get_text(request->options, "type", json_object_get(state, "file") ? NULL : "txt");
    gint64 version = json_get_integer(request->options, "version", 0);
    if (version > 0)
        return export_version(request, state, version, error);
    if (type)
        return export_as(state, type, error);
    g_autoptr(bundle) files = files_as_read(request, state, error);
    return files ? write_back(request, state, files, error) : NULL;
}

static const option EXPORT_OPTIONS[] = {
    {"type", OPTION_CHOICE, "A new file of this type, in place of the map's own.", .choices = LEVEL_FILE_TYPES},
    {"version", OPTION_INTEGER, "A kept version of the map's own file, as it was.", NULL, 1, G_MAXINT},
    {NULL},
};

const operation EXPORT_MAP = {"Give the map as a file: {name, base64}.", export_map, EXPORT_OPTIONS};

static json_t *keep_written_file(request *request, GError **error)
{
    g_autoptr(map_session) session = request_find_map(request, error);
    json_auto_t *state = session ? map_session_read(session, &session->state) : NULL;
    g_autoptr(bundle) written = state ? uploaded_version(request, state, error) : NULL;
    return written && maps_add_written_file(request_store(request), session->id, written, error) ? json_object() : NULL;
}

static const option KEEP_OPTIONS[] = {
    {"base64", OPTION_TEXT, "The file as it was written.", .max = MOST_MAP_BODY_BYTES, .required = true},
    {NULL},
};

const operation KEEP_MAP_FILE = {"Keep a version that the caller has written to the map's file.", keep_written_file,
                                 KEEP_OPTIONS, .stores = true, .most_body_bytes = MOST_MAP_BODY_BYTES};

/* What was drawn here since the file was last read, and is missing from the file now. */
static json_t *overwritten_edits(const draft *read_before, const draft *drawn, const draft *read_now)
{
    json_t *edits = json_array();
    for (int y = 0; y < drawn->floor.height; y++) {
        cell_row row = drawn->floor.rows[y];
        for (cell_row lost = (row ^ read_before->floor.rows[y]) & (row ^ read_now->floor.rows[y]); lost;
             lost &= lost - 1)
            json_array_append_new(
                edits, json_pack("[i, i, s]", row_first(lost), y, row >> row_first(lost) & 1 ? "floor" : "wall"));
    }
    return edits;
}

/* The designer's own locks and ends stay, where the file has nothing new to say of them. */
static void keep_designers_marks(const draft *read_before, const draft *drawn, draft *read_now)
{
    for (int y = 0; y < drawn->floor.height; y++) {
        cell_row changed_here = drawn->locks.rows[y] ^ read_before->locks.rows[y];
        read_now->locks.rows[y] ^= (read_now->locks.rows[y] ^ drawn->locks.rows[y]) & changed_here;
    }
    if (cells_apart(read_now->start, read_before->start) == 0 && cell_set_has(&read_now->floor, drawn->start))
        read_now->start = drawn->start;
    if (cells_apart(read_now->exit, read_before->exit) == 0 && cell_set_has(&read_now->floor, drawn->exit))
        read_now->exit = drawn->exit;
}

static bool take_in(json_t *state, const json_t *opened, GError **error)
{
    draft read_before;
    draft drawn;
    draft read_now;
    if (!draft_from_json(&read_before, json_object_get(state, "file"), error) ||
        !draft_from_json(&drawn, state, error) || !draft_from_json(&read_now, opened, error))
        return false;
    if (read_now.floor.width != drawn.floor.width || read_now.floor.height != drawn.floor.height)
        return fail(error, ERROR_INPUT, "The level in this file is of another size. Open it as a new map.");
    /* Edits that an earlier save undid stay on offer until they are made again or dropped. */
    draft wanted = drawn;
    if (!draft_edit(&wanted, json_object_get(state, "overwritten"), error))
        return false;
    json_object_set_new(state, "overwritten", overwritten_edits(&read_before, &wanted, &read_now));
    keep_designers_marks(&read_before, &drawn, &read_now);
    json_object_update_new(state, draft_to_json(&read_now));
    json_copy_member(state, opened, "file");
    return true;
}

static json_t *reload_map(request *request, GError **error)
{
    g_autoptr(map_session) session = request_find_map(request, error);
    if (!session)
        return NULL;
    g_autoptr(GMutexLocker) writing = g_mutex_locker_new(&session->writing);
    json_auto_t *before = map_session_read(session, &session->state);
    g_autoptr(bundle) files = uploaded_version(request, before, error);
    json_auto_t *versions = files ? maps_list_files(request_store(request), session->id, error) : NULL;
    if (!versions)
        return NULL;
    if (g_str_equal(json_get_text(json_array_get(versions, 0), "hash", ""), files->hash.text))
        return map_to_json(session, error);
    json_auto_t *sought = json_copy(json_object_get(before, "file"));
    json_object_set(sought, "drawn", json_object_get(before, "rows"));
    json_copy_member(sought, request->options, "may_be_another");
    json_auto_t *opened = map_file_open(request, files, sought, error);
    json_auto_t *state = json_copy(before);
    bool reloaded = opened && take_in(state, opened, error) && request_hold_pen(request, session, error) &&
                    map_session_commit(session, state, files, error);
    return reloaded ? map_to_json(session, error) : NULL;
}

static const option RELOAD_OPTIONS[] = {
    {"base64", OPTION_TEXT, "The file as it now is.", .max = MOST_MAP_BODY_BYTES, .required = true},
    {"may_be_another", OPTION_FLAG,
     "It may be some other file, so the level must look like the map, whatever its name."},
    {"pen", OPTION_TEXT, "As for changing the map.", .max = 200},
    {"take_pen", OPTION_FLAG, "Take the pen from whoever has it."},
    {NULL},
};

const operation RELOAD_MAP = {"Read the map again from its file, which has changed.", reload_map, RELOAD_OPTIONS,
                              .stores = true, .most_body_bytes = MOST_MAP_BODY_BYTES};

static json_t *list_map_files(request *request, GError **error)
{
    g_autoptr(map_session) session = request_find_map(request, error);
    json_t *versions = session ? maps_list_files(request_store(request), session->id, error) : NULL;
    return versions ? json_pack("{s:o}", "versions", versions) : NULL;
}

const operation LIST_MAP_FILES = {"List the kept versions of a map's file, newest first.", list_map_files};
