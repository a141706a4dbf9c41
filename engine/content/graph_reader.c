/* A graph from JSON: {nodes, edges, directed, first_index}.
 *
 * A node is a name, a number or an object. An edge is [from, to], perhaps with "door" after them, or an object. Its
 * ends are nodes' ids where they have any, and otherwise their names or their positions, counted from `first_index`. */
#include "base/text.h"
#include "content/graph.h"
#include "content/values.h"
#include "grid/roles.h"

static const char *const LABEL_KEYS[] = {"role", "type", "kind", "label", "name", "id", NULL};

/* What an id is looked up by. Text and numbers are kept apart. */
static char *key_of(const json_t *id)
{
    return json_is_number(id) ? g_strdup(number_text(json_number_value(id)).text) : json_to_text(id);
}

static level_role role_of(const rf_sample *sample, const json_t *item)
{
    for (const char *const *key = LABEL_KEYS; *key; key++) {
        level_role role = roles_find(sample->roles, json_get_text(item, *key, ""));
        if (role != PLAIN_ROLE)
            return role;
    }
    for (level_role role = START_ROLE; role < ROLE_COUNT; role++)
        if (json_get_flag(item, LEVEL_ROLE_NAMES[role]))
            return role;
    if (json_get_flag(item, "locked") || json_get_flag(item, "lock"))
        return DOOR_ROLE;
    return roles_find(sample->roles, json_string_value(item) ?: "");
}

static void add_node(graph *graph, const json_t *node, json_t *positions)
{
    const json_t *label = json_is_object(node) ? NULL : node;
    for (const char *const *key = (const char *const[]){"label", "name", "type", "kind", "role", "id", NULL};
         !label && *key; key++)
        label = json_object_get(node, *key);
    int added = rf_graph_add_node(&graph->parts, json_is_number(label) ? number_text(json_number_value(label)).text
                                                                       : json_string_value(label));
    graph->roles[added] = graph->roles[added] ?: role_of(graph->sample, node);
    const json_t *id = json_is_object(node) ? json_object_get(node, "id") ?: json_object_get(node, "name") : node;
    g_autofree char *key = id ? key_of(id) : NULL;
    /* -1 marks an id that several nodes have. */
    if (key)
        json_object_set_new(positions, key, json_integer(json_object_get(positions, key) ? -1 : added));
}

static int find_node(const graph *graph, const json_t *positions, bool has_numbers, const json_t *end, size_t edge)
{
    char spelled[80];
    g_autofree char *key = end ? key_of(end) : g_strdup("nothing");
    gint64 first = json_get_integer(graph->given, "first_index", 0);
    double found = json_is_number(end) && !has_numbers ? json_number_value(end) - (double)first
                                                       : json_get_number(positions, key, NAN);
    if (found >= 0 && found < graph->parts.node_count && found == floor(found))
        return (int)found;
    g_strlcpy(spelled, key, sizeof spelled);
    g_clear_pointer(&key, g_free);
    if (json_is_number(end) && !has_numbers)
        rf_fail(graph->sample, "edge %zu leads to %s, and there is no such node: the %d nodes are numbered from %ld",
                edge + 1, spelled, graph->parts.node_count, first);
    rf_fail(graph->sample, "edge %zu leads to %s, and %s", edge + 1, spelled,
            found < 0 ? "several nodes have that name" : "there is no such node");
}

static const json_t *end_of(const json_t *edge, size_t position, const char *key, const char *other_key)
{
    return json_array_get(edge, position) ?: json_object_get(edge, key) ?: json_object_get(edge, other_key);
}

const void *graph_read(rf_sample *sample, const json_t *value)
{
    const json_t *nodes = json_object_get(value, "nodes");
    const json_t *edges = json_object_get(value, "edges") ?: json_object_get(value, "links");
    if (!json_is_array(nodes) || !json_is_array(edges))
        value_refuse(sample, value, "a graph, with lists of nodes and edges,");
    graph *made = (graph *)rf_graph_new(sample);
    made->given = value;
    made->parts.is_directed = json_get_flag(value, "directed");
    json_t *positions = sample_keep(sample, json_object());
    bool has_numbers = false;
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        const json_t *node = json_array_get(nodes, i);
        add_node(made, node, positions);
        has_numbers |= json_is_number(node) || json_is_number(json_object_get(node, "id"));
    }
    for (size_t i = 0; i < json_array_size(edges); i++) {
        const json_t *edge = json_array_get(edges, i);
        int from = find_node(made, positions, has_numbers, end_of(edge, 0, "from", "source"), i);
        int to = find_node(made, positions, has_numbers, end_of(edge, 1, "to", "target"), i);
        bool is_door = role_of(sample, json_array_get(edge, 2) ?: edge) == DOOR_ROLE;
        (is_door ? rf_graph_add_door : rf_graph_add_edge)(&made->parts, from, to);
    }
    return made;
}
