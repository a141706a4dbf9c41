#include "content/relief.h"

#include "toolkit/picture.h"

enum { LONGEST_SIDE = 512, SMOOTHED_SIDE = 128 };

/* From lowland to snow. */
static const double TINTS[][3] = {{62, 122, 92}, {138, 172, 108}, {222, 208, 144}, {176, 134, 96}, {246, 244, 240}};

/* The whole range of tints is drawn as high as this share of the map's side. */
static const double STEEPNESS = 0.22;

double heights_lowest(const rf_heights *land)
{
    double lowest = INFINITY;
    for (int i = 0; i < land->width * land->height; i++)
        lowest = MIN(land->cells[i], lowest);
    return lowest;
}

double heights_highest(const rf_heights *land)
{
    double highest = -INFINITY;
    for (int i = 0; i < land->width * land->height; i++)
        highest = MAX(land->cells[i], highest);
    return highest;
}

/* Between the cells' middles, and level beyond the edge. */
static double height_at(const rf_heights *land, double x, double y)
{
    x = CLAMP(x, 0, land->width - 1);
    y = CLAMP(y, 0, land->height - 1);
    const double *top = land->cells + (ptrdiff_t)y * land->width + (ptrdiff_t)x;
    const double *bottom = (int)y + 1 < land->height ? top + land->width : top;
    int right = (int)x + 1 < land->width;
    double upper = top[0] + (x - floor(x)) * (top[right] - top[0]);
    double lower = bottom[0] + (x - floor(x)) * (bottom[right] - bottom[0]);
    return upper + (y - floor(y)) * (lower - upper);
}

static uint32_t colour_of(double share, double light)
{
    double place = fmin(fmax(share, 0), 0.999) * (double)(G_N_ELEMENTS(TINTS) - 1);
    const double *below = TINTS[(int)place];
    const double *above = TINTS[(int)place + 1];
    uint32_t colour = 0;
    for (int channel = 0; channel < 3; channel++) {
        double tint = below[channel] + (place - floor(place)) * (above[channel] - below[channel]);
        colour = colour << 8 | (uint32_t)fmin(fmax(tint * light, 0), 255);
    }
    return colour;
}

json_t *relief_draw(rf_sample *sample, const rf_heights *land)
{
    double low = heights_lowest(land);
    double high = heights_highest(land);
    /* Heights from 0 or -1 to 1 keep that scale, so that a gallery shows which samples are flatter. */
    if (low >= -1 && high <= 1 && high - low > 0.05) {
        low = low < 0 ? -1 : 0;
        high = 1;
    }
    double range = high > low ? high - low : 1;
    int side = MAX(land->width, land->height);
    double step = (double)side / CLAMP(side, SMOOTHED_SIDE, LONGEST_SIDE);
    int width = MAX((int)(land->width / step), 1);
    int height = MAX((int)(land->height / step), 1);
    double reach = fmax(step, 1);
    double slope = STEEPNESS * side / range / (2 * reach);
    uint32_t *pixels = arena_new(&sample->arena, uint32_t, width * height);
    for (int row = 0; row < height; row++)
        for (int column = 0; column < width; column++) {
            double x = (column + 0.5) * step - 0.5;
            double y = (row + 0.5) * step - 0.5;
            double east = slope * (height_at(land, x + reach, y) - height_at(land, x - reach, y));
            double south = slope * (height_at(land, x, y + reach) - height_at(land, x, y - reach));
            /* Lambert's law, with the sun in the north-west and half way up. Level ground keeps its tint. */
            double lit = (M_SQRT1_2 * (east + south) + 1) / sqrt(east * east + south * south + 1);
            pixels[row * width + column] = colour_of((height_at(land, x, y) - low) / range, 0.55 + 0.45 * fmax(lit, 0));
        }
    json_t *picture = json_incref(rf_picture_of_pixels(sample, width, height, pixels)->json);
    json_object_set_new(picture, "is_smooth", json_true());
    return picture;
}
