#include "voxel/pyramid.h"

#include <string.h>

/* One unaligned load holds this many cells of a line, wherever they start. */
enum { CELLS_A_LOAD = 56 };

enum { EDGES_A_LAYER = 2 * MAX_RADIUS + 2, SIGHTINGS_AHEAD = 3 };

typedef struct layer {
    sweep *sweep;
    pyramid *pyramid;
    int distance;
    const uint8_t *target, *opaque; /* the line that is straight ahead of the eye */
    ptrdiff_t step, to_next_layer;
    int eye_along;
    int first, last, bottom, top;   /* the offsets that are within the scene */
    const int32_t *edges;           /* by offset */
    int inner_square, outer_square; /* of offsets: beyond the first is the shell, and beyond the second nothing */
    sighting centre, across_unit, along_unit;
} layer;

/* The cells of a layer that a beam touches, as far as they are within the scene. */
typedef struct patch {
    int first, last, bottom, top;
    ptrdiff_t byte;
    int shift;
    uint64_t mask;
    bool meets_shell;
} patch;

int32_t *layer_edges_new(int radius)
{
    int32_t *all = g_new(int32_t, (size_t)(radius + 1) * EDGES_A_LAYER);
    for (int distance = 1; distance <= radius; distance++) {
        int32_t *edges = all + (ptrdiff_t)distance * EDGES_A_LAYER + MAX_RADIUS;
        for (int cell = 1; cell <= distance + 1; cell++) {
            edges[cell] = ((2 * cell - 1) * (SLOPE_ONE / 2) + distance - 1) / distance;
            edges[1 - cell] = 1 - edges[cell];
        }
    }
    return all;
}

static inline uint64_t load(const uint8_t *bytes)
{
    uint64_t bits;
    memcpy(&bits, bytes, sizeof bits);
    return GUINT64_FROM_LE(bits);
}

/* The patch's bits for the offsets from `low` to `high`, which may be none. */
static inline uint64_t rows_between(const patch *patch, int low, int high)
{
    int from = CLAMP(low - patch->bottom, 0, CELLS_A_LOAD);
    int end = CLAMP(high + 1 - patch->bottom, 0, CELLS_A_LOAD);
    return ((1ULL << end) - 1) & -(1ULL << from) & patch->mask;
}

static uint64_t rows_within(const patch *patch, int line, int square)
{
    int left = square - line * line;
    int reach = (int)sqrtf((float)MAX(left, 0));
    return left < 0 ? 0 : rows_between(patch, -reach, reach);
}

static inline uint64_t read_line(const layer *layer, const patch *patch, const uint8_t *plane, int line)
{
    uint64_t bits = load(plane + line * layer->step + patch->byte) >> patch->shift;
    return bits & (patch->meets_shell ? rows_within(patch, line, layer->outer_square) : patch->mask);
}

static inline void record_targets(const layer *layer, const patch *patch, beam beam)
{
    sweep *sweep = layer->sweep;
    int first = MAX(first_cell_from(beam.left, layer->distance), patch->first);
    int end = MIN(first_cell_from(beam.right + 1, layer->distance), patch->last + 1);
    uint64_t rows = rows_between(patch, first_cell_from(beam.low, layer->distance),
                                 first_cell_from(beam.high + 1, layer->distance) - 1);
    size_t needed = sweep->target_count + (size_t)(patch->last - patch->first + 1) * CELLS_A_LOAD + SIGHTINGS_AHEAD;
    if (G_UNLIKELY(needed > sweep->target_room)) {
        sweep->target_room = 2 * needed;
        sweep->targets = g_renew(sighting, sweep->targets, sweep->target_room);
    }
    sighting *next = sweep->targets + sweep->target_count;
    sighting unit = layer->along_unit;
    for (int line = first; line < end; line++) {
        uint64_t bits = read_line(layer, patch, layer->target, line) & rows;
        sighting start = layer->centre + (sighting)line * layer->across_unit + (sighting)patch->bottom * unit;
        /* A line shows few cells, but how few cannot be predicted, so several are written whether or not they exist. */
        do {
#pragma GCC unroll 3
            for (int i = 0; i < SIGHTINGS_AHEAD; i++) {
                *next = start + (sighting)__builtin_ctzll(bits | 1ULL << 63) * unit;
                next += bits != 0;
                bits &= bits - 1;
            }
        } while (bits);
    }
    sweep->target_count = (size_t)(next - sweep->targets);
}

/* An opaque cell of the shell can stand behind another shell cell, which is seen although its beam never escapes. */
static void add_shell_before(const layer *layer, beam stopped)
{
    int distance = layer->distance - 1;
    int radius = layer->sweep->radius;
    radials *shell = &layer->pyramid->shell;
    for (int line = first_cell_from(stopped.left, distance); line < first_cell_from(stopped.right + 1, distance);
         line++)
        for (int row = first_cell_from(stopped.low, distance); row < first_cell_from(stopped.high + 1, distance); row++)
            if (distance * distance + line * line + row * row > (radius - 1) * (radius - 1))
                radials_add(shell, distance, line, row);
}

static void look_before_shell(const layer *layer, const patch *patch, beam whole)
{
    const int32_t *edges = layer->edges;
    for (int line = patch->first; line <= patch->last; line++) {
        uint64_t bits = read_line(layer, patch, layer->opaque, line) & ~rows_within(patch, line, layer->inner_square);
        for (; bits; bits &= bits - 1) {
            int row = patch->bottom + __builtin_ctzll(bits);
            add_shell_before(layer, (beam){MAX(whole.left, edges[line]), MIN(whole.right, edges[line + 1] - 1),
                                           MAX(whole.low, edges[row]), MIN(whole.high, edges[row + 1] - 1)});
        }
    }
}

/* Beams that one block has cut alike are joined, or the list would only ever grow. */
static inline void pass_on(sweep *sweep, beam part)
{
    if (part.low > part.high)
        return;
    beam_list *next = &sweep->next;
    uint32_t *slot = &sweep->last_like[((uint32_t)part.low * 0x9e3779b1 + (uint32_t)part.high * 0x85ebca6b) >> 24];
    if (*slot < next->count) {
        beam *like = &next->at[*slot];
        if (((like->low ^ part.low) | (like->high ^ part.high) | ((like->right + 1) ^ part.left)) == 0) {
            like->right = part.right;
            return;
        }
    }
    *slot = (uint32_t)next->count;
    beam_list_add(next, part);
}

/* Passes on the gaps between the opaque cells of some lines that are all alike. */
static inline void pass_gaps(const layer *layer, const patch *patch, beam slice, uint64_t opaque)
{
    const int32_t *edges = layer->edges + patch->bottom;
    while (opaque) {
        uint64_t carried = opaque + (opaque & -opaque);
        pass_on(layer->sweep, (beam){slice.left, slice.right, slice.low, edges[__builtin_ctzll(opaque)] - 1});
        slice.low = edges[__builtin_ctzll(carried)];
        opaque &= carried;
    }
    pass_on(layer->sweep, slice);
}

static inline void cut(const layer *layer, const patch *patch, beam whole)
{
    beam slice = whole;
    /* Lines outside the scene are clear. */
    uint64_t pattern =
        whole.left < layer->edges[patch->first] ? 0 : read_line(layer, patch, layer->opaque, patch->first);
    int last = patch->last + (whole.right >= layer->edges[patch->last + 1]);
    for (int line = patch->first + (whole.left >= layer->edges[patch->first]); line <= last; line++) {
        uint64_t opaque = line > patch->last ? 0 : read_line(layer, patch, layer->opaque, line);
        if (opaque == pattern)
            continue;
        slice.right = layer->edges[line] - 1;
        pass_gaps(layer, patch, slice, pattern);
        slice.left = layer->edges[line];
        pattern = opaque;
    }
    slice.right = whole.right;
    pass_gaps(layer, patch, slice, pattern);
}

static inline int farthest_square(int low, int high)
{
    return MAX(low * low, high * high);
}

static inline int nearest_square(int low, int high)
{
    int nearest = CLAMP(0, low, high);
    return nearest * nearest;
}

static inline bool any_in(const layer *layer, const patch *patch, const uint8_t *plane)
{
    const uint8_t *lines = plane + patch->byte;
    __builtin_prefetch(lines + patch->first * layer->step + layer->to_next_layer);
    uint64_t bits = load(lines + patch->first * layer->step) | load(lines + patch->last * layer->step);
    for (int line = patch->first + 1; line < patch->last; line++)
        bits |= load(lines + line * layer->step);
    return bits >> patch->shift & patch->mask;
}

static void cross_in_halves(const layer *layer, beam whole);

static inline __attribute__((always_inline)) void cross(const layer *layer, beam beam)
{
    patch patch = {MAX(cell_at_slope(beam.left, layer->distance), layer->first),
                   MIN(cell_at_slope(beam.right, layer->distance), layer->last),
                   MAX(cell_at_slope(beam.low, layer->distance), layer->bottom),
                   MIN(cell_at_slope(beam.high, layer->distance), layer->top)};
    if (patch.first > patch.last || patch.bottom > patch.top) {
        beam_list_add(&layer->sweep->escaped, beam);
        return;
    }
    if (patch.top - patch.bottom >= CELLS_A_LOAD) {
        cross_in_halves(layer, beam);
        return;
    }
    patch.byte = (layer->eye_along + patch.bottom) >> 3;
    patch.shift = (layer->eye_along + patch.bottom) & 7;
    patch.mask = (2ULL << (patch.top - patch.bottom)) - 1;

    if (!any_in(layer, &patch, layer->target)) {
        beam_list_add(&layer->sweep->next, beam);
    } else if (farthest_square(patch.first, patch.last) + farthest_square(patch.bottom, patch.top) <=
               layer->inner_square) {
        record_targets(layer, &patch, beam);
        if (any_in(layer, &patch, layer->opaque))
            cut(layer, &patch, beam);
        else
            beam_list_add(&layer->sweep->next, beam);
    } else if (nearest_square(patch.first, patch.last) + nearest_square(patch.bottom, patch.top) >
               layer->outer_square) {
        beam_list_add(&layer->sweep->escaped, beam);
    } else {
        struct patch rim = patch;
        rim.meets_shell = true;
        record_targets(layer, &rim, beam);
        if (layer->distance > 1)
            look_before_shell(layer, &rim, beam);
        cut(layer, &rim, beam);
    }
}

/* At a round slope, so that the halves of neighbouring beams can be joined. */
__attribute__((noinline)) static void cross_in_halves(const layer *layer, beam whole)
{
    int32_t middle = ((whole.low + whole.high) / 2 + SLOPE_ONE / 16) & -(SLOPE_ONE / 8);
    beam halves[] = {{whole.left, whole.right, whole.low, middle - 1}, {whole.left, whole.right, middle, whole.high}};
    for (size_t i = 0; i < G_N_ELEMENTS(halves); i++)
        cross(layer, halves[i]);
}

__attribute__((flatten)) void layer_cross(sweep *sweep, pyramid *pyramid, int distance)
{
    const int *axis = pyramid->axis;
    const int *eye = pyramid->eye;
    const ptrdiff_t *step = pyramid->planes->step;
    ptrdiff_t ahead =
        (eye[OUTWARD] + pyramid->sign * distance) * step[axis[OUTWARD]] + eye[ACROSS_LINES] * step[axis[ACROSS_LINES]];
    sighting at_eye = MAX_RADIUS | MAX_RADIUS << SIGHTING_BITS | MAX_RADIUS << 2 * SIGHTING_BITS;
    const layer layer = {
        .sweep = sweep,
        .pyramid = pyramid,
        .distance = distance,
        .target = pyramid->planes->target + ahead,
        .opaque = pyramid->planes->opaque + ahead,
        .step = step[axis[ACROSS_LINES]],
        .to_next_layer = pyramid->sign * step[axis[OUTWARD]],
        .eye_along = eye[ALONG_LINES],
        .first = -eye[ACROSS_LINES],
        .last = pyramid->size[ACROSS_LINES] - 1 - eye[ACROSS_LINES],
        .bottom = -eye[ALONG_LINES],
        .top = pyramid->size[ALONG_LINES] - 1 - eye[ALONG_LINES],
        .edges = sweep->edges + (ptrdiff_t)distance * EDGES_A_LAYER + MAX_RADIUS,
        .inner_square = (sweep->radius - 1) * (sweep->radius - 1) - distance * distance,
        .outer_square = sweep->radius * sweep->radius - distance * distance,
        .centre = at_eye + ((sighting)(pyramid->sign * distance) << axis[OUTWARD] * SIGHTING_BITS),
        .across_unit = 1U << axis[ACROSS_LINES] * SIGHTING_BITS,
        .along_unit = 1U << axis[ALONG_LINES] * SIGHTING_BITS,
    };
    beam_list open = sweep->open;
    sweep->next.count = 0;
    for (size_t i = 0; i < open.count; i++)
        cross(&layer, open.at[i]);
    sweep->open = sweep->next;
    sweep->next = open;
}
