#include "voxel/pyramid.h"

enum { X, Y, Z };

/* A cell that two pyramids share belongs to x before z, and to z before y. The open sky above comes first, since it
 * usually settles the longest radial at once. */
static const struct {
    int axis[3];
    beam slopes;
} SHAPES[] = {
    {{Y, Z, X}, {1 - SLOPE_ONE, SLOPE_ONE - 1, 1 - SLOPE_ONE, SLOPE_ONE - 1}},
    {{X, Z, Y}, {-SLOPE_ONE, SLOPE_ONE, -SLOPE_ONE, SLOPE_ONE}},
    {{Z, X, Y}, {1 - SLOPE_ONE, SLOPE_ONE - 1, -SLOPE_ONE, SLOPE_ONE}},
};

sweep *sweep_new(const scene *scene, int radius)
{
    sweep *created = g_new(sweep, 1);
    *created = (sweep){scene, radius, sky_new(radius), layer_edges_new(radius)};
    return created;
}

/* The last layer that is within both the scene and the radius. */
static int last_layer(const sweep *sweep, const pyramid *pyramid)
{
    int to_edge = pyramid->sign > 0 ? pyramid->size[OUTWARD] - 1 - pyramid->eye[OUTWARD] : pyramid->eye[OUTWARD];
    return MIN(to_edge, sweep->radius);
}

/* The last layer above the eye in which anything rises into the pyramid. */
static int last_layer_overhead(const scene *scene, place eye, int most)
{
    int last = 0;
    for (int z = MAX(eye.z - most, 0) & -TILE_SIDE; z <= MIN(eye.z + most, scene->size.z - 1); z += TILE_SIDE) {
        const int16_t *tops = scene->tile_tops + (ptrdiff_t)(z >> TILE_SHIFT) * scene->tiles_across;
        int away_in_z = MAX(z - eye.z, eye.z - (z + TILE_SIDE - 1));
        for (int x = MAX(eye.x - most, 0) & -TILE_SIDE; x <= MIN(eye.x + most, scene->size.x - 1); x += TILE_SIDE) {
            int rise = tops[x >> TILE_SHIFT] - eye.y;
            int away = MAX(away_in_z, MAX(x - eye.x, eye.x - (x + TILE_SIDE - 1)));
            last = rise >= away ? MAX(last, rise) : last;
        }
    }
    return MIN(last, most);
}

static void sweep_vertically(sweep *sweep, pyramid *pyramid, place eye)
{
    int last = last_layer(sweep, pyramid);
    for (int distance = 1; distance <= last && sweep->open.count > 0; distance++) {
        layer_cross(sweep, pyramid, distance);
        /* Under a roof there is no need to look farther. */
        if (distance == TILE_SIDE && pyramid->sign > 0 && sweep->open.count > 0)
            last = last_layer_overhead(sweep->scene, eye, last);
    }
}

/* Lets the beams that clear a row of tiles rest until the next one, and wakes those that do not. */
static void sort_beams(sweep *sweep, const pyramid *pyramid, int near, int far)
{
    const scene *scene = sweep->scene;
    ptrdiff_t steps[] = {[X] = 1, [Z] = scene->tiles_across};
    ptrdiff_t step = steps[pyramid->axis[ACROSS_LINES]];
    int row = (pyramid->eye[OUTWARD] + pyramid->sign * near) >> TILE_SHIFT;
    const int16_t *tops = scene->tile_tops + row * steps[pyramid->axis[OUTWARD]];
    int eye = pyramid->eye[ACROSS_LINES];
    int edge = pyramid->size[ACROSS_LINES] - 1;

    beam_list *resting = &sweep->resting;
    beam_list *open = &sweep->open;
    beam_list_reserve(resting, open->count);
    for (size_t i = 0; i < open->count; i++)
        resting->at[resting->count++] = open->at[i];
    size_t count = resting->count;
    open->count = 0;
    beam_list_reserve(open, count);
    beam_list_reserve(&sweep->escaped, count);
    beam *awake = open->at;
    beam *asleep = resting->at;
    beam *escaped = sweep->escaped.at + sweep->escaped.count;
    for (size_t i = 0; i < count; i++) {
        beam beam = resting->at[i];
        int first = eye + cell_at_slope(beam.left, beam.left < 0 ? far : near);
        int last = eye + cell_at_slope(beam.right, beam.right > 0 ? far : near);
        int lowest = pyramid->eye[ALONG_LINES] + cell_at_slope(beam.low, beam.low < 0 ? far : near);
        bool has_left = (first > edge) | (last < 0) | (lowest >= pyramid->size[ALONG_LINES]);
        first = CLAMP(first, 0, edge) >> TILE_SHIFT;
        last = CLAMP(last, 0, edge) >> TILE_SHIFT;
        int top = MAX(MAX(tops[first * step], tops[last * step]), tops[(first + last) / 2 * step]);
        for (int tile = first + 1; last - first > 2 && tile < last; tile++)
            top = MAX(top, tops[tile * step]);
        *awake = *asleep = *escaped = beam;
        awake += !has_left & (lowest <= top);
        asleep += !has_left & (lowest > top);
        escaped += has_left;
    }
    open->count = (size_t)(awake - open->at);
    resting->count = (size_t)(asleep - resting->at);
    sweep->escaped.count = (size_t)(escaped - sweep->escaped.at);
}

static void sweep_horizontally(sweep *sweep, pyramid *pyramid)
{
    int last = last_layer(sweep, pyramid);
    for (int distance = 1; distance <= last && sweep->open.count + sweep->resting.count > 0;) {
        int within_tile = (pyramid->eye[OUTWARD] + pyramid->sign * distance) & (TILE_SIDE - 1);
        int far = MIN(distance + (pyramid->sign > 0 ? TILE_SIDE - 1 - within_tile : within_tile), last);
        sort_beams(sweep, pyramid, distance, far);
        for (; distance <= far; distance++)
            layer_cross(sweep, pyramid, distance);
    }
}

static void add_sky(sweep *sweep, pyramid *pyramid, radials *shell)
{
    radials *own = &pyramid->shell;
    own->longest_square = MAX(own->longest_square, shell->longest_square);
    beam_list *lasting[] = {&sweep->escaped, &sweep->resting, &sweep->open};
    for (size_t i = 0; i < G_N_ELEMENTS(lasting); i++) {
        sky_add_beams(sweep->sky, lasting[i]->at, lasting[i]->count, own);
        lasting[i]->count = 0;
    }
    shell->count += own->count;
    shell->squares += own->squares;
    shell->length += own->length;
    shell->longest_square = own->longest_square;
    own->offset[OUTWARD] *= pyramid->sign;
    for (int i = 0; i < 3; i++)
        shell->offset[pyramid->axis[i]] += own->offset[i];
}

sight sweep_look(sweep *sweep, place eye)
{
    const scene *scene = sweep->scene;
    int at[] = {eye.x, eye.y, eye.z};
    int size[] = {scene->size.x, scene->size.y, scene->size.z};
    radials shell = {0};
    sweep->target_count = 0;
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(SHAPES); i++) {
        const int *axis = SHAPES[i / 2].axis;
        pyramid pyramid = {axis[OUTWARD] == Y ? &scene->level : &scene->upright,
                           {axis[0], axis[1], axis[2]},
                           i % 2 ? -1 : 1,
                           {at[axis[0]], at[axis[1]], at[axis[2]]},
                           {size[axis[0]], size[axis[1]], size[axis[2]]}};
        beam_list_add(&sweep->open, SHAPES[i / 2].slopes);
        if (axis[OUTWARD] == Y)
            sweep_vertically(sweep, &pyramid, eye);
        else
            sweep_horizontally(sweep, &pyramid);
        add_sky(sweep, &pyramid, &shell);
    }
    return (sight){sweep->targets, sweep->target_count, shell};
}

void sweep_free(sweep *sweep)
{
    sky_free(sweep->sky);
    g_free(sweep->edges);
    g_free(sweep->open.at);
    g_free(sweep->next.at);
    g_free(sweep->resting.at);
    g_free(sweep->escaped.at);
    g_free(sweep->targets);
    g_free(sweep);
}
