/* What the server says of itself. The documents are made from the declarations that check requests, and from
 * replies.ts. */
#include "api/operations.h"
#include "api/routes.h"
#include "base/assets.h"

#include <string.h>

static json_t *get_health(request *request, GError **error)
{
    return json_pack("{s:s, s:s}", "status", "ok", "version", RANGEFINDER_VERSION);
}

const operation GET_HEALTH = {"Say that the server is up.", get_health};

static json_t *list_analyses(request *request, GError **error)
{
    json_t *list = json_object();
    for (const analysis *const *each = ANALYSES; *each; each++) {
        const option *lists[ANALYSIS_OPTION_LISTS];
        analysis_option_lists(*each, NULL, lists);
        json_object_set_new(list, (*each)->name,
                            json_pack("{s:s, s:s, s:o}", "summary", (*each)->summary, "reading", (*each)->reading,
                                      "options", options_schema(lists)));
    }
    return list;
}

const operation LIST_ANALYSES = {"List the kinds of analysis, with their options.", list_analyses};

static json_t *describe_parameters(const route *route, json_t *query_schema)
{
    json_t *parameters = json_array();
    const char *opening = strchr(route->path, '{');
    if (opening)
        json_array_append_new(parameters,
                              json_pack("{s:s%, s:s, s:b, s:{s:s}}", "name", opening + 1, strcspn(opening + 1, "}"),
                                        "in", "path", "required", true, "schema", "type", "string"));
    const char *name;
    json_t *schema;
    json_object_foreach(json_object_get(query_schema, "properties"), name, schema)
        json_array_append_new(parameters, json_pack("{s:s, s:s, s:O}", "name", name, "in", "query", "schema", schema));
    return parameters;
}

/* As replies.ts has it. */
static char *reply_key(const route *route)
{
    const char *path = route->path + strlen("/api/");
    const char *closing = strchr(path, '}');
    return g_strdup_printf("%s %.*s%s", route->method, (int)strcspn(path, "{") + (closing != NULL), path,
                           closing ?: "");
}

static json_t *describe_route(const route *route, const json_t *responses)
{
    g_autofree char *key = reply_key(route);
    const operation *operation = route->operation;
    json_auto_t *schema =
        operation->schema ? operation->schema() : options_schema((const option *const[]){operation->options, NULL});
    bool has_body = !g_str_equal(route->method, "GET") && (operation->schema || operation->options);
    json_t *described =
        json_pack("{s:s, s:s, s:o, s:{s:O*, s:O}}", "summary", operation->summary, "x-role", ROLE_NAMES[route->role],
                  "parameters", describe_parameters(route, has_body ? NULL : schema), "responses", "200",
                  json_object_get(responses, key), "default", json_object_get(responses, "default"));
    if (has_body)
        json_object_set_new(described, "requestBody",
                            json_pack("{s:{s:{s:O}}}", "content", "application/json", "schema", schema));
    if (operation->takes_form)
        json_object_set_new(json_object_get(json_object_get(described, "requestBody"), "content"),
                            "multipart/form-data",
                            json_pack("{s:{s:s, s:{s:{s:s, s:{s:s, s:s}}}}}", "schema", "type", "object", "properties",
                                      "files", "type", "array", "items", "type", "string", "format", "binary"));
    if (route->scope == SCOPE_ANYONE)
        json_object_set_new(described, "security", json_array());
    return described;
}

static json_t *get_openapi(request *request, GError **error)
{
    json_auto_t *declared = json_loads(asset_find("openapi/responses.json")->start, 0, NULL);
    json_t *paths = json_object();
    for (const route *each = ROUTES; each->method; each++) {
        if (!json_object_get(paths, each->path))
            json_object_set_new(paths, each->path, json_object());
        g_autofree char *method = g_ascii_strdown(each->method, -1);
        json_object_set_new(json_object_get(paths, each->path), method,
                            describe_route(each, json_object_get(declared, "responses")));
    }
    return json_pack("{s:s, s:{s:s, s:s}, s:o, s:{s:O, s:{s:{s:s, s:s}}}, s:[{s:[]}]}", "openapi", "3.1.0", "info",
                     "title", "Rangefinder", "version", RANGEFINDER_VERSION, "paths", paths, "components", "schemas",
                     json_object_get(declared, "schemas"), "securitySchemes", "token", "type", "http", "scheme",
                     "bearer", "security", "token");
}

const operation GET_OPENAPI = {"Describe this API as an OpenAPI document.", get_openapi};
