/* What the files on graphs share. */
#pragma once

#include "content/playthrough.h"

enum { GRAPH_MAX_NODES = 200000, GRAPH_MAX_EDGES = 1000000 };

/* Every rf_graph is the start of one of these. */
typedef struct graph {
    rf_graph parts;
    rf_sample *sample;
    uint8_t *roles;
    const json_t *given; /* the JSON that it was read from, or NULL */
} graph;

/* As a content kind's `read`. */
const void *graph_read(rf_sample *sample, const json_t *value);

bool graph_has_role(const graph *graph, level_role role);

/* Its nodes as places, with every edge walkable both ways and no roles. */
level_graph graph_neighbours(const graph *graph);

/* Writes the steps to each node that can be reached, where `distances` must hold -1. It lists those in `queue`, the
 * nearest first, and gives how many they are. */
int graph_distances(const level_graph *neighbours, int from, int *distances, int *queue);

/* Its places are the nodes and then the edges, since an edge can be a door. So a solution has twice the steps. */
playthrough *graph_playthrough(const graph *graph);
