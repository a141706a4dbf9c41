/* The bit-parallel grid against a plain one, a byte a cell, on random maps of awkward sizes. */
#include "check.h"

#include "grid/metrics.h"
#include "toolkit/sample.h"

enum { MAPS = 400, LARGEST_SIDE = 150 };

typedef struct plain {
    int width, height;
    bool solid[LARGEST_SIDE][LARGEST_SIDE];
} plain;

static rf_sample sample;

static bool is_inside(const plain *map, int x, int y)
{
    return x >= 0 && y >= 0 && x < map->width && y < map->height;
}

static bool is_open(const plain *map, int x, int y)
{
    return is_inside(map, x, y) && !map->solid[y][x];
}

static int solid_neighbours(const plain *map, int x, int y, bool edge_is_solid)
{
    int count = 0;
    for (int row = y - 1; row <= y + 1; row++)
        for (int column = x - 1; column <= x + 1; column++)
            count +=
                (row != y || column != x) && (is_inside(map, column, row) ? map->solid[row][column] : edge_is_solid);
    return count;
}

static void plain_step(plain *map, int death_limit, int birth_limit)
{
    const plain before = *map;
    for (int y = 0; y < map->height; y++)
        for (int x = 0; x < map->width; x++)
            map->solid[y][x] =
                solid_neighbours(&before, x, y, true) >= (before.solid[y][x] ? death_limit + 1 : birth_limit);
}

static int fill_region(plain *map, int x, int y)
{
    if (!is_open(map, x, y))
        return 0;
    map->solid[y][x] = true;
    return 1 + fill_region(map, x - 1, y) + fill_region(map, x + 1, y) + fill_region(map, x, y - 1) +
           fill_region(map, x, y + 1);
}

/* Sides at and around the edges of word columns and bands are the likely ones to go wrong. */
static int random_side(void)
{
    static const int AWKWARD[] = {1, 2, 3, 4, 5, 63, 64, 65, 127, 128, 129};
    return rf_random(&sample) < 0.5 ? AWKWARD[rf_random_int(&sample, 0, G_N_ELEMENTS(AWKWARD) - 1)]
                                    : rf_random_int(&sample, 1, LARGEST_SIDE);
}

static rf_grid *random_map(uint32_t seed, plain *copy)
{
    sample_begin(&sample, &(typed_seed){.number = seed});
    sample.legend = legend_plain();
    copy->width = random_side();
    copy->height = random_side();
    rf_grid *grid = rf_grid_new(&sample, copy->width, copy->height);
    rf_grid_scatter(&sample, grid, 0.2 + 0.5 * rf_random(&sample));
    for (int steps = rf_random_int(&sample, 0, 3); steps > 0; steps--)
        rf_grid_step(grid, 3, 5);
    for (int y = 0; y < copy->height; y++)
        for (int x = 0; x < copy->width; x++)
            copy->solid[y][x] = rf_grid_get(grid, x, y) == RF_WALL;
    return grid;
}

static void assert_same_cells(const rf_grid *grid, const plain *map)
{
    for (int y = -1; y <= map->height; y++)
        for (int x = -1; x <= map->width; x++)
            if (rf_grid_is_solid(grid, x, y) == is_open(map, x, y))
                fail_msg("Cell (%d, %d) of %d by %d differs, with seed %ld", x, y, map->width, map->height,
                         sample.seed.number);
}

static double measure(const rf_grid *grid, const char *name)
{
    metric_cache cache = metric_cache_begin(grid);
    const grid_metric *metric = GRID_METRICS;
    while (strcmp(metric->about.name, name) != 0)
        metric++;
    return metric->measure(&cache);
}

static rf_grid *drawn(const char *rows)
{
    sample_begin(&sample, &(typed_seed){.number = 0});
    sample.legend = legend_plain();
    g_auto(GStrv) lines = g_strsplit(rows, "/", -1);
    rf_grid *grid = rf_grid_new(&sample, (int)strlen(lines[0]), (int)g_strv_length(lines));
    for (int y = 0; lines[y]; y++)
        for (int x = 0; lines[y][x]; x++)
            rf_grid_set(grid, x, y, g_ascii_isdigit(lines[y][x]) ? lines[y][x] - '0' : lines[y][x] == '#');
    return grid;
}

static void a_step_follows_the_rule_for_every_pair_of_limits(void **state)
{
    for (uint32_t seed = 0; seed < MAPS; seed++) {
        static plain map;
        rf_grid *grid = random_map(seed, &map);
        int death_limit = (int)(seed % 13) - 2;
        int birth_limit = (int)(seed / 13 % 13) - 2;
        rf_grid_step(grid, death_limit, birth_limit);
        plain_step(&map, death_limit, birth_limit);
        assert_same_cells(grid, &map);
    }
}

static void check_metrics(const rf_grid *grid, plain *map)
{
    double open = 0;
    double clear = 0;
    double dead_ends = 0;
    for (int y = 0; y < map->height; y++)
        for (int x = 0; x < map->width; x++) {
            int ways =
                is_open(map, x - 1, y) + is_open(map, x + 1, y) + is_open(map, x, y - 1) + is_open(map, x, y + 1);
            open += is_open(map, x, y);
            clear += is_open(map, x, y) && solid_neighbours(map, x, y, false) == 0;
            dead_ends += is_open(map, x, y) && ways == 1;
        }
    int largest = 0;
    int regions = 0;
    for (int cell = 0; cell < map->width * map->height; cell++) {
        int size = fill_region(map, cell % map->width, cell / map->width);
        largest = MAX(largest, size);
        regions += size > 0;
    }
    assert_near(measure(grid, "density"), 1 - open / (map->width * map->height), 1e-15);
    assert_near(measure(grid, "openness"), clear / open, 0);
    assert_near(measure(grid, "connectedness"), largest / open, 0);
    assert_near(measure(grid, "dead_ends"), dead_ends, 0);
    assert_near(measure(grid, "region_count"), regions, 0);
    int labelled;
    rf_grid_regions(grid, &labelled);
    assert_int_equal(labelled, regions);
    rf_grid *kept = rf_grid_copy(grid);
    rf_grid_keep_largest_region(kept);
    assert_int_equal(rf_grid_count(kept, RF_FLOOR), largest);
}

static void the_metrics_agree_with_counting_by_hand(void **state)
{
    for (uint32_t seed = 0; seed < MAPS; seed++) {
        static plain map;
        check_metrics(random_map(seed, &map), &map);
    }
}

static void a_corridor_that_winds_too_far_to_flood_is_still_one_region(void **state)
{
    sample_begin(&sample, &(typed_seed){.number = 0});
    rf_grid *grid = rf_grid_new(&sample, 149, 149);
    for (int y = 1; y < 149; y += 2)
        rf_grid_fill(grid, y % 4 == 1 ? 0 : 1, y, 148, 1, RF_WALL);
    assert_near(measure(grid, "connectedness"), 1, 0);
    assert_near(measure(grid, "longest_path"), 75 * 149 + 74 - 1, 0);
}

static void a_scatter_has_the_chance_that_was_asked_for(void **state)
{
    const double chances[] = {0, 1e-5, 0.2, 0.4847022, 0.5, 0.999, 1};
    for (size_t i = 0; i < G_N_ELEMENTS(chances); i++) {
        sample_begin(&sample, &(typed_seed){.number = (uint32_t)i});
        rf_grid *grid = rf_grid_new(&sample, 4000, 3999);
        rf_grid_scatter(&sample, grid, chances[i]);
        double standard_error = sqrt(chances[i] * (1 - chances[i]) / (4000.0 * 3999));
        assert_near(measure(grid, "density"), chances[i], 4 * standard_error);
    }
}

static void every_row_of_the_tallest_grid_has_a_place_of_its_own(void **state)
{
    for (int height = GRID_MAX_SIDE - 7; height <= GRID_MAX_SIDE; height++) {
        sample_begin(&sample, &(typed_seed){.number = 0});
        rf_grid *grid = rf_grid_new(&sample, 1, height);
        for (int y = 0; y < height; y++)
            rf_grid_set(grid, 0, y, y % 2);
        assert_near(measure(grid, "region_count"), floor((height + 1) / 2.0), 0);
    }
}

static void filling_a_rectangle_sets_just_its_cells(void **state)
{
    for (uint32_t seed = 0; seed < MAPS; seed++) {
        static plain map;
        rf_grid *grid = random_map(seed, &map);
        int box[4];
        for (size_t i = 0; i < G_N_ELEMENTS(box); i++)
            box[i] = rf_random_int(&sample, -20, LARGEST_SIDE);
        int tile = (int)(seed % 3);
        rf_grid_fill(grid, box[0], box[1], box[2], box[3], tile);
        for (int y = MAX(box[1], 0); y < MIN(box[1] + box[3], map.height); y++)
            for (int x = MAX(box[0], 0); x < MIN(box[0] + box[2], map.width); x++) {
                map.solid[y][x] = tile == RF_WALL;
                assert_int_equal(rf_grid_get(grid, x, y), tile);
            }
        assert_same_cells(grid, &map);
    }
}

static void a_path_is_a_shortest_walk_over_open_cells(void **state)
{
    rf_grid *grid = drawn("...#./.#.#./.#.../.####");
    int length;
    const rf_point *path = rf_grid_path(grid, (rf_point){0, 3}, (rf_point){4, 0}, &length);
    assert_int_equal(length, 12);
    for (int i = 1; i < length; i++) {
        assert_false(rf_grid_is_solid(grid, path[i].x, path[i].y));
        assert_int_equal(abs(path[i].x - path[i - 1].x) + abs(path[i].y - path[i - 1].y), 1);
    }
    assert_near(measure(grid, "longest_path"), 11, 0);
    assert_null(rf_grid_path(grid, (rf_point){0, 0}, (rf_point){1, 1}, &length));
    assert_int_equal(length, 0);
}

static void symmetry_and_entropy_look_at_every_kind_of_tile(void **state)
{
    assert_near(measure(drawn("2.2/#.3"), "symmetry"), 0.5, 0);
    assert_near(measure(drawn(".#/23"), "tile_entropy"), 2, 1e-15);
    assert_near(measure(drawn("##/##"), "tile_entropy"), 0, 0);
}

static void a_map_with_no_floor_has_no_openness_or_connectedness(void **state)
{
    assert_near(measure(drawn("##/##"), "openness"), NAN, 0);
    assert_near(measure(drawn("##/##"), "connectedness"), NAN, 0);
    assert_near(measure(drawn("##/##"), "longest_path"), NAN, 0);
}

static void noise_is_smooth_bounded_and_fixed_by_the_seed(void **state)
{
    sample_begin(&sample, &(typed_seed){.number = 7});
    double least = 0;
    double most = 0;
    for (int i = 0; i < 20000; i++) {
        double value = rf_noise(&sample, i * 0.013 - 100, i * 0.007, 1);
        assert_near(rf_noise(&sample, (i + 1) * 0.013 - 100, (i + 1) * 0.007, 1), value, 0.05);
        least = fmin(least, value);
        most = fmax(most, value);
    }
    assert_true(least >= -1 && least < -0.6 && most > 0.6 && most <= 1);
    double first = rf_noise(&sample, 1.5, 2.5, 4);
    rf_random(&sample);
    assert_near(rf_noise(&sample, 1.5, 2.5, 4), first, 0);
    sample_begin(&sample, &(typed_seed){.number = 8});
    assert_true(rf_noise(&sample, 1.5, 2.5, 4) != first);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_follows_the_rule_for_every_pair_of_limits),
        cmocka_unit_test(the_metrics_agree_with_counting_by_hand),
        cmocka_unit_test(a_corridor_that_winds_too_far_to_flood_is_still_one_region),
        cmocka_unit_test(a_scatter_has_the_chance_that_was_asked_for),
        cmocka_unit_test(every_row_of_the_tallest_grid_has_a_place_of_its_own),
        cmocka_unit_test(filling_a_rectangle_sets_just_its_cells),
        cmocka_unit_test(a_path_is_a_shortest_walk_over_open_cells),
        cmocka_unit_test(symmetry_and_entropy_look_at_every_kind_of_tile),
        cmocka_unit_test(a_map_with_no_floor_has_no_openness_or_connectedness),
        cmocka_unit_test(noise_is_smooth_bounded_and_fixed_by_the_seed),
    };
    int failures = cmocka_run_group_tests_name(kernels->name, tests, NULL, NULL);
    kernels = &portable_kernels;
    return failures + cmocka_run_group_tests_name(kernels->name, tests, NULL, NULL);
}
