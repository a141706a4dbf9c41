/* The LZ4 stream of Minecraft 1.20.5 and later, which is the Java library's own and not LZ4's frame format. */
#pragma once

#include <glib.h>
#include <stdint.h>

GBytes *lz4_blocks_inflate(const uint8_t *bytes, size_t size, size_t limit, GError **error);
