/* Nodes that say where they are stay there. Others are laid out by minimising stress with stochastic gradient descent
 * (Zheng, Pawar and Goodman, 2019), so that distances on the page follow those in the graph. */
#include "content/graph_picture.h"

#include "content/graph.h"

#include <string.h>

/* A large graph has terms only for its edges and for some nodes' distances. */
enum { MOST_TERMS = 40000, FEWEST_PIVOTS = 6, ROUNDS = 30, MOST_DRAWN = 20000 };
static const double LAST_STEP = 0.05;

typedef struct point {
    double x, y;
} point;

typedef struct term {
    int one, other;
    double distance;
} term;

static int list_terms(const graph *graph, int pivots, term *terms)
{
    level_graph neighbours = graph_neighbours(graph);
    int nodes = neighbours.count;
    int *distances = arena_new(&graph->sample->arena, int, nodes);
    int *queue = arena_new(&graph->sample->arena, int, nodes);
    int count = 0;
    for (int i = 0; i < pivots; i++) {
        int pivot = (int)((gint64)i * nodes / pivots);
        graph_distances(&neighbours, pivot, memset(distances, -1, (size_t)nodes * sizeof(int)), queue);
        for (int node = pivots == nodes ? pivot + 1 : 0; node < nodes; node++)
            if (node != pivot)
                terms[count++] = (term){pivot, node, distances[node] < 0 ? 1 + sqrt(nodes) / 2 : distances[node]};
    }
    for (int i = 0; pivots < nodes && i < graph->parts.edge_count; i++)
        terms[count++] = (term){graph->parts.edges[i].from, graph->parts.edges[i].to, 1};
    return count;
}

static void minimise_stress(const graph *graph, point *points)
{
    int nodes = graph->parts.node_count;
    int pivots = MIN(nodes, MAX(MOST_TERMS / nodes, FEWEST_PIVOTS));
    term *terms = arena_new(&graph->sample->arena, term, pivots * nodes + graph->parts.edge_count);
    int count = list_terms(graph, pivots, terms);
    rng random = rng_new(0, 0);
    double longest = 1;
    for (int i = 0; i < count; i++)
        longest = fmax(longest, terms[i].distance);
    for (int node = 0; node < nodes; node++)
        points[node] = (point){rng_unit(&random), rng_unit(&random)};
    rng_shuffle(&random, terms, (size_t)count, sizeof *terms);
    for (int round = 0; round < ROUNDS; round++) {
        double step = longest * longest * pow(LAST_STEP / (longest * longest), round / (ROUNDS - 1.0));
        for (int i = 0; i < count; i++) {
            const term *pair = &terms[round % 2 ? i : count - 1 - i];
            point *one = &points[pair->one];
            point *other = &points[pair->other];
            point apart = {one->x - other->x, one->y - other->y};
            double length = sqrt(apart.x * apart.x + apart.y * apart.y) + 1e-9;
            double share = MIN(step / (pair->distance * pair->distance), 1) * (length - pair->distance) / (2 * length);
            *one = (point){one->x - share * apart.x, one->y - share * apart.y};
            *other = (point){other->x + share * apart.x, other->y + share * apart.y};
        }
    }
}

/* The long way lies across the page, with the first node to the left. */
static void turn_level(point *points, int count)
{
    point middle = {0};
    for (int i = 0; i < count; i++)
        middle = (point){middle.x + points[i].x / count, middle.y + points[i].y / count};
    point doubled = {0};
    for (int i = 0; i < count; i++) {
        point at = points[i] = (point){points[i].x - middle.x, points[i].y - middle.y};
        doubled = (point){doubled.x + at.x * at.x - at.y * at.y, doubled.y + 2 * at.x * at.y};
    }
    double angle = atan2(doubled.y, doubled.x) / 2;
    angle += points[0].x * cos(angle) + points[0].y * sin(angle) > 0 ? G_PI : 0;
    for (int i = 0; i < count; i++)
        points[i] = (point){points[i].x * cos(angle) + points[i].y * sin(angle),
                            points[i].y * cos(angle) - points[i].x * sin(angle)};
}

static bool take_given_places(const graph *graph, point *points)
{
    const rf_graph *parts = &graph->parts;
    for (int i = 0; i < parts->node_count; i++) {
        const json_t *node = json_array_get(json_object_get(graph->given, "nodes"), (size_t)i);
        points[i] = (point){json_get_number(node, "x", NAN), json_get_number(node, "y", NAN)};
        if (isnan(points[i].x + points[i].y))
            return false;
    }
    double length = 0;
    for (int i = 0; i < parts->edge_count; i++) {
        const rf_edge *edge = &parts->edges[i];
        length += hypot(points[edge->from].x - points[edge->to].x, points[edge->from].y - points[edge->to].y) /
                  parts->edge_count;
    }
    for (int i = 0; i < parts->node_count; i++)
        points[i] = (point){points[i].x / length, points[i].y / length};
    return length > 0 && isfinite(length);
}

static json_t *list_nodes(const graph *graph, const bool *is_reached)
{
    int count = graph->parts.node_count;
    point *points = arena_new(&graph->sample->arena, point, count);
    if (count > 0 && !take_given_places(graph, points)) {
        minimise_stress(graph, points);
        turn_level(points, count);
    }
    point corner = {INFINITY, INFINITY};
    for (int i = 0; i < count; i++)
        corner = (point){fmin(corner.x, points[i].x), fmin(corner.y, points[i].y)};
    json_t *nodes = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(nodes, json_pack("{s:o, s:o, s:o, s:s*, s:o*}", "x",
                                               json_measure(rint((points[i].x - corner.x) * 64) / 64), "y",
                                               json_measure(rint((points[i].y - corner.y) * 64) / 64), "label",
                                               json_text(graph->parts.names[i]), "role",
                                               graph->roles[i] ? LEVEL_ROLE_NAMES[graph->roles[i]] : NULL,
                                               "is_unreachable", is_reached && !is_reached[i] ? json_true() : NULL));
    return nodes;
}

json_t *graph_draw(rf_sample *sample, const void *data)
{
    const rf_graph *parts = data;
    if (parts->node_count + parts->edge_count > MOST_DRAWN)
        return json_pack("{s:s, s:o}", "kind", "text", "text",
                         json_sprintf("%d nodes and %d edges: too many to draw", parts->node_count, parts->edge_count));
    playthrough *played = graph_playthrough(data);
    const solution *shortest = playthrough_solution(played);
    json_t *way = json_array();
    for (int i = 0; shortest->places && i <= shortest->steps; i++)
        if (shortest->places[i] < parts->node_count)
            json_array_append_new(way, json_integer(shortest->places[i]));
    json_t *edges = json_array();
    for (int i = 0; i < parts->edge_count; i++)
        json_array_append_new(edges,
                              json_pack("{s:i, s:i, s:o*}", "from", parts->edges[i].from, "to", parts->edges[i].to,
                                        "is_door", parts->edges[i].is_door ? json_true() : NULL));
    return json_pack("{s:s, s:o, s:o, s:o, s:b}", "kind", "graph", "nodes",
                     list_nodes(data, playthrough_reached(played)), "edges", edges, "solution", way, "is_directed",
                     parts->is_directed);
}
