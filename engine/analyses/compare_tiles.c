#include "analyses/compare_tiles.h"

enum { MOST_CELLS = 50000000 };

bool tile_sample_take(tile_sample *sample, const study *study, const subject *subject, batch *rows, const cloud *cloud,
                      GError **error)
{
    if (!g_str_equal(json_get_text(subject->about->json, "content", ""), "grid"))
        return true;
    size_t wanted = MIN(cloud->count, (size_t)json_get_integer(study->options, "levels", 0));
    for (size_t i = 0, cells = 0; i < wanted && cells < MOST_CELLS; i++) {
        size_t row = cloud->rows[i * cloud->count / wanted];
        json_auto_t *fetched = sampler_fetch(study->sampler, subject, rows, row, error);
        if (!fetched)
            return false;
        const json_t *picture = json_object_get(fetched, "picture");
        g_auto(drawing) level = {0};
        if (!json_object_get(picture, "rows") || !drawing_from_picture(picture, &level, NULL))
            continue;
        if (!sample->corpus)
            *sample = (tile_sample){tile_corpus_new(), g_array_new(false, false, sizeof(size_t))};
        /* Files name their tiles themselves, and a generator's are saved as their characters. */
        tile_corpus_add(sample->corpus, &level, subject->about->rows == 0);
        g_array_append_val(sample->rows, row);
        cells += level.width * level.height;
    }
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
