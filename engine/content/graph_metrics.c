#include "content/graph_metrics.h"

#include "content/graph.h"

#include <string.h>

/* The first two make the first plot, so they are those that vary where the size is a parameter. */
enum { DIAMETER, LEAVES, NODES, EDGES, COMPONENTS, CYCLES, MOST_EDGES, FIRST_OF_PLAYTHROUGH };

static const metric METRICS[] = {
    [NODES] = {"nodes", "How many nodes there are.", 0, NAN, true},
    [EDGES] = {"edges", "How many edges there are.", 0, NAN, true},
    [COMPONENTS] = {"components", "How many separate parts there are.", 0, NAN, true},
    [CYCLES] = {"cycles", "How many independent loops there are: edges, less nodes, plus components.", 0, NAN, true},
    [DIAMETER] = {"diameter", "The most steps between two nodes that are connected.", 0, NAN, true},
    [LEAVES] = {"leaves", "How many nodes have exactly one edge.", 0, NAN, true},
    [MOST_EDGES] = {"max_degree", "The most edges at one node.", 0, NAN, false},
    {NULL},
};

GArray *graph_add_metrics(json_t *description, const content_traits *traits)
{
    GArray *list = content_add_stock_metrics(description, METRICS);
    for (int i = 0; i < PLAYTHROUGH_METRIC_COUNT; i++) {
        metric about = PLAYTHROUGH_METRICS[i];
        about.is_default = traits->has_roles;
        content_add_stock_metric(list, description, &about, &(int){FIRST_OF_PLAYTHROUGH + i});
    }
    return list;
}

typedef struct graph_cache {
    level_graph neighbours;
    playthrough *played;
    int *distances, *queue; /* scratch */
} graph_cache;

static int count_components(const graph_cache *cache)
{
    int count = 0;
    memset(cache->distances, -1, (size_t)cache->neighbours.count * sizeof(int));
    for (int node = 0; node < cache->neighbours.count; node++)
        count +=
            cache->distances[node] < 0 && graph_distances(&cache->neighbours, node, cache->distances, cache->queue);
    return count;
}

/* Takes and Kosters's bounds: a search from one node limits every other's eccentricity, so few need a search of their
 * own. The next is in turn the one that may be furthest out, and the one that is nearest the middle. */
static int diameter(const graph_cache *cache, arena *scratch)
{
    int count = cache->neighbours.count;
    int *upper = memset(arena_new(scratch, int, count), 0x7f, (size_t)count * sizeof(int));
    int *lower = arena_new0(scratch, int, count);
    memset(cache->distances, -1, (size_t)count * sizeof(int));
    int longest = 0;
    for (int first = 0; first < count; first++)
        for (int from = first, round = 0; upper[first] > longest || round > 0; round++) {
            int reached = graph_distances(&cache->neighbours, from, cache->distances, cache->queue);
            int eccentricity = cache->distances[cache->queue[reached - 1]];
            longest = MAX(longest, eccentricity);
            int outer = from;
            int inner = -1;
            for (int i = 0; i < reached; i++) {
                int node = cache->queue[i];
                int distance = cache->distances[node];
                cache->distances[node] = -1;
                upper[node] = MIN(upper[node], eccentricity + distance);
                lower[node] = MAX(lower[node], MAX(distance, eccentricity - distance));
                outer = upper[node] > upper[outer] ? node : outer;
                inner = lower[node] < upper[node] && (inner < 0 || lower[node] < lower[inner]) ? node : inner;
            }
            if (upper[outer] <= longest)
                break;
            from = round % 2 && inner >= 0 ? inner : outer;
        }
    return longest;
}

static int measure_degrees(const level_graph *neighbours, int metric)
{
    int leaves = 0;
    int most = 0;
    for (int node = 0; node < neighbours->count; node++) {
        int degree = neighbours->first[node + 1] - neighbours->first[node];
        leaves += degree == 1;
        most = MAX(most, degree);
    }
    return metric == LEAVES ? leaves : most;
}

double graph_measure(rf_sample *sample, const void *data, const GArray *list, size_t index, void **cache)
{
    const rf_graph *parts = data;
    if (!*cache)
        *(graph_cache *)(*cache = arena_new(&sample->arena, graph_cache, 1)) =
            (graph_cache){graph_neighbours(data), NULL, arena_new(&sample->arena, int, parts->node_count + 1),
                          arena_new(&sample->arena, int, parts->node_count + 1)};
    graph_cache *known = *cache;
    int metric = g_array_index(list, int, index);
    switch (metric) {
    case NODES:
        return parts->node_count;
    case EDGES:
        return parts->edge_count;
    case COMPONENTS:
        return count_components(known);
    case CYCLES:
        return parts->edge_count - parts->node_count + count_components(known);
    case DIAMETER:
        return parts->node_count > 0 ? diameter(known, &sample->arena) : NAN;
    case LEAVES:
    case MOST_EDGES:
        return measure_degrees(&known->neighbours, metric);
    default:
        if (!graph_has_role(data, START_ROLE) || !graph_has_role(data, EXIT_ROLE))
            sample_remark(sample, "A graph with no start or no exit is not solvable, and some have none. The option "
                                  "\"roles\" says which nodes they are: start=hall,exit=boss");
        known->played = known->played ?: graph_playthrough(data);
        double value = playthrough_measure(known->played, metric - FIRST_OF_PLAYTHROUGH, parts->node_count);
        return metric - FIRST_OF_PLAYTHROUGH == METRIC_SOLUTION_LENGTH ? value / 2 : value;
    }
}
