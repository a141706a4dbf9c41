/* Graphs as content: rooms and their doors, quests, road maps. */
#include "content/graph.h"

#include "content/content.h"
#include "content/graph_metrics.h"
#include "content/graph_picture.h"
#include "grid/roles.h"

#include <string.h>
#include <xxhash.h>

rf_graph *rf_graph_new(rf_sample *sample)
{
    graph *made = arena_new0(&sample->arena, graph, 1);
    made->sample = sample;
    return &made->parts;
}

/* A list is full whenever its count is a power of two. */
static void *with_room(rf_sample *sample, void *items, int count, size_t size)
{
    if (count & (count - 1))
        return items;
    void *larger = arena_alloc(&sample->arena, (size_t)MAX(2 * count, 1) * size);
    return count > 0 ? memcpy(larger, items, (size_t)count * size) : larger;
}

int rf_graph_add_node(rf_graph *graph, const char *name)
{
    struct graph *own = (struct graph *)graph;
    if (graph->node_count == GRAPH_MAX_NODES)
        rf_fail(own->sample, "a graph may have at most %d nodes", GRAPH_MAX_NODES);
    name = name ?: "";
    graph->names = (const char **)with_room(own->sample, (void *)graph->names, graph->node_count, sizeof *graph->names);
    own->roles = with_room(own->sample, own->roles, graph->node_count, sizeof *own->roles);
    graph->names[graph->node_count] =
        memcpy(arena_alloc(&own->sample->arena, strlen(name) + 1), name, strlen(name) + 1);
    own->roles[graph->node_count] = roles_find(own->sample->roles, name);
    return graph->node_count++;
}

void rf_graph_add_edge(rf_graph *graph, int from, int to)
{
    rf_sample *sample = ((struct graph *)graph)->sample;
    if (graph->edge_count == GRAPH_MAX_EDGES)
        rf_fail(sample, "a graph may have at most %d edges", GRAPH_MAX_EDGES);
    if (MIN(from, to) < 0 || MAX(from, to) >= graph->node_count)
        rf_fail(sample, "the edge from %d to %d leads to no node: there are %d, numbered from 0", from, to,
                graph->node_count);
    graph->edges = with_room(sample, graph->edges, graph->edge_count, sizeof *graph->edges);
    graph->edges[graph->edge_count++] = (rf_edge){from, to};
}

void rf_graph_add_door(rf_graph *graph, int from, int to)
{
    rf_graph_add_edge(graph, from, to);
    graph->edges[graph->edge_count - 1].is_door = true;
}

bool graph_has_role(const graph *graph, level_role role)
{
    return graph->roles && memchr(graph->roles, (int)role, (size_t)graph->parts.node_count);
}

/* A counting sort of `count` steps, each a pair of places. */
static level_graph from_steps(arena *scratch, int places, const int *steps, int count)
{
    int *first = arena_new0(scratch, int, places + 2);
    int *next = arena_new(scratch, int, count);
    for (ptrdiff_t i = 0; i < count; i++)
        first[steps[2 * i] + 2]++;
    for (int place = 0; place < places; place++)
        first[place + 2] += first[place + 1];
    for (ptrdiff_t i = 0; i < count; i++)
        next[first[steps[2 * i] + 1]++] = steps[2 * i + 1];
    return (level_graph){places, first, next};
}

static int *add_step(int *end, int from, int to, bool is_one_way)
{
    return mempcpy(end, (int[]){from, to, to, from}, (is_one_way ? 2 : 4) * sizeof(int));
}

level_graph graph_neighbours(const graph *graph)
{
    const rf_graph *parts = &graph->parts;
    int *steps = arena_new(&graph->sample->arena, int, 4 * parts->edge_count);
    int *end = steps;
    for (int i = 0; i < parts->edge_count; i++)
        end = add_step(end, parts->edges[i].from, parts->edges[i].to, false);
    return from_steps(&graph->sample->arena, parts->node_count, steps, 2 * parts->edge_count);
}

int graph_distances(const level_graph *neighbours, int from, int *distances, int *queue)
{
    int count = 1;
    distances[queue[0] = from] = 0;
    for (int i = 0; i < count; i++)
        for (int step = neighbours->first[queue[i]]; step < neighbours->first[queue[i] + 1]; step++)
            if (distances[neighbours->next[step]] < 0)
                distances[queue[count++] = neighbours->next[step]] = distances[queue[i]] + 1;
    return count;
}

playthrough *graph_playthrough(const graph *graph)
{
    const rf_graph *parts = &graph->parts;
    arena *scratch = &graph->sample->arena;
    int *steps = arena_new(scratch, int, 8 * parts->edge_count);
    int *end = steps;
    uint8_t *roles = arena_new(scratch, uint8_t, parts->node_count + parts->edge_count);
    for (int node = 0; node < parts->node_count; node++)
        roles[node] = graph->roles[node];
    for (int i = 0; i < parts->edge_count; i++) {
        int middle = parts->node_count + i;
        roles[middle] = parts->edges[i].is_door ? DOOR_ROLE : PLAIN_ROLE;
        end = add_step(end, parts->edges[i].from, middle, parts->is_directed);
        end = add_step(end, middle, parts->edges[i].to, parts->is_directed);
    }
    playthrough *played = arena_new(scratch, playthrough, 1);
    *played = (playthrough){graph->sample,
                            from_steps(scratch, parts->node_count + parts->edge_count, steps, (int)(end - steps) / 2)};
    played->graph.roles = roles;
    played->graph.is_directed = parts->is_directed;
    return played;
}

static json_t *to_json(const void *data)
{
    const graph *graph = data;
    if (graph->given)
        return json_incref((json_t *)graph->given);
    json_t *nodes = json_array();
    for (int i = 0; i < graph->parts.node_count; i++)
        json_array_append_new(nodes, json_text(graph->parts.names[i]));
    json_t *edges = json_array();
    for (const rf_edge *edge = graph->parts.edges; json_array_size(edges) < (size_t)graph->parts.edge_count; edge++)
        json_array_append_new(edges, json_pack("{s:i, s:i, s:o*}", "from", edge->from, "to", edge->to, "door",
                                               edge->is_door ? json_true() : NULL));
    return json_pack("{s:o, s:o, s:o*}", "nodes", nodes, "edges", edges, "directed",
                     graph->parts.is_directed ? json_true() : NULL);
}

static uint64_t hash(const void *data)
{
    json_auto_t *value = to_json(data);
    g_autofree char *text = json_dumps(value, JSON_COMPACT | JSON_SORT_KEYS);
    return XXH3_64bits(text, strlen(text));
}

const content_kind GRAPH_CONTENT = {"graph", graph_add_metrics,  graph_measure,     graph_draw,
                                    hash,    .read = graph_read, .to_json = to_json};
