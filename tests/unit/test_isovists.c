/* The sweep against one ray a cell, on random worlds. */
#include "check.h"

#include "base/random.h"
#include "voxel/isovist.h"

enum { AIR, GLASS, STONE, DIRT, KINDS };
enum { WORLDS = 24, PLACES_A_WORLD = 6 };

typedef struct trial {
    volume world;
    int radius;
} trial;

static int block_at(const volume *world, place cell)
{
    if (!box_holds(box_at(world->origin, world->size), cell))
        return AIR;
    place at = {cell.x - world->origin.x, cell.y - world->origin.y, cell.z - world->origin.z};
    return world->blocks[(at.y * world->size.z + at.z) * world->size.x + at.x];
}

static place below(place cell, int depth)
{
    return (place){cell.x, cell.y - depth, cell.z};
}

static bool is_head(const volume *world, place cell)
{
    return block_at(world, cell) == AIR && block_at(world, below(cell, 1)) == AIR &&
           block_at(world, below(cell, 2)) != AIR;
}

static int along_line(int distance, int step, int steps)
{
    int size = (2 * step * ABS(distance) + steps) / (2 * steps);
    return distance < 0 ? -size : size;
}

static int square_of(place offset)
{
    return offset.x * offset.x + offset.y * offset.y + offset.z * offset.z;
}

static bool is_seen(const trial *trial, place eye, place offset)
{
    int steps = MAX(MAX(ABS(offset.x), ABS(offset.y)), ABS(offset.z));
    for (int step = 1; step < steps; step++) {
        place cell = {eye.x + along_line(offset.x, step, steps), eye.y + along_line(offset.y, step, steps),
                      eye.z + along_line(offset.z, step, steps)};
        if (block_at(&trial->world, cell) > GLASS)
            return false;
    }
    return steps > 0 && square_of(offset) <= trial->radius * trial->radius;
}

static void check_place(const trial *trial, place eye, const double *values)
{
    int radius = trial->radius;
    int side = 2 * radius + 1;
    struct {
        double area, floors, count, opaque, length, squares, longest, x, y, z;
    } sum = {0};
    unsigned kinds = 0;
    for (int i = 0; i < side * side * side; i++) {
        place offset = {i % side - radius, i / side % side - radius, i / side / side - radius};
        place cell = {eye.x + offset.x, eye.y + offset.y, eye.z + offset.z};
        int square = square_of(offset);
        int block = block_at(&trial->world, cell);
        bool is_radial = block != AIR || square > (radius - 1) * (radius - 1);
        if (square > radius * radius || !(is_radial || is_head(&trial->world, cell)) || !is_seen(trial, eye, offset))
            continue;
        sum.area += is_head(&trial->world, cell);
        sum.floors += is_head(&trial->world, cell) && is_seen(trial, eye, below(offset, 2));
        if (!is_radial)
            continue;
        sum.count++;
        sum.opaque += block > GLASS;
        kinds |= 1U << block;
        sum.length += sqrt(square);
        sum.squares += square;
        sum.longest = fmax(sum.longest, sqrt(square));
        sum.x += offset.x;
        sum.y += offset.y;
        sum.z += offset.z;
    }
    assert_near(values[ISOVIST_AREA], sum.area, 0);
    assert_near(values[ISOVIST_PERIMETER], sum.count, 0);
    assert_near(values[ISOVIST_REAL_PERIMETER], sum.opaque, 0);
    assert_near(values[ISOVIST_DIVERSITY], __builtin_popcount(kinds), 0);
    assert_near(values[ISOVIST_VISTA_LENGTH], sum.longest, 0);
    assert_near(values[ISOVIST_MEAN_RADIALS], sum.length / sum.count, 1e-9);
    assert_near(values[ISOVIST_VAR_RADIALS], sum.squares / sum.count - pow(sum.length / sum.count, 2), 1e-7);
    assert_near(values[ISOVIST_DRIFT_LENGTH], sqrt(sum.x * sum.x + sum.y * sum.y + sum.z * sum.z) / sum.count, 1e-9);
    assert_near(values[ISOVIST_CLUTTER], sum.area > 0 ? sum.floors / sum.area : NAN, 1e-12);
}

static bool keep_chunk(chunk *chunk, void *chunks, GError **error)
{
    g_array_append_vals(chunks, chunk, 1);
    chunk->cells = NULL;
    return true;
}

static palette *four_kinds(void)
{
    palette *kinds = palette_new(NULL, NULL);
    for (const char *const *name = (const char *const[]){"glass", "stone", "dirt", NULL}; *name; name++)
        palette_kind(kinds, *name, strlen(*name), NULL);
    return kinds;
}

static scene *scene_of(const volume *world, palette *kinds, GArray *places)
{
    g_autoptr(GArray) chunks = g_array_new(false, false, sizeof(chunk));
    assert_true(chunk_sink_add(&(chunk_sink){kinds, EVERYWHERE, keep_chunk, chunks}, world, NULL));
    for (guint i = 0; i < chunks->len; i++)
        chunk_list_places(&g_array_index(chunks, chunk, i), EVERYWHERE, places);
    return scene_new(chunks, kinds, NULL);
}

static void the_sweep_sees_what_rays_see(void **state)
{
    static const int RADII[] = {1, 2, 3, 5, 11, 20, 37, 14};
    static const double DENSITIES[] = {0.002, 0.03, 0.2};
    for (size_t seed = 0; seed < WORLDS; seed++) {
        rng random = rng_new(seed, 0);
        place size = {8 + (int)rng_below(&random, 70), 8 + (int)rng_below(&random, 70),
                      8 + (int)rng_below(&random, 70)};
        size_t cells = (size_t)size.x * (size_t)size.y * (size_t)size.z;
        g_autofree uint16_t *blocks = g_new0(uint16_t, cells);
        for (size_t i = 0; i < cells; i++)
            if (i < (size_t)size.x * (size_t)size.z || rng_unit(&random) < DENSITIES[seed % 3])
                blocks[i] = (uint16_t)(1 + rng_below(&random, KINDS - 1));
        trial trial = {{{-21, -7, 5}, size, blocks}, RADII[seed % G_N_ELEMENTS(RADII)]};
        g_autoptr(palette) kinds = four_kinds();
        g_autoptr(GArray) places = g_array_new(false, false, sizeof(place));
        g_autoptr(scene) built = scene_of(&trial.world, kinds, places);
        g_autoptr(observer) observer = observer_new(built, trial.radius);
        for (int i = 0; i < PLACES_A_WORLD; i++) {
            place eye = g_array_index(places, place, rng_below(&random, places->len));
            double values[ISOVIST_METRICS];
            observer_measure(observer, eye, values);
            check_place(&trial, eye, values);
        }
    }
}

static void a_player_climbs_one_block_and_drops_any_number(void **state)
{
    static const int HEIGHTS[] = {1, 5, 6, 8, 2, 2};
    static const double REACHED[] = {1, 3, 3, 6, 2, 2};
    enum { LENGTH = G_N_ELEMENTS(HEIGHTS), TALLEST = 8 };
    uint16_t blocks[LENGTH * TALLEST];
    for (int i = 0; i < LENGTH * TALLEST; i++)
        blocks[i] = i / LENGTH < HEIGHTS[i % LENGTH] ? STONE : AIR;
    g_autoptr(palette) kinds = four_kinds();
    g_autoptr(GArray) places = g_array_new(false, false, sizeof(place));
    g_autoptr(scene) built = scene_of(&(volume){.size = {LENGTH, TALLEST, 1}, .blocks = blocks}, kinds, places);
    g_autoptr(observer) observer = observer_new(built, 8);
    for (int x = 0; x < LENGTH; x++) {
        double values[ISOVIST_METRICS];
        observer_measure(observer, (place){x, HEIGHTS[x] + 1, 0}, values);
        assert_near(values[ISOVIST_REACHABILITY], REACHED[x], 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sweep_sees_what_rays_see),
        cmocka_unit_test(a_player_climbs_one_block_and_drops_any_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
