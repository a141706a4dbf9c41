/* The feed of one job. Its plot is kept between frames, so each frame reads only the new rows. */
#include "api/feed.h"
#include "api/runs/rows.h"
#include "api/runs/runs.h"
#include "base/error.h"

enum { MOST_GALLERY_ROWS = 24 };

typedef struct job_feed {
    feed feed;
    job *job;
    bool owns_job;
    json_t *plot_options;
    plot *plot;
    size_t gallery_wanted, gallery_sent;
} job_feed;

/* Only the rows that the client does not have yet. */
static bool add_gallery(job_feed *feed, run_table *run, json_t *frame, GError **error)
{
    json_t *gallery = json_array();
    json_object_set_new(frame, "gallery", gallery);
    for (size_t end = MIN(feed->gallery_wanted, run->rows); feed->gallery_sent < end;) {
        g_autoptr(table) rows = run_table_read(run, feed->gallery_sent, error);
        if (!rows)
            return false;
        for (size_t row = 0; row < rows->rows && feed->gallery_sent < end; row++, feed->gallery_sent++)
            json_array_append_new(gallery, row_with_kept_picture(rows, row));
    }
    return true;
}

static bool add_plot(job_feed *feed, run_table *run, json_t *frame, GError **error)
{
    if (!feed->plot)
        feed->plot = plot_new(run->batch, feed->plot_options, error);
    return feed->plot && json_object_set_new(frame, "plot", run_table_plot(run, feed->plot, error)) == 0;
}

static json_t *make_frame(feed *base, request *request, GError **error)
{
    job_feed *feed = (job_feed *)base;
    g_autoptr(job) allowed =
        request_identify(request, error) ? request_find_job(request, feed->job->id, ROLE_VIEWER, error) : NULL;
    if (!allowed)
        return NULL;
    if (!feed->owns_job) {
        job_unref(feed->job);
        feed->job = job_ref(allowed);
    }
    /* The state is read before the rows, so that a frame which says "done" has them all. */
    json_auto_t *frame = runs_show(feed->job);
    const char *state = json_get_text(frame, "state", "");
    bool is_under_way = g_str_equal(state, "queued") || g_str_equal(state, "running");
    if (feed->owns_job && is_under_way && !job_has_announced_progress(feed->job))
        return NULL;
    run_table *run = job_table(feed->job, (size_t)json_get_integer(feed->plot_options, "table", 0), NULL);
    if (run && ((feed->plot_options && !add_plot(feed, run, frame, error)) ||
                (feed->gallery_wanted && !add_gallery(feed, run, frame, error))))
        return NULL;
    return json_incref(frame);
}

static void close_feed(feed *base, app *app)
{
    job_feed *feed = (job_feed *)base;
    if (feed->owns_job) {
        jobs_drop_preview(app->jobs, feed->job);
        quotas_give_back(app->services.quotas, feed->job->person, LIMIT_PREVIEWS);
    }
    job_unref(feed->job);
    json_decref(feed->plot_options);
    g_clear_pointer(&feed->plot, plot_free);
}

static feed *open_feed(request *request, const json_t *message, bool is_preview, GError **error)
{
    const json_t *plot = json_object_get(message, "plot");
    json_auto_t *plot_options = plot ? options_check((const option *const[]){PLOT_OPTIONS, NULL}, plot, error) : NULL;
    if (plot && !plot_options)
        return NULL;
    job *job = is_preview ? runs_submit(request, json_object_get(message, "preview"), true, error)
                          : request_find_job(request, json_get_text(message, "watch", ""), ROLE_VIEWER, error);
    if (!job)
        return NULL;
    job_feed *opened = g_new(job_feed, 1);
    *opened = (job_feed){
        .feed = {g_strconcat("/api/jobs/", job->id, NULL), make_frame, close_feed},
        .job = job,
        .owns_job = is_preview,
        .plot_options = json_incref(plot_options),
        .gallery_wanted = (size_t)CLAMP(json_get_integer(message, "gallery", 0), 0, MOST_GALLERY_ROWS),
    };
    return &opened->feed;
}

feed *job_feed_watch(request *request, const json_t *message, GError **error)
{
    return open_feed(request, message, false, error);
}

feed *job_feed_preview(request *request, const json_t *message, GError **error)
{
    quotas *quotas = request->app->services.quotas;
    if (!quotas_take(quotas, request->caller.person, LIMIT_PREVIEWS, error))
        return NULL;
    feed *opened = open_feed(request, message, true, error);
    if (!opened)
        quotas_give_back(quotas, request->caller.person, LIMIT_PREVIEWS);
    return opened;
}
