/* Terrain from layers of noise, bent into ridges and pressed into plains. The content is heights. */
#include <rangefinder.h>

/* How many hills fit across the map. */
static double hills = 3;
RF_TUNABLE(hills, 1, 8);

/* Each adds detail of half the size. */
static int octaves = 4;
RF_TUNABLE(octaves, 1, 6);

/* From rounded hills to sharp ridges. */
static double ridges = 0.15;
RF_TUNABLE(ridges, 0, 1);

/* Above 1, low ground is pressed flat and the peaks stand out. */
static double flatness = 1.3;
RF_TUNABLE(flatness, 0.5, 4);

static int size = 64;
RF_HELD(size, 16, 512);

static rf_heights *terrain(rf_sample *sample)
{
    rf_heights *land = rf_heights_new(sample, size, size);
    for (int y = 0; y < size; y++)
        for (int x = 0; x < size; x++) {
            double noise = fmax(-1, fmin(1, 1.9 * rf_noise(sample, hills * x / size, hills * y / size, octaves)));
            double height = (1 - ridges) * (noise + 1) / 2 + ridges * (1 - fabs(noise));
            land->cells[y * size + x] = pow(height, flatness);
        }
    return land;
}
RF_GENERATOR(terrain);
