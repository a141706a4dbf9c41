/* A village in wooded hills, built in four stages: terrain, trees, roads and houses. */
#include <rangefinder.h>
#include <string.h>

/* How many blocks the hills rise above their middle height. */
static double relief = 9;
RF_TUNABLE(relief, 0, 16);

/* The chance of a tree on each cell of the thickest woods. */
static double tree_density = 0.035;
RF_TUNABLE(tree_density, 0, 0.1);

/* How many roads leave the square. */
static int roads = 4;
RF_TUNABLE(roads, 1, 8);

/* How many houses to build, if there is room beside the roads. */
static int houses = 12;
RF_TUNABLE(houses, 0, 40);

static int side = 96;
RF_HELD(side, 32, 512);

RF_STAGES("terrain", "trees", "roads", "houses");

enum { HEIGHT = 48, MIDDLE = 16, WATER_LEVEL = 12, HILL_WIDTH = 44, WOOD_WIDTH = 30 };
enum { SQUARE_REACH = 4, WALL_HEIGHT = 4, TOWER_HEIGHT = 11, TRIES_A_HOUSE = 60 };

typedef enum land_use { WILD, TREE, ROAD, BUILT } land_use;

typedef struct plot {
    int ground; /* the height of the top block, or of the water */
    land_use use;
} plot;

typedef struct site {
    rf_sample *sample;
    rf_voxels *world;
    plot *plots;
    rf_point *road_cells;
    int road_length;
} site;

static plot *plot_at(const site *site, int x, int z)
{
    return x >= 0 && x < side && z >= 0 && z < side ? &site->plots[z * side + x] : NULL;
}

static void fill(const site *site, int x, int y, int z, rf_size size, const char *block)
{
    rf_voxels_fill(site->world, x, y, z, size.x, size.y, size.z, rf_voxels_block(site->world, block));
}

static void put(const site *site, int x, int y, int z, const char *block)
{
    fill(site, x, y, z, (rf_size){1, 1, 1}, block);
}

static void raise_terrain(const site *site)
{
    for (int z = 0; z < side; z++)
        for (int x = 0; x < side; x++) {
            double hill = 1.5 * rf_noise(site->sample, (x + 0.5) / HILL_WIDTH, (z + 0.5) / HILL_WIDTH, 3);
            int top = (int)fmax(MIDDLE + relief * fmin(hill, 1), 2);
            fill(site, x, 0, z, (rf_size){1, top - 2, 1}, "stone");
            fill(site, x, top - 2, z, (rf_size){1, 2, 1}, "dirt");
            put(site, x, top, z, top > WATER_LEVEL ? "grass_block" : "sand");
            fill(site, x, top + 1, z, (rf_size){1, WATER_LEVEL - top, 1}, "water");
            plot_at(site, x, z)->ground = top > WATER_LEVEL ? top : WATER_LEVEL;
        }
}

static void grow_tree(const site *site, int x, int z)
{
    int base = plot_at(site, x, z)->ground + 1;
    int trunk = rf_random_int(site->sample, 4, 6);
    fill(site, x - 2, base + trunk - 1, z - 1, (rf_size){5, 2, 3}, "oak_leaves");
    fill(site, x - 1, base + trunk - 1, z - 2, (rf_size){3, 2, 5}, "oak_leaves");
    fill(site, x - 1, base + trunk + 1, z - 1, (rf_size){3, 1, 3}, "oak_leaves");
    fill(site, x, base, z, (rf_size){1, trunk, 1}, "oak_log");
    plot_at(site, x, z)->use = TREE;
}

static void plant_trees(const site *site)
{
    for (int z = 0; z < side; z++)
        for (int x = 0; x < side; x++) {
            double woods = 0.3 + 2 * rf_noise(site->sample, 50.5 + (double)x / WOOD_WIDTH, (double)z / WOOD_WIDTH, 1);
            if (rf_random(site->sample) < tree_density * fmin(woods, 1) && plot_at(site, x, z)->ground > WATER_LEVEL)
                grow_tree(site, x, z);
        }
}

/* Removes all that stands on a column, and fells a tree that is rooted there. */
static void clear(const site *site, int x, int z)
{
    plot *here = plot_at(site, x, z);
    int leaves = rf_voxels_block(site->world, "oak_leaves");
    for (int cell = 0; here->use == TREE && cell < 5 * 5; cell++)
        for (int y = here->ground; y < HEIGHT; y++)
            if (rf_voxels_get(site->world, x + cell % 5 - 2, y, z + cell / 5 - 2) == leaves)
                put(site, x + cell % 5 - 2, y, z + cell / 5 - 2, "air");
    fill(site, x, here->ground + 1, z, (rf_size){1, HEIGHT, 1}, "air");
}

static void pave(site *site, int middle_x, int middle_z, int reach, const char *block)
{
    for (int z = middle_z - reach; z <= middle_z + reach; z++)
        for (int x = middle_x - reach; x <= middle_x + reach; x++) {
            plot *here = plot_at(site, x, z);
            if (!here || here->use == ROAD)
                continue;
            clear(site, x, z);
            put(site, x, here->ground, z, here->ground > WATER_LEVEL ? block : "oak_planks");
            here->use = ROAD;
            site->road_cells[site->road_length++] = (rf_point){x, z};
        }
}

static void lay_roads(site *site)
{
    pave(site, side / 2, side / 2, SQUARE_REACH, "cobblestone");
    double first_heading = 2 * M_PI * rf_random(site->sample);
    for (int road = 0; road < roads; road++) {
        double heading = first_heading + 2 * M_PI * road / roads;
        double x = side / 2.0;
        double z = side / 2.0;
        for (int step = 0; step < side && plot_at(site, (int)x, (int)z); step++) {
            pave(site, (int)x, (int)z, 1, "dirt_path");
            heading += 0.07 * rf_random_normal(site->sample);
            x += cos(heading);
            z += sin(heading);
        }
    }
}

/* Dry land, with a cell to spare all round. */
static bool is_free(const site *site, rf_point corner, rf_size size)
{
    for (int z = corner.y - 1; z <= corner.y + size.z; z++)
        for (int x = corner.x - 1; x <= corner.x + size.x; x++) {
            const plot *here = plot_at(site, x, z);
            if (!here || here->use >= ROAD || here->ground <= WATER_LEVEL)
                return false;
        }
    return true;
}

static void build_house(const site *site, rf_point corner, rf_size size, rf_point road)
{
    int x = corner.x;
    int z = corner.y;
    rf_point door = {x + size.x / 2, road.y < z ? z : z + size.z - 1};
    int floor = plot_at(site, door.x, door.y)->ground;
    for (int row = z - 1; row <= z + size.z; row++)
        for (int column = x - 1; column <= x + size.x; column++) {
            clear(site, column, row);
            plot_at(site, column, row)->use = BUILT;
        }
    fill(site, x, 0, z, (rf_size){size.x, floor + 1, size.z}, "cobblestone");
    fill(site, x, floor + 1, z, size, size.y == TOWER_HEIGHT ? "stone_bricks" : "white_terracotta");
    fill(site, x, floor + 2, z + 2, (rf_size){size.x, 2, size.z - 4}, "glass");
    fill(site, x + 1, floor + 1, z + 1, (rf_size){size.x - 2, size.y, size.z - 2}, "air");
    fill(site, door.x, floor + 1, door.y, (rf_size){1, 2, 1}, "air");
    for (int inset = -1; 2 * inset < size.z; inset++)
        fill(site, x, floor + size.y + 1 + (inset + 1), z + inset, (rf_size){size.x, 1, size.z - 2 * inset}, "bricks");
}

static void build_houses(const site *site)
{
    int built = 0;
    for (int tries = 0; built < houses && tries < houses * TRIES_A_HOUSE; tries++) {
        rf_point road = site->road_cells[rf_random_int(site->sample, 0, site->road_length - 1)];
        rf_size size = {5, TOWER_HEIGHT, 5};
        if (built > 0) {
            size.x = rf_random_int(site->sample, 6, 9);
            size.y = WALL_HEIGHT;
            size.z = rf_random_int(site->sample, 5, 7);
        }
        rf_point corner = {road.x - size.x / 2 + rf_random_int(site->sample, -6, 6)};
        corner.y = road.y - size.z / 2 + rf_random_int(site->sample, -6, 6);
        /* Houses crowd toward the square, and spread out only when it is full. */
        double from_square = hypot(road.x - side / 2.0, road.y - side / 2.0);
        if (from_square < 12 + tries / 4.0 && is_free(site, corner, size)) {
            build_house(site, corner, size, road);
            built++;
        }
    }
}

static rf_voxels *village(rf_sample *sample)
{
    size_t columns = (size_t)side * (size_t)side;
    site site = {sample, rf_voxels_new(sample, side, HEIGHT, side), rf_alloc(sample, columns * sizeof(plot)),
                 rf_alloc(sample, columns * sizeof(rf_point))};
    raise_terrain(&site);
    rf_stage(sample, "terrain", site.world);
    plant_trees(&site);
    rf_stage(sample, "trees", site.world);
    lay_roads(&site);
    rf_stage(sample, "roads", site.world);
    build_houses(&site);
    rf_stage(sample, "houses", site.world);
    return site.world;
}
RF_GENERATOR(village);

static double share_topped_by(const rf_voxels *world, const char *name)
{
    int count = 0;
    for (int z = 0; z < side; z++)
        for (int x = 0; x < side; x++)
            count += strcmp(rf_voxels_name(world, rf_voxels_get(world, x, rf_voxels_top(world, x, z), z)), name) == 0;
    return (double)count / (side * side);
}

static double canopy(const rf_voxels *world)
{
    return share_topped_by(world, "oak_leaves");
}
RF_METRIC(canopy, "The share of the map that is under trees.");

static double roofed(const rf_voxels *world)
{
    return share_topped_by(world, "bricks");
}
RF_METRIC(roofed, "The share of the map that is under roofs.");

static double water(const rf_voxels *world)
{
    return share_topped_by(world, "water");
}
RF_METRIC(water, "The share of the map that is open water.");
