/* All that is seen from a place, found without casting a ray.
 *
 * Space is cut into six pyramids about the eye. Each is swept outward a layer at a time, with a list of beams: the
 * rectangles of slopes that nothing has blocked yet. A layer's opaque cells cut the beams that cross it.
 *
 *                         . :  |
 *                   . : : : :  |   a beam that passes
 *             . : : : : # . .
 *     eye  o  : : : : : #          a block, and its shadow
 *             ' : : : : : : :  |
 *                   ' : : : :  |   another
 *          0  1 2 3 4 5 6 7 8      layer
 *
 * A cell is seen if a beam holds its own slope when it reaches the cell's layer. Beams that last see the sky. */
#pragma once

#include "voxel/scene.h"
#include "voxel/sky.h"

enum { SIGHTING_BITS = 10 };

/* A cell's offsets from the eye, each plus MAX_RADIUS, with x in the low bits. */
typedef uint32_t sighting;

static inline int sighting_offset(sighting seen, int axis)
{
    return (int)(seen >> axis * SIGHTING_BITS & ((1 << SIGHTING_BITS) - 1)) - MAX_RADIUS;
}

/* It lasts until the sweep is used again. */
typedef struct sight {
    const sighting *targets; /* each block and head that is seen, once */
    size_t target_count;
    radials shell; /* the cells at the edge of sight that are seen, and are not opaque */
} sight;

typedef struct sweep sweep;

sweep *sweep_new(const scene *scene, int radius);

/* The eye is a cell of the scene, in its coordinates. */
sight sweep_look(sweep *sweep, place eye);

void sweep_free(sweep *sweep);
