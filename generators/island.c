/* Islands by the diamond-square algorithm. The content is a height map, with its own metrics and visualiser. */
#include <rangefinder.h>

/* How much of its bumpiness each finer level of detail keeps. */
static double roughness = 0.55;
RF_TUNABLE(roughness, 0.2, 0.9);

static double sea_level = 0.15;
RF_TUNABLE(sea_level, -0.3, 0.6);

/* How steeply the land is pulled down toward the edges. */
static double falloff = 0.9;
RF_TUNABLE(falloff, 0, 2);

/* The map is 2 to this power, plus one, cells across. */
static int detail = 6;
RF_HELD(detail, 3, 9);

RF_STAGES("heights", "island");

typedef struct terrain {
    int side;
    float heights[]; /* above the sea */
} terrain;

static float height_at(const terrain *land, int x, int y)
{
    return land->heights[y * land->side + x];
}

/* The mean of four cells, a `reach` away along the diagonals or along the axes, that are on the map. */
static float mean_around(const terrain *land, int x, int y, int reach, bool diagonally)
{
    rf_point step = {reach, diagonally ? reach : 0};
    float sum = 0;
    int count = 0;
    for (int turn = 0; turn < 4; turn++, step = (rf_point){-step.y, step.x})
        if (x + step.x >= 0 && y + step.y >= 0 && x + step.x < land->side && y + step.y < land->side) {
            sum += height_at(land, x + step.x, y + step.y);
            count++;
        }
    return sum / (float)count;
}

static void raise_ground(rf_sample *sample, terrain *land)
{
    double bump = 0.5;
    for (int reach = land->side / 2; reach >= 1; reach /= 2) {
        for (int y = reach; y < land->side; y += 2 * reach)
            for (int x = reach; x < land->side; x += 2 * reach)
                land->heights[y * land->side + x] =
                    mean_around(land, x, y, reach, true) + bump * (2 * rf_random(sample) - 1);
        for (int y = 0; y < land->side; y += reach)
            for (int x = y / reach % 2 ? 0 : reach; x < land->side; x += 2 * reach)
                land->heights[y * land->side + x] =
                    mean_around(land, x, y, reach, false) + bump * (2 * rf_random(sample) - 1);
        bump *= roughness;
    }
}

static void *island(rf_sample *sample)
{
    int side = (1 << detail) + 1;
    terrain *land = rf_alloc(sample, sizeof *land + side * side * sizeof(float));
    land->side = side;
    raise_ground(sample, land);
    rf_stage(sample, "heights", land);
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++) {
            double across = 2.0 * x / (side - 1) - 1;
            double down = 2.0 * y / (side - 1) - 1;
            land->heights[y * side + x] += falloff * (0.6 - across * across - down * down) - sea_level;
        }
    rf_stage(sample, "island", land);
    return land;
}
RF_GENERATOR(island);

static double land_share(const terrain *land)
{
    int dry = 0;
    for (int cell = 0; cell < land->side * land->side; cell++)
        dry += land->heights[cell] > 0;
    return (double)dry / (land->side * land->side);
}
RF_BOUNDED_METRIC(land_share, 0, 1, "The share of the map that is above the sea.");

static double coast_length(const terrain *land)
{
    int shores = 0;
    for (int y = 1; y < land->side; y++)
        for (int x = 1; x < land->side; x++)
            shores += ((height_at(land, x, y) > 0) != (height_at(land, x - 1, y) > 0)) +
                      ((height_at(land, x, y) > 0) != (height_at(land, x, y - 1) > 0));
    return (double)shores / land->side;
}
RF_BOUNDED_METRIC(coast_length, 0, NAN, "The length of all the shores, in widths of the map.");

static double peak_height(const terrain *land)
{
    float peak = 0;
    for (int cell = 0; cell < land->side * land->side; cell++)
        peak = land->heights[cell] > peak ? land->heights[cell] : peak;
    return peak;
}
RF_BOUNDED_METRIC(peak_height, 0, NAN, "The height of the highest point above the sea.");

static rf_picture *draw(rf_sample *sample, const terrain *land)
{
    static const struct {
        float below;
        uint32_t colour;
    } BANDS[] = {{-0.3F, 0x1f4e79}, {-0.1F, 0x2f6f9f}, {0, 0x5aa0c4},    {0.06F, 0xe6d8a3},
                 {0.25F, 0x7fb069}, {0.45F, 0x4c8c4a}, {0.7F, 0x8a7f6b}, {INFINITY, 0xf4f4f0}};
    uint32_t *colours = rf_alloc(sample, land->side * land->side * sizeof *colours);
    for (int cell = 0; cell < land->side * land->side; cell++) {
        int band = 0;
        while (land->heights[cell] > BANDS[band].below)
            band++;
        colours[cell] = BANDS[band].colour;
    }
    return rf_picture_of_pixels(sample, land->side, land->side, colours);
}
RF_VISUALISER(draw);
