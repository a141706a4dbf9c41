#include "formats/minecraft/region.h"

#include "base/error.h"
#include "base/text.h"
#include "formats/archives/inflate.h"
#include "formats/minecraft/anvil.h"
#include "formats/minecraft/lz4_blocks.h"

#include <string.h>

enum { REGION_SIDE = 32, SLOTS = REGION_SIDE * REGION_SIDE, REGION_BLOCKS = REGION_SIDE * CHUNK_SIDE };
enum { SECTOR = 4096, FIRST_SECTOR = 2, CHUNK_HEADER = 5, MOST_PROBLEMS_LISTED = 12 };
enum { GZIP = 1, ZLIB, UNCOMPRESSED, LZ4, STORED_BESIDE = 128 };

typedef struct reading {
    const bundle *files;
    const chunk_sink *sink;
    numeric_ids ids;
    size_t counts[CHUNK_DAMAGED + 1], passed_over;
    char *first_problem;

    const bundle_file *file;
    place corner; /* of the region: from its name, until a chunk has told */
    bool is_corner_known;
} reading;

static place corner_from_name(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    g_auto(GStrv) parts = g_strsplit(name, ".", 4);
    gint64 x = 0;
    gint64 z = 0;
    gint64 edge = WORLD_EDGE / REGION_BLOCKS;
    if (g_strv_length(parts) == 4 && g_ascii_string_to_signed(parts[1], 10, -edge, edge, &x, NULL))
        g_ascii_string_to_signed(parts[2], 10, -edge, edge, &z, NULL);
    return (place){(int)x * REGION_BLOCKS, 0, (int)z * REGION_BLOCKS};
}

static place corner_of_slot(const reading *reading, int slot)
{
    return (place){reading->corner.x + slot % REGION_SIDE * CHUNK_SIDE, 0,
                   reading->corner.z + slot / REGION_SIDE * CHUNK_SIDE};
}

static void report(reading *reading, const char *what, const char *reason)
{
    g_autofree char *sentence = g_strdup_printf("%s: %s was left out, because %s.", reading->file->name, what, reason);
    if (reading->counts[CHUNK_DAMAGED]++ < MOST_PROBLEMS_LISTED)
        json_array_append_new(reading->sink->notes, json_text(sentence));
    if (!reading->first_problem)
        reading->first_problem = g_steal_pointer(&sentence);
}

static GBytes *file_beside(const reading *reading, int slot)
{
    place corner = corner_of_slot(reading, slot);
    const char *slash = strrchr(reading->file->name, '/');
    int folder = slash ? (int)(slash + 1 - reading->file->name) : 0;
    g_autofree char *name =
        g_strdup_printf("%.*sc.%d.%d.mcc", folder, reading->file->name, corner.x / CHUNK_SIDE, corner.z / CHUNK_SIDE);
    const bundle_file *beside = bundle_find(reading->files, name);
    return beside ? beside->bytes : NULL;
}

static GBytes *document_at(const reading *reading, int slot, size_t sector, GError **error)
{
    gsize size;
    const uint8_t *bytes = g_bytes_get_data(reading->file->bytes, &size);
    if (sector < FIRST_SECTOR || sector * SECTOR + CHUNK_HEADER > size)
        return fail_null(error, ERROR_INPUT, "it lies outside the file, which may be cut short");
    const uint8_t *header = bytes + sector * SECTOR;
    /* The length includes the method's byte, but one library leaves that out. */
    size = MIN(big_endian_32(header), size - sector * SECTOR - CHUNK_HEADER);
    bytes = header + CHUNK_HEADER;
    if (header[4] & STORED_BESIDE) {
        GBytes *beside = file_beside(reading, slot);
        if (!beside)
            return fail_null(error, ERROR_INPUT, "it is stored in a .mcc file that is not here");
        bytes = g_bytes_get_data(beside, &size);
    }
    switch (header[4] & ~STORED_BESIDE) {
    case GZIP:
    case ZLIB:
        return inflate_capped(COMPRESSION_DEFLATE, bytes, size, REGION_MAX_CHUNK_BYTES, error);
    case UNCOMPRESSED:
        return g_bytes_new_static(bytes, size);
    case LZ4:
        return lz4_blocks_inflate(bytes, size, REGION_MAX_CHUNK_BYTES, error);
    default:
        return fail_null(error, ERROR_INPUT, "its compression (%d) is not one of Minecraft's", header[4]);
    }
}

static bool is_wanted(const reading *reading, place corner)
{
    corner.y = reading->sink->wanted.low.y;
    return !box_is_empty(box_overlap(box_at(corner, (place){CHUNK_SIDE, 1, CHUNK_SIDE}), reading->sink->wanted));
}

static chunk_state decode(reading *reading, int slot, size_t sector, volume *volume, GError **error)
{
    g_autoptr(GBytes) document = document_at(reading, slot, sector, error);
    nbt root;
    if (!document || !nbt_open(document, &root, error))
        return CHUNK_DAMAGED;
    chunk_state state = anvil_inspect(root, &volume->origin, error);
    if (state != CHUNK_FINISHED && state != CHUNK_UNFINISHED)
        return state;
    reading->corner = (place){volume->origin.x & -REGION_BLOCKS, 0, volume->origin.z & -REGION_BLOCKS};
    reading->is_corner_known = true;
    bool is_sound =
        state == CHUNK_UNFINISHED || anvil_decode(root, reading->sink->palette, &reading->ids, volume, error);
    return is_sound ? state : CHUNK_DAMAGED;
}

static bool read_slot(reading *reading, int slot, size_t sector, GError **error)
{
    if (reading->is_corner_known && !is_wanted(reading, corner_of_slot(reading, slot))) {
        reading->passed_over++;
        return true;
    }
    volume volume = {0};
    g_autoptr(GError) problem = NULL;
    chunk_state state = decode(reading, slot, sector, &volume, &problem);
    g_autofree uint16_t *blocks = volume.blocks;
    if (state == CHUNK_DAMAGED) {
        place corner = corner_of_slot(reading, slot);
        g_autofree char *what = g_strdup_printf("chunk (%d, %d), at x %d and z %d,", corner.x / CHUNK_SIDE,
                                                corner.z / CHUNK_SIDE, corner.x, corner.z);
        report(reading, what, problem->message);
        return true;
    }
    reading->counts[state]++;
    return state != CHUNK_FINISHED || chunk_sink_add(reading->sink, &volume, error);
}

static bool read_region(reading *reading, const bundle_file *file, GError **error)
{
    reading->file = file;
    reading->corner = corner_from_name(file->name);
    reading->is_corner_known = false;
    gsize size;
    const uint8_t *bytes = g_bytes_get_data(file->bytes, &size);
    /* The game itself leaves empty region files. */
    if (size > 0 && size < (size_t)FIRST_SECTOR * SECTOR)
        report(reading, "the whole region", "it is cut short within its header");
    for (int slot = 0; size >= (size_t)FIRST_SECTOR * SECTOR && slot < SLOTS; slot++) {
        uint32_t location = big_endian_32(bytes + slot * sizeof location);
        if (location != 0 && !read_slot(reading, slot, location >> 8, error))
            return false;
    }
    return true;
}

static bool conclude(const reading *reading, GError **error)
{
    const size_t *counts = reading->counts;
    json_t *notes = reading->sink->notes;
    if (counts[CHUNK_DAMAGED] > MOST_PROBLEMS_LISTED)
        json_array_append_new(notes, json_sprintf("%s more damaged chunks were left out.",
                                                  count_text(counts[CHUNK_DAMAGED] - MOST_PROBLEMS_LISTED).text));
    /* A count for part of the world would only contradict the one for all of it. */
    if (counts[CHUNK_UNFINISHED] > 0 && reading->passed_over == 0)
        json_array_append_new(notes, json_sprintf("Chunks that the game had not finished were left out: %s.",
                                                  count_text(counts[CHUNK_UNFINISHED]).text));
    if (counts[CHUNK_FINISHED] > 0 || reading->passed_over > 0)
        return true;
    if (counts[CHUNK_NOT_TERRAIN] > 0)
        return fail(error, ERROR_INPUT,
                    "it holds entities or points of interest (poi), not terrain. Use the world's \"region\" folder");
    if (counts[CHUNK_UNFINISHED] > 0)
        return fail(error, ERROR_INPUT,
                    "none of its %s chunks is finished. The game finishes those that a player nears",
                    count_text(counts[CHUNK_UNFINISHED]).text);
    if (reading->first_problem)
        return fail(error, ERROR_INPUT, "none of its chunks is sound. %.*s", (int)strlen(reading->first_problem) - 1,
                    reading->first_problem);
    return fail(error, ERROR_INPUT, "it holds no chunks");
}

bool regions_read(const GPtrArray *regions, const bundle *files, const chunk_sink *sink, GError **error)
{
    reading reading = {files, sink};
    bool going = true;
    for (guint i = 0; going && i < regions->len; i++)
        going = read_region(&reading, regions->pdata[i], error);
    going = going && conclude(&reading, error);
    g_free(reading.first_problem);
    return going;
}
