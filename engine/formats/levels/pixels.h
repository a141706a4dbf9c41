/* A PNG's pixels, as they are stored. A colour names a tile, so no gamma or profile is applied. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct pixels {
    size_t width, height;
    uint32_t *colours; /* 0xAARRGGBB, and 0 wherever it is clear */
    char *legend;      /* the JSON that a level which Rangefinder wrote carries, or NULL */
    bool has_gamma;    /* its own, or the one that 16 bits imply */
} pixels;

pixels *pixels_decode(GBytes *file, GError **error);

/* The same image with its gamma applied, as a viewer shows it; or NULL. */
pixels *pixels_decode_as_shown(GBytes *file);

/* The image as a PNG in a data URL. */
char *pixels_to_url(const pixels *image);

void pixels_free(pixels *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pixels, pixels_free)
