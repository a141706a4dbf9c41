/* Perlin's gradient noise, with gradients hashed from the lattice point so that it needs no table. */
#include "toolkit/sample.h"

enum { MAX_OCTAVES = 24 };

/* Eight unit vectors. With these, one octave spans ±√½. */
static const double GRADIENTS[8][2] = {
    {1, 0},  {M_SQRT1_2, M_SQRT1_2},   {0, 1},  {-M_SQRT1_2, M_SQRT1_2},
    {-1, 0}, {-M_SQRT1_2, -M_SQRT1_2}, {0, -1}, {M_SQRT1_2, -M_SQRT1_2},
};

static double corner_slope(uint64_t key, int64_t column, int64_t row, double across, double down)
{
    const double *gradient = GRADIENTS[rf_mix_bits(key + (uint64_t)column + ((uint64_t)row << 32)) >> 61];
    return gradient[0] * across + gradient[1] * down;
}

static double blend(double from, double to, double along)
{
    return from + (to - from) * along * along * along * (along * (along * 6 - 15) + 10);
}

static double octave_at(uint64_t key, double x, double y)
{
    int64_t column = (int64_t)floor(x);
    int64_t row = (int64_t)floor(y);
    double across = x - (double)column;
    double down = y - (double)row;
    double top = blend(corner_slope(key, column, row, across, down),
                       corner_slope(key, column + 1, row, across - 1, down), across);
    double bottom = blend(corner_slope(key, column, row + 1, across, down - 1),
                          corner_slope(key, column + 1, row + 1, across - 1, down - 1), across);
    return M_SQRT2 * blend(top, bottom, down);
}

double rf_noise(const rf_sample *sample, double x, double y, int octaves)
{
    rng keys = rng_new((uint64_t)sample->seed.number, 'n');
    double sum = 0;
    double weights = 0;
    for (int octave = 0; octave < CLAMP(octaves, 1, MAX_OCTAVES); octave++) {
        double scale = 1 << octave;
        /* Noise is zero on its lattice, which would show as a pattern unless each octave's lattice is moved. */
        uint64_t key = rng_bits(&keys);
        double offset = rf_bits_to_unit(key);
        sum += octave_at(key, x * scale + offset, y * scale + 1 - offset) / scale;
        weights += 1 / scale;
    }
    return sum / weights;
}
