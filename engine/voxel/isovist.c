#include "voxel/isovist.h"

#include "voxel/sweep.h"

enum { WALKING_STEPS = 10 };

const metric PLACE_METRICS[PLACE_COLUMNS] = {
    {"x", "Where the place is, from west to east.", NAN, NAN, true},
    {"y", "The height of the player's head.", NAN, NAN, true},
    {"z", "Where the place is, from north to south.", NAN, NAN, true},
    {"area", "How many other places can be seen.", 0, NAN, true},
    {"perimeter", "How many blocks, and cells of sky at the edge of sight, can be seen.", 0, NAN, true},
    {"real_perimeter", "How many opaque blocks can be seen.", 0, NAN, true},
    {"diversity", "How many kinds of block can be seen. The sky is one.", 0, NAN, true},
    {"mean_radials", "The mean distance to the perimeter.", 0, NAN, true},
    {"var_radials", "The variance of the distance to the perimeter.", 0, NAN, true},
    {"drift_length", "The distance to the centre of the perimeter.", 0, NAN, true},
    {"vista_length", "The longest line of sight.", 0, NAN, true},
    {"reachability", "How many places are within ten steps.", 0, NAN, true},
    {"roundness", "Area over perimeter.", 0, NAN, true},
    {"openness", "Area over real perimeter.", 0, NAN, true},
    {"clutter", "The share of the places seen whose floor is seen too.", 0, 1, true},
    {"occlusivity", "The share of the places within ten steps that can be seen.", 0, 1, true},
};

struct observer {
    const scene *scene;
    int radius;
    sweep *sweep;
    uint16_t **marked; /* the cells that are seen */
    uint32_t *blocks;  /* positions among them */
    size_t marked_room;
    GArray *reached; /* of place */
    bool kinds_seen[PALETTE_MAX_KINDS];
};

typedef struct counts {
    radials perimeter;
    size_t area, opaque, floors, kinds, reached, reached_seen;
} counts;

observer *observer_new(const scene *scene, int radius)
{
    observer *created = g_new(observer, 1);
    *created = (observer){scene, radius, sweep_new(scene, radius), .reached = g_array_new(false, false, sizeof(place))};
    return created;
}

static place offset_of(sighting seen)
{
    return (place){sighting_offset(seen, 0), sighting_offset(seen, 1), sighting_offset(seen, 2)};
}

/* The cells are far apart in memory, so they are all asked for before any is read. */
static void find_cells(const observer *observer, place eye, const sight *sight)
{
    for (size_t i = 0; i < sight->target_count; i++) {
        place offset = offset_of(sight->targets[i]);
        const chunk *chunk = scene_chunk(observer->scene, eye.x + offset.x, eye.z + offset.z);
        observer->marked[i] =
            chunk_column(chunk, eye.x + offset.x, eye.z + offset.z) + (eye.y + offset.y - chunk->bottom);
        __builtin_prefetch(observer->marked[i], 1);
    }
}

/* Marks what is seen, and lists the blocks. Which a target is cannot be predicted, so there is no branch. */
static size_t mark_targets(const observer *observer, size_t targets, counts *counts)
{
    size_t area = 0;
    size_t blocks = 0;
    for (size_t i = 0; i < targets; i++) {
        unsigned cell = *observer->marked[i];
        *observer->marked[i] = (uint16_t)(cell | CELL_SEEN);
        area += (cell & CELL_HEAD) != 0;
        observer->blocks[blocks] = (uint32_t)i;
        blocks += (cell & CELL_KIND) != BLOCK_AIR;
    }
    counts->area = area;
    return blocks;
}

static void count_blocks(observer *observer, const sight *sight, size_t blocks, counts *counts)
{
    const uint8_t *traits = observer->scene->palette->traits;
    int inner_square = (observer->radius - 1) * (observer->radius - 1);
    radials sums = sight->shell;
    int64_t sky = sums.count;
    size_t opaque = 0;
    size_t floors = 0;
    for (size_t i = 0; i < blocks; i++) {
        const uint16_t *cell = observer->marked[observer->blocks[i]];
        unsigned kind = *cell & CELL_KIND;
        observer->kinds_seen[kind] = true;
        opaque += !(traits[kind] & BLOCK_TRANSPARENT);
        floors += (cell[EYE_HEIGHT] & (CELL_HEAD | CELL_SEEN)) == (CELL_HEAD | CELL_SEEN);
        place offset = offset_of(sight->targets[observer->blocks[i]]);
        int square = offset.x * offset.x + offset.y * offset.y + offset.z * offset.z;
        /* A transparent block in the shell has its radial already, but is not sky. */
        if (square > inner_square && traits[kind] & BLOCK_TRANSPARENT)
            sky--;
        else
            radials_add(&sums, offset.x, offset.y, offset.z);
    }
    observer->kinds_seen[BLOCK_AIR] = sky > 0;
    counts->perimeter = sums;
    counts->opaque = opaque;
    counts->floors = floors;
}

static bool is_passable(const scene *scene, place cell)
{
    return scene->palette->traits[scene_kind(scene, cell)] & BLOCK_PASSABLE;
}

static uint16_t *head_at(const scene *scene, place cell)
{
    uint16_t *stored = scene_cell(scene, cell);
    return stored && *stored & CELL_HEAD ? stored : NULL;
}

/* Where a step into the column of `to` ends: one block up, level, or at the foot of a drop. */
static uint16_t *step(const scene *scene, place from, place *to)
{
    to->y = from.y + 1;
    uint16_t *head = head_at(scene, *to);
    if (head)
        return is_passable(scene, (place){from.x, to->y, from.z}) ? head : NULL;
    for (to->y = from.y; to->y >= EYE_HEIGHT && is_passable(scene, *to); to->y--) {
        head = head_at(scene, *to);
        if (head)
            return head;
    }
    return NULL;
}

static void walk(const observer *observer, place start, counts *counts)
{
    static const place WAYS[] = {{1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}};
    const scene *scene = observer->scene;
    GArray *reached = g_array_append_val(g_array_set_size(observer->reached, 0), start);
    *scene_cell(scene, start) |= CELL_REACHED;
    guint done = 0;
    for (int steps = 0; steps < WALKING_STEPS; steps++)
        for (guint end = reached->len; done < end; done++)
            for (size_t way = 0; way < G_N_ELEMENTS(WAYS); way++) {
                place from = g_array_index(reached, place, done);
                place to = {from.x + WAYS[way].x, 0, from.z + WAYS[way].z};
                uint16_t *head = step(scene, from, &to);
                if (!head || *head & CELL_REACHED)
                    continue;
                *head |= CELL_REACHED;
                counts->reached_seen += (*head & CELL_SEEN) != 0;
                g_array_append_val(reached, to);
            }
    counts->reached = reached->len;
    for (guint i = 0; i < reached->len; i++)
        *scene_cell(scene, g_array_index(reached, place, i)) &= ~CELL_REACHED;
}

static double ratio(double over, double under)
{
    return under > 0 ? over / under : NAN;
}

static void write_metrics(const counts *counts, double values[ISOVIST_METRICS])
{
    const radials *sums = &counts->perimeter;
    double perimeter = (double)sums->count;
    double area = (double)counts->area;
    double mean = ratio(sums->length, perimeter);
    double drift = 0;
    for (int axis = 0; axis < 3; axis++)
        drift += (double)sums->offset[axis] * (double)sums->offset[axis];
    double variance = ratio((double)sums->squares, perimeter) - mean * mean;
    values[ISOVIST_AREA] = area;
    values[ISOVIST_PERIMETER] = perimeter;
    values[ISOVIST_REAL_PERIMETER] = (double)counts->opaque;
    values[ISOVIST_DIVERSITY] = (double)counts->kinds;
    values[ISOVIST_MEAN_RADIALS] = mean;
    values[ISOVIST_VAR_RADIALS] = variance < 0 ? 0 : variance;
    values[ISOVIST_DRIFT_LENGTH] = ratio(sqrt(drift), perimeter);
    values[ISOVIST_VISTA_LENGTH] = sqrt(sums->longest_square);
    values[ISOVIST_REACHABILITY] = (double)counts->reached;
    values[ISOVIST_ROUNDNESS] = ratio(area, perimeter);
    values[ISOVIST_OPENNESS] = ratio(area, (double)counts->opaque);
    values[ISOVIST_CLUTTER] = ratio((double)counts->floors, area);
    values[ISOVIST_OCCLUSIVITY] = ratio((double)counts->reached_seen, (double)counts->reached);
}

void observer_measure(observer *observer, place head, double values[ISOVIST_METRICS])
{
    place eye = scene_local(observer->scene, head);
    sight sight = sweep_look(observer->sweep, eye);
    if (sight.target_count > observer->marked_room) {
        observer->marked_room = 2 * sight.target_count;
        observer->marked = g_renew(uint16_t *, observer->marked, observer->marked_room);
        observer->blocks = g_renew(uint32_t, observer->blocks, observer->marked_room);
    }
    counts counts = {0};
    find_cells(observer, eye, &sight);
    count_blocks(observer, &sight, mark_targets(observer, sight.target_count, &counts), &counts);
    walk(observer, eye, &counts);
    for (size_t i = 0; i < sight.target_count; i++)
        *observer->marked[i] &= ~CELL_SEEN;
    for (guint kind = 0; kind < observer->scene->palette->kinds->len; kind++) {
        counts.kinds += observer->kinds_seen[kind];
        observer->kinds_seen[kind] = false;
    }
    write_metrics(&counts, values);
}

void observer_free(observer *observer)
{
    sweep_free(observer->sweep);
    g_free(observer->marked);
    g_free(observer->blocks);
    g_array_unref(observer->reached);
    g_free(observer);
}
