#include "formats/archives/inflate.h"

#include "base/error.h"
#include "base/text.h"

#include <stdint.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

enum { LEAST_ROOM = 1 << 16, USUAL_RATIO = 8, EITHER_WRAPPER = MAX_WBITS + 32 };

typedef enum ending { WHOLE, CUT_SHORT, DAMAGED } ending;

typedef struct output {
    uint8_t *bytes;
    size_t size, room, limit;
} output;

/* There is room for one byte past the limit, which is how passing it is noticed. */
static bool make_room(output *out, size_t input_size)
{
    if (out->size > out->limit)
        return false;
    if (out->size == out->room) {
        out->room = MIN(MAX(out->room * 2, input_size * USUAL_RATIO + LEAST_ROOM), out->limit + 1);
        out->bytes = g_realloc(out->bytes, out->room);
    }
    return true;
}

static ending read_deflate(const void *data, size_t size, output *out)
{
    z_stream stream = {.next_in = data, .avail_in = (uInt)size};
    int status = inflateInit2(&stream, EITHER_WRAPPER);
    while (status == Z_OK && make_room(out, size)) {
        stream.next_out = out->bytes + out->size;
        stream.avail_out = (uInt)MIN(out->room - out->size, G_MAXUINT);
        status = inflate(&stream, Z_NO_FLUSH);
        out->size = stream.total_out;
    }
    inflateEnd(&stream);
    if (status == Z_STREAM_END)
        return WHOLE;
    return status == Z_BUF_ERROR ? CUT_SHORT : DAMAGED;
}

static ending read_zstd(const void *data, size_t size, output *out)
{
    ZSTD_DCtx *context = ZSTD_createDCtx();
    ZSTD_inBuffer input = {data, size, 0};
    size_t wanted = 1;
    bool can_go_on = true;
    while (can_go_on && make_room(out, size)) {
        ZSTD_outBuffer buffer = {out->bytes, out->room, out->size};
        wanted = ZSTD_decompressStream(context, &buffer, &input);
        out->size = buffer.pos;
        can_go_on = wanted > 0 && !ZSTD_isError(wanted) && (input.pos < size || out->size == out->room);
    }
    ZSTD_freeDCtx(context);
    if (wanted == 0)
        return WHOLE;
    return ZSTD_isError(wanted) ? DAMAGED : CUT_SHORT;
}

GBytes *inflate_capped(compression method, const void *data, size_t size, size_t limit, GError **error)
{
    output out = {.limit = limit};
    ending end = method == COMPRESSION_ZSTD ? read_zstd(data, size, &out) : read_deflate(data, size, &out);
    g_autofree uint8_t *bytes = out.bytes;
    if (out.size > limit)
        return fail_null(error, ERROR_TOO_LARGE, "its compressed data inflates to more than %s bytes",
                         count_text(limit).text);
    if (end != WHOLE)
        return fail_null(error, ERROR_INPUT, "its compressed data is %s", end == DAMAGED ? "damaged" : "cut short");
    return g_bytes_new_take(g_realloc(g_steal_pointer(&bytes), out.size), out.size);
}
