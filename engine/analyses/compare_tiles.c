#include "analyses/compare_tiles.h"

#include "base/text.h"
#include "base/yield.h"
#include "content/content.h"

/* A generator has no end of levels. Each column takes 16 bytes. */
enum { USUAL_GENERATED_LEVELS = 10000, MOST_COLUMNS = 20000000 };

/* Whole levels take 4 bytes a tile. The first source has more room, as every other's nearest levels are among its own.
 */
enum { MOST_REFERENCE_TILES = 20000000, MOST_KEPT_TILES = 5000000 };

/* Past this size nearly every window may be a new pattern, of some 50 bytes, so the windows are limited. */
enum { SMALL_PATTERN = 2, MOST_LARGE_PATTERNS = 3000000 };

static size_t pattern_size(const study *study)
{
    return (size_t)json_get_integer(study->options, "pattern_size", SMALL_PATTERN);
}

static bool has_grids(const study_source *source)
{
    return content_kind_of(source->about)->has_tiles;
}

void tile_sample_begin(tile_sample *sample, const study *study, const study_source *source, const batch *rows)
{
    size_t with_grids = 0;
    for (size_t i = 0; i < study->source_count; i++)
        with_grids += has_grids(study->sources[i]);
    gint64 usual = source->about->rows > 0 ? MOST_COMPARED_LEVELS : USUAL_GENERATED_LEVELS;
    bool is_read = has_grids(source) && (with_grids > 1 || json_get_flag(study->options, "diversity"));
    size_t most = is_read ? (size_t)json_get_integer(study->options, "levels", usual) : 0;
    bool is_reference = source == study->sources[0] && !json_array_size(json_object_get(study->options, "where"));
    size_t among = is_reference ? MAX(rows->rows, source->about->rows) : rows->rows;
    *sample = (tile_sample){.source = source,
                            .batch = rows,
                            .kept = g_ptr_array_new_with_free_func(g_free),
                            .wanted = MIN(most, among),
                            .among = among,
                            .rows = g_array_new(false, false, sizeof(size_t))};
}

static void offer(tile_sample *sample, size_t row)
{
    sample->eligible++;
    if (row * sample->wanted % sample->among < sample->wanted)
        g_array_append_val(sample->rows, row);
}

void tile_sample_choose(tile_sample *sample, const table *rows, const bool *passes)
{
    for (size_t row = 0; sample->wanted > 0 && row < rows->rows; row++) {
        const row_note *note = table_note(rows, row);
        if (passes[row] && !(note && note->failure))
            offer(sample, rows->first_row + row);
    }
}

typedef struct reading {
    tile_sample *sample;
    tile_alphabet *alphabet;
    size_t pattern_size;
    size_t room;  /* for whole levels, in tiles; 0 if none are needed */
    guint stride; /* between the levels that are kept */
    guint levels;
    size_t columns;
} reading;

/* Takes the level. Whenever there is no more room, every other one goes. */
static void keep(reading *reading, level_text *level)
{
    tile_sample *sample = reading->sample;
    if (reading->room == 0 || reading->levels % reading->stride != 0) {
        g_free(level);
        return;
    }
    g_ptr_array_add(sample->kept, level);
    sample->kept_length += level->length;
    if (sample->kept_length <= reading->room || sample->kept->len <= 2)
        return;
    g_autoptr(GPtrArray) all = sample->kept;
    sample->kept = g_ptr_array_new_with_free_func(g_free);
    sample->kept_length = 0;
    reading->stride *= 2;
    for (guint i = 0; i < all->len; i += 2) {
        sample->kept_length += ((const level_text *)all->pdata[i])->length;
        g_ptr_array_add(sample->kept, g_steal_pointer(&all->pdata[i]));
    }
}

static bool add_levels(table *levels, void *context, GError **error)
{
    reading *reading = context;
    tile_sample *sample = reading->sample;
    for (guint i = 0; i < levels->notes->len && reading->columns < MOST_COLUMNS; i++) {
        const row_note *note = &g_array_index(levels->notes, row_note, i);
        g_auto(drawing) level = {0};
        if (!json_object_get(note->picture, "rows") || !drawing_from_picture(note->picture, &level, NULL))
            continue;
        if (!sample->corpus)
            sample->corpus = tile_corpus_new();
        /* Files name their tiles themselves, and a generator's are saved as their characters. */
        level_text *text = level_text_new(&level, reading->alphabet, levels->batch->about->rows == 0);
        text->row = g_array_index(sample->rows, size_t, levels->first_row + note->row);
        g_array_index(sample->rows, size_t, reading->levels) = text->row;
        tile_corpus_add(sample->corpus, text);
        if (reading->pattern_size <= SMALL_PATTERN)
            tile_corpus_count_patterns(sample->corpus, text, reading->pattern_size);
        keep(reading, text);
        reading->levels++;
        reading->columns += level.width;
    }
    return true;
}

static bool count_large_patterns(tile_sample *sample, const study *study, GError **error)
{
    size_t all = sample->kept->len;
    size_t count = MIN(all, MAX(all * MOST_LARGE_PATTERNS / MAX(sample->kept_length, 1), 1));
    if (count < all)
        study_remark(study, "Patterns were counted in only %s levels of %s, spread evenly.", count_text(count).text,
                     sample->source->name);
    for (size_t i = 0; i < count; i++) {
        tile_corpus_count_patterns(sample->corpus, sample->kept->pdata[i * all / count], pattern_size(study));
        if (!yield(error))
            return false;
    }
    return true;
}

static size_t room_for_levels(const study *study, const study_source *source)
{
    if (json_get_text(study->options, "nearest", NULL))
        return source == study->sources[0] ? MOST_REFERENCE_TILES : MOST_KEPT_TILES;
    return json_get_flag(study->options, "diversity") || pattern_size(study) > SMALL_PATTERN ? MOST_KEPT_TILES : 0;
}

bool tile_sample_read(tile_sample *sample, const study *study, tile_alphabet *alphabet, GError **error)
{
    const study_source *source = sample->source;
    const batch *rows = sample->batch;
    /* A copy could be of any of the first source's files, however few of them were measured. */
    for (size_t row = rows->rows; sample->wanted > 0 && row < sample->among; row++)
        offer(sample, row);
    g_autoptr(batch) chosen = batch_select(rows, sample->rows);
    g_array_set_size(chosen->metrics, 0);
    reading reading = {sample, alphabet, pattern_size(study), room_for_levels(study, source), .stride = 1};
    if (!study->sampler->stream(study->sampler, source, chosen, TABLE_LEVELS, add_levels, &reading, error))
        return false;
    g_array_set_size(sample->rows, reading.levels);
    if (reading.levels < sample->eligible)
        study_remark(study,
                     "Tiles were compared, and copies looked for, in only %s of the %s levels of %s (the option "
                     "\"levels\" changes this).",
                     count_text(reading.levels).text, count_text(sample->eligible).text, source->name);
    if (reading.stride > 1)
        study_remark(study,
                     "There was room for only %s of the %s levels of %s, spread evenly, for diversity, nearest levels "
                     "and large patterns.",
                     count_text(sample->kept->len).text, count_text(reading.levels).text, source->name);
    return reading.pattern_size <= SMALL_PATTERN || count_large_patterns(sample, study, error);
}

void tile_sample_compare(const study *study, const tile_sample *first, const tile_sample *second, json_t *pair)
{
    if (!first->corpus || !second->corpus)
        return;
    double divergence = tile_corpus_divergence(first->corpus, second->corpus);
    if (isnan(divergence))
        study_remark(study, "%s or %s has no level of %zu by %zu tiles or more, so they have no tile divergence.",
                     first->source->name, second->source->name, pattern_size(study), pattern_size(study));
    copying copied = tile_corpus_copying(second->corpus, first->corpus);
    json_object_update_new(
        pair, json_pack("{s:o, s:o, s:I, s:I, s:I, s:[i, i]}", "tile_divergence", json_measure(divergence), "mean_copy",
                        json_measure(copied.mean), "longest_copy", (json_int_t)copied.longest, "longest_copy_row",
                        (json_int_t)g_array_index(second->rows, size_t, copied.worst), "duplicates",
                        (json_int_t)copied.duplicates, "levels", (int)first->rows->len, (int)second->rows->len));
}

void tile_sample_clear(tile_sample *sample)
{
    g_clear_pointer(&sample->corpus, tile_corpus_free);
    g_clear_pointer(&sample->kept, g_ptr_array_unref);
    g_clear_pointer(&sample->rows, g_array_unref);
}
