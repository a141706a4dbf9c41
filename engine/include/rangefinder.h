/* rangefinder.h: all that a generator's author includes.
 *
 * A generator is a function that makes one piece of content from a sample's random numbers:
 *
 *     #include <rangefinder.h>
 *
 *     static double wall_chance = 0.3;
 *     RF_TUNABLE(wall_chance, 0.0, 0.6);
 *
 *     static rf_grid *scatter(rf_sample *sample)
 *     {
 *         rf_grid *map = rf_grid_new(sample, 40, 40);
 *         rf_grid_scatter(sample, map, wall_chance);
 *         return map;
 *     }
 *     RF_GENERATOR(scatter);
 *
 * `rangefinder era scatter.c` compiles it and plots what it makes. The same seed and parameters must give the same
 * content, so take randomness from the sample (or from rand(), which is seeded for you) and carry nothing over from
 * one sample to the next.
 *
 * It serves C++ too, where an exception that nothing catches fails the sample. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One call of the generator: its random numbers and its memory. */
typedef struct rf_sample rf_sample;

/* A rectangle of tiles. (0, 0) is the top left. */
typedef struct rf_grid rf_grid;

/* A box of blocks. y is up, and (0, 0, 0) is a bottom corner. */
typedef struct rf_voxels rf_voxels;

/* A height for each cell, in reading order. */
typedef struct rf_heights {
    int width, height;
    double *cells;
} rf_heights;

/* Rooms, say, and the ways between them. Nodes are numbered from 0. */
typedef struct rf_edge {
    int from, to;
    bool is_door;
} rf_edge;

typedef struct rf_graph {
    int node_count, edge_count;
    const char **names;
    rf_edge *edges;
    bool is_directed; /* edges can be walked only from `from` to `to` */
} rf_graph;

/* Numbers and short texts by name, such as a piece of loot. */
typedef struct rf_record rf_record;

typedef struct rf_text {
    const char *text;
} rf_text;

/* What a visualiser makes of a piece of content. */
typedef struct rf_picture rf_picture;

typedef struct rf_point {
    int x, y;
} rf_point;

typedef struct rf_size {
    int x, y, z;
} rf_size;

/* ---- Annotations: write them at file level, after what they name. ---- */

/* The generator: `rf_grid *f(rf_sample *)`. It may instead return `rf_voxels *`, `rf_heights *`, `rf_graph *`,
 * `rf_record *` or `rf_text *`, or `void *` for content that only its own metrics can measure. */
#define RF_GENERATOR(function) RF_DECLARE_GENERATOR(function)

/* A parameter: an int, bool, float or double variable. Its initial value is the default. */
#define RF_TUNABLE(variable, low, high) RF_DECLARE_PARAMETER(variable, .min = (double)(low), .max = (double)(high))

/* A parameter that randomised ERA and tuning hold still unless asked, such as a map's size. */
#define RF_HELD(variable, low, high) \
    RF_DECLARE_PARAMETER(variable, .min = (double)(low), .max = (double)(high), .held = true)

/* An int variable that holds the position of one of these names. Analyses treat the names as unordered. */
#define RF_CHOICE(variable, ...) RF_DECLARE_PARAMETER(variable, .choices = RF_NAMES(__VA_ARGS__))

/* A metric: `double f(const rf_grid *)`, or `double f(const void *)`. NAN means "undefined for this content".
 * A sentence that defines it may follow: RF_METRIC(rooms, "How many rooms were placed."). */
#define RF_METRIC(function, ...) RF_DECLARE_METRIC(function, NAN, NAN, "" __VA_ARGS__)

/* A metric with natural bounds. Plots of it keep to those, and so stay still while the sliders move. */
#define RF_BOUNDED_METRIC(function, low, high, ...) RF_DECLARE_METRIC(function, low, high, "" __VA_ARGS__)

/* The fields of the records that the generator returns, each of which is a metric. A category lists its usual texts:
 * RF_FIELDS("gold", "rarity=common|rare|legendary"). */
#define RF_FIELDS(...) RF_ON_LOAD(rf_declare_fields(NULL, RF_NAMES(__VA_ARGS__)))

/* Several metrics from one function, `void f(const rf_grid *, rf_record *)`, which sets the fields that are listed. */
#define RF_METRICS(function, ...) RF_DECLARE_METRICS(function, __VA_ARGS__)

/* How to draw the content: `rf_picture *f(rf_sample *, const void *)`. A grid has a picture without one. */
#define RF_VISUALISER(function) RF_DECLARE_VISUALISER(function)

/* The stages of the generator's pipeline, in order. It marks the end of each with rf_stage. */
#define RF_STAGES(...) RF_ON_LOAD(rf_declare_stages(RF_NAMES(__VA_ARGS__)))

/* What must hold of every sample, for `check`: RF_REQUIRE("solvable = 1"). */
#define RF_REQUIRE(condition) RF_ON_LOAD(rf_declare_requirement(condition))

/* A tile from 2 to 255, or a new look for RF_FLOOR or RF_WALL: RF_TILE(2, "lava", '~', RF_OPEN, 0xe4572e).
 * Tiles named "start", "exit", "key" and "door" have those roles. */
#define RF_TILE(tile, name, glyph, solid, colour) RF_DECLARE_TILE(tile, name, glyph, solid, colour)

enum { RF_FLOOR = 0, RF_WALL = 1 };
enum { RF_OPEN = 0, RF_SOLID = 1 };

/* ---- The sample ---- */

/* The seed. rand() gives what it would after srand(seed), so a seed that is found here makes the same level in the
 * game. A seed may also be text, whose number is its CRC-32. */
int64_t rf_seed(rf_sample *sample);
const char *rf_seed_text(rf_sample *sample);

/* Zeroed memory that is freed with the sample. */
void *rf_alloc(rf_sample *sample, size_t bytes);

/* Gives up on this sample. Its row records the reason, and the run goes on. */
void rf_fail(rf_sample *sample, const char *format, ...) __attribute__((noreturn, format(printf, 2, 3)));

/* Says that a stage has ended with this content, which is of the kind that the generator returns. When someone is
 * looking at that stage, the sample ends here. */
void rf_stage(rf_sample *sample, const char *name, const void *content);

/* ---- Random numbers ---- */

/* Uniform, from 0 up to but not including 1. */
static inline double rf_random(rf_sample *sample);

/* Uniform, from `low` to `high`, both included. */
static inline int rf_random_int(rf_sample *sample, int low, int high);

/* Normal, with mean 0 and standard deviation 1. */
double rf_random_normal(rf_sample *sample);

/* Puts `count` items of `size` bytes each in a random order. */
void rf_shuffle(rf_sample *sample, void *items, size_t count, size_t size);

/* Smooth gradient noise from -1 to 1, with features about one unit across. Each further octave adds detail of half the
 * size. The landscape is fixed by the sample's seed, and reading it uses up no random numbers. */
double rf_noise(const rf_sample *sample, double x, double y, int octaves);

/* ---- Grids ---- */

/* A grid of floor, freed with the sample. A side is 1 to 16,384 cells, and a grid at most 16,777,216 cells. */
rf_grid *rf_grid_new(rf_sample *sample, int width, int height);
rf_grid *rf_grid_copy(const rf_grid *grid);

static inline int rf_grid_width(const rf_grid *grid);
static inline int rf_grid_height(const rf_grid *grid);

/* Beyond the edge, reading gives RF_WALL and writing does nothing. */
static inline int rf_grid_get(const rf_grid *grid, int x, int y);
static inline void rf_grid_set(rf_grid *grid, int x, int y, int tile);
static inline bool rf_grid_is_solid(const rf_grid *grid, int x, int y);

/* Sets every cell of a rectangle. */
void rf_grid_fill(rf_grid *grid, int x, int y, int width, int height, int tile);

/* How many cells hold this tile. */
int rf_grid_count(const rf_grid *grid, int tile);

/* Makes each cell a wall with this chance, and floor otherwise. */
void rf_grid_scatter(rf_sample *sample, rf_grid *grid, double wall_chance);

/* One step of a cellular automaton over the eight neighbours; those beyond the edge count as solid. A solid cell with
 * at most `death_limit` solid neighbours becomes floor, and an open cell with at least `birth_limit` becomes wall. */
void rf_grid_step(rf_grid *grid, int death_limit, int birth_limit);

/* ---- Regions and paths: open cells join up, down, left and right. ---- */

/* Numbers the open regions from 0, in reading order. Cell (x, y) is at [y * width + x]; solid cells hold -1. */
int *rf_grid_regions(const rf_grid *grid, int *count);

/* Walls up every open region but the largest. */
void rf_grid_keep_largest_region(rf_grid *grid);

/* The steps from `start` to each cell, at [y * width + x]; -1 where it cannot be reached. */
int *rf_grid_distances(const rf_grid *grid, rf_point start);

/* The cells of a shortest path, both ends included. Where there is none, gives NULL and a length of 0. */
rf_point *rf_grid_path(const rf_grid *grid, rf_point start, rf_point goal, int *length);

/* ---- Voxels. A generator that returns them gets a picture, and works with `isovists` and `shift`. ---- */

enum { RF_AIR = 0 };

/* All air, and freed with the sample. A side is 1 to 4,096 cells, and the whole at most 134,217,728. */
rf_voxels *rf_voxels_new(rf_sample *sample, int width, int height, int length);
rf_size rf_voxels_size(const rf_voxels *world);

/* The number of a block within these voxels, which may hold 256 kinds. Minecraft's names, such as "glass", "water" and
 * "oak_leaves", bring their colours, and whether they can be seen through, passed and stood on. Others are solid. */
int rf_voxels_block(rf_voxels *world, const char *name);

/* The other way round. It is NULL for a number that is not in use. */
const char *rf_voxels_name(const rf_voxels *world, int block);

/* Beyond the edge, reading gives RF_AIR and writing does nothing. */
int rf_voxels_get(const rf_voxels *world, int x, int y, int z);
void rf_voxels_set(rf_voxels *world, int x, int y, int z, int block);
void rf_voxels_fill(rf_voxels *world, int x, int y, int z, int width, int height, int length, int block);

/* The height of a column's highest block, or -1 if it is all air. */
int rf_voxels_top(const rf_voxels *world, int x, int z);

/* ---- Heights, graphs, records and text. All are freed with the sample. ---- */

/* All 0. Its size is limited as a grid's is. */
rf_heights *rf_heights_new(rf_sample *sample, int width, int height);

rf_graph *rf_graph_new(rf_sample *sample);

/* Gives the node's number. Nodes named "start", "exit", "key" and "door" have those roles. */
int rf_graph_add_node(rf_graph *graph, const char *name);
void rf_graph_add_edge(rf_graph *graph, int from, int to);

/* An edge that takes a key. */
void rf_graph_add_door(rf_graph *graph, int from, int to);

rf_record *rf_record_new(rf_sample *sample);
void rf_record_set_number(rf_record *record, const char *field, double number);
void rf_record_set_text(rf_record *record, const char *field, const char *text);

/* NAN, or NULL, if the record has no such field. */
double rf_record_number(const rf_record *record, const char *field);
const char *rf_record_text(const rf_record *record, const char *field);

rf_text *rf_text_new(rf_sample *sample, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* ---- Pictures. A colour is 0xRRGGBB, or 0xTTRRGGBB to be see-through by TT / 255. ---- */

rf_picture *rf_picture_of_grid(rf_sample *sample, const rf_grid *grid);
rf_picture *rf_picture_of_voxels(rf_sample *sample, const rf_voxels *world);
rf_picture *rf_picture_of_text(rf_sample *sample, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* An image, with a colour for each pixel in reading order. A side is at most 4,096 pixels. */
rf_picture *rf_picture_of_pixels(rf_sample *sample, int width, int height, const uint32_t *colours);

/* A sheet to draw shapes on, in any unit. (0, 0) is the top left. */
rf_picture *rf_picture_new(rf_sample *sample, double width, double height, uint32_t background);

void rf_draw_rectangle(rf_picture *picture, double x, double y, double width, double height, uint32_t colour);
void rf_draw_circle(rf_picture *picture, double x, double y, double radius, uint32_t colour);
void rf_draw_line(rf_picture *picture, double x1, double y1, double x2, double y2, double thickness, uint32_t colour);

/* `corners` holds an x and a y for each of `count` corners. */
void rf_draw_polygon(rf_picture *picture, const double *corners, int count, uint32_t colour);

/* (x, y) is the left end of the baseline. */
void rf_draw_text(rf_picture *picture, double x, double y, double size, const char *text, uint32_t colour);

#ifdef __cplusplus
}
#endif

#include "rangefinder_inline.h"
