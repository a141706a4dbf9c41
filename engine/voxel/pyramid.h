/* Between the two halves of the sweep: sweep.c chooses which beams cross which layers, and layer.c takes them across.
 */
#pragma once

#include "voxel/sweep.h"

enum { MERGE_SLOTS = 256 };

typedef struct beam_list {
    beam *at;
    size_t count, room;
} beam_list;

static inline void beam_list_reserve(beam_list *list, size_t more)
{
    if (G_UNLIKELY(list->count + more > list->room)) {
        list->room = 2 * (list->count + more);
        list->at = g_renew(beam, list->at, list->room);
    }
}

static inline void beam_list_add(beam_list *list, beam added)
{
    beam_list_reserve(list, 1);
    list->at[list->count++] = added;
}

/* A pyramid's three directions. */
enum { OUTWARD, ACROSS_LINES, ALONG_LINES };

typedef struct pyramid {
    const bit_planes *planes;
    int axis[3], sign; /* which of x, y and z each direction is, and which way the layers go */
    int eye[3], size[3];
    radials shell; /* with offsets in these directions */
} pyramid;

struct sweep {
    const scene *scene;
    int radius;
    sky *sky;
    int32_t *edges; /* the least slope in each cell of each layer */
    beam_list open, next, resting, escaped;
    uint32_t last_like[MERGE_SLOTS]; /* by a hash of `low` and `high`: where in `next` such a beam last went */
    sighting *targets;
    size_t target_count, target_room;
};

int32_t *layer_edges_new(int radius);

/* Records what the open beams see in a layer, and leaves open what passes it. */
void layer_cross(sweep *sweep, pyramid *pyramid, int distance);
