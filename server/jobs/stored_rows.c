#include "jobs/stored_rows.h"

#include "base/error.h"
#include "base/text.h"
#include "store/bundles.h"
#include "store/series.h"
#include "workers/worker_task.h"

enum { ROW_SECONDS = 60 };

digest stored_rows_rule(const loaded_source *source, const batch *batch)
{
    g_autofree char *rule = g_strjoin(" ", source->maker.text, batch_digest(batch).text, NULL);
    return digest_of_text(rule);
}

/* Gives NULL for a source that cannot make them now, and for a table that an analysis worked out. */
static loaded_source *open_maker(const stored_rows *stored, const requester *requester)
{
    g_autoptr(bundle) files = bundles_get(stored->store, stored->source.text, NULL);
    g_autoptr(loaded_source) source = files ? loaded_source_open(stored->scheduler, files, requester, NULL) : NULL;
    bool is_maker = source && json_equal(source->about->json, stored->batch->about->json);
    return is_maker && !executor_missing(source->executor) ? g_steal_pointer(&source) : NULL;
}

static bool mend(const stored_rows *stored, series_gap gap)
{
    requester requester = {.timeout = ROW_SECONDS};
    g_autoptr(loaded_source) source = open_maker(stored, &requester);
    if (!source)
        return false;
    digest rule = stored_rows_rule(source, stored->batch);
    bool mended = true;
    for (size_t row = gap.first_row, end = row + gap.rows; mended && row < end;) {
        g_autoptr(table) made = table_new(stored->batch, row, MIN(end - row, worker_task_capacity(stored->batch)));
        task again = {requester, .table = made};
        loaded_source_run(source, &again);
        mended = !again.error && series_mend(stored->store, stored->series, &rule, made, &mended, NULL) && mended;
        g_clear_error(&again.error);
        row += made->rows;
    }
    return mended;
}

bool stored_rows_read(const stored_rows *stored, size_t row, table **found, GError **error)
{
    series_gap gap;
    if (!series_read(stored->store, stored->series, stored->batch, row, found, &gap, error))
        return false;
    if (gap.rows > 0 && mend(stored, gap)) {
        g_message("%s stored rows were damaged, and have been made again. Check the disk.", count_text(gap.rows).text);
        if (!series_read(stored->store, stored->series, stored->batch, row, found, &gap, error))
            return false;
    }
    if (gap.rows == 0)
        return true;
    series_withdraw(stored->store, stored->series, NULL);
    return fail(error, ERROR_ENVIRONMENT,
                "Rows %s to %s are damaged in the store, and their source cannot make the same ones again. Restore a "
                "backup, or start a new run.",
                count_text(gap.first_row + 1).text, count_text(gap.first_row + gap.rows).text);
}
