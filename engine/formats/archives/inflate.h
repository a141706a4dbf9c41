/* Decompressing, with a cap on the result. */
#pragma once

#include <glib.h>

typedef enum compression {
    COMPRESSION_DEFLATE, /* in a zlib or a gzip wrapper */
    COMPRESSION_ZSTD,
} compression;

/* Stops with ERROR_TOO_LARGE as soon as the result passes `limit` bytes. Anything after the stream's end is ignored.
 * An error reads as the end of a sentence: "its compressed data is cut short". */
GBytes *inflate_capped(compression method, const void *data, size_t size, size_t limit, GError **error);
