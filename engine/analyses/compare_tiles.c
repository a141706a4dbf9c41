#include "analyses/compare_tiles.h"

#include "base/text.h"
#include "content/content.h"

/* A generator has no end of levels. Each column takes 16 bytes. */
enum { USUAL_GENERATED_LEVELS = 10000, MOST_COLUMNS = 20000000 };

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
    size_t most = has_grids(source) && with_grids > 1 ? (size_t)json_get_integer(study->options, "levels", usual) : 0;
    bool is_reference = source == study->sources[0] && !json_array_size(json_object_get(study->options, "where"));
    size_t among = is_reference ? MAX(rows->rows, source->about->rows) : rows->rows;
    *sample =
        (tile_sample){.wanted = MIN(most, among), .among = among, .rows = g_array_new(false, false, sizeof(size_t))};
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
    guint levels;
    size_t columns;
} reading;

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
        tile_corpus_add(sample->corpus, &level, levels->batch->about->rows == 0);
        g_array_index(sample->rows, size_t, reading->levels++) =
            g_array_index(sample->rows, size_t, levels->first_row + note->row);
        reading->columns += level.width;
    }
    return true;
}

bool tile_sample_read(tile_sample *sample, const study *study, const study_source *source, const batch *rows,
                      GError **error)
{
    /* A copy could be of any of the first source's files, however few of them were measured. */
    for (size_t row = rows->rows; sample->wanted > 0 && row < sample->among; row++)
        offer(sample, row);
    g_autoptr(batch) chosen = batch_select(rows, sample->rows);
    g_array_set_size(chosen->metrics, 0);
    reading reading = {sample};
    if (!study->sampler->stream(study->sampler, source, chosen, TABLE_LEVELS, add_levels, &reading, error))
        return false;
    g_array_set_size(sample->rows, reading.levels);
    if (reading.levels < sample->eligible)
        study_remark(study,
                     "Tiles were compared, and copies looked for, in only %s of the %s levels of %s (the option "
                     "\"levels\" changes this).",
                     count_text(reading.levels).text, count_text(sample->eligible).text, source->name);
    return true;
}

void tile_sample_compare(const tile_sample *first, const tile_sample *second, json_t *pair)
{
    if (!first->corpus || !second->corpus)
        return;
    copying copied = tile_corpus_copying(second->corpus, first->corpus);
    json_object_update_new(
        pair, json_pack("{s:o, s:o, s:I, s:I, s:I, s:[i, i]}", "tile_divergence",
                        json_measure(tile_corpus_divergence(first->corpus, second->corpus)), "mean_copy",
                        json_measure(copied.mean), "longest_copy", (json_int_t)copied.longest, "longest_copy_row",
                        (json_int_t)g_array_index(second->rows, size_t, copied.worst), "duplicates",
                        (json_int_t)copied.duplicates, "levels", (int)first->rows->len, (int)second->rows->len));
}

void tile_sample_clear(tile_sample *sample)
{
    g_clear_pointer(&sample->corpus, tile_corpus_free);
    g_clear_pointer(&sample->rows, g_array_unref);
}
