/* Looking at a job's table from many sides at once: several plots in one pass, and what stands out in it. */
#include "api/operations.h"
#include "base/error.h"
#include "stats/landmarks.h"

enum { MOST_PLOTS = 64 };

static const option PLOTS_OPTIONS[] = {
    {"plots", OPTION_LIST, "The options of each, as for a single plot.", .max = MOST_PLOTS, .required = true},
    {"table", OPTION_INTEGER, "Which of the job's tables, from 0.", "0", 0, G_MAXINT},
    {NULL},
};

static json_t *plot_many(request *request, GError **error)
{
    run_table *run = job_table(request->job, (size_t)json_get_integer(request->options, "table", 0), error);
    if (!run)
        return NULL;
    g_autoptr(GPtrArray) plots = g_ptr_array_new_with_free_func((GDestroyNotify)plot_free);
    size_t index;
    json_t *given;
    json_array_foreach(json_object_get(request->options, "plots"), index, given) {
        json_auto_t *options = options_check((const option *const[]){PLOT_OPTIONS, NULL}, given, error);
        plot *added = options ? plot_new(run->batch, options, error) : NULL;
        if (!added)
            return NULL;
        g_ptr_array_add(plots, added);
    }
    for (bool must_scan = true; must_scan;) {
        if (!run_table_scan(run, 0, plots_add, plots, error))
            return NULL;
        must_scan = false;
        for (guint i = 0; i < plots->len; i++)
            must_scan |= plot_refit(plots->pdata[i], false);
    }
    json_t *made = json_array();
    for (guint i = 0; i < plots->len; i++)
        json_array_append_new(made, plot_to_json(plots->pdata[i]));
    return json_pack("{s:o}", "plots", made);
}

const operation PLOT_MANY = {"Make several plots of a job's rows in one pass.", plot_many, PLOTS_OPTIONS};

static const option LANDMARK_OPTIONS[] = {
    {"metrics", OPTION_NAMES, "The columns to look at.", .required = true},
    {"x", OPTION_TEXT, "With y, the pair in which to look for holes. Default: the most telling."},
    {"y", OPTION_TEXT, "The other of that pair."},
    {"filters", OPTION_LIST, "Only rows that meet these conditions, each as text or as {column, min, max}."},
    {"table", OPTION_INTEGER, "Which of the job's tables, from 0.", "0", 0, G_MAXINT},
    {NULL},
};

static json_t *find_landmarks(request *request, GError **error)
{
    const json_t *options = request->options;
    const json_t *metrics = json_object_get(options, "metrics");
    run_table *run = job_table(request->job, (size_t)json_get_integer(options, "table", 0), error);
    g_autoptr(cloud) points =
        run ? landmarks_cloud(run->batch, metrics, json_object_get(options, "filters"), error) : NULL;
    if (!points || !run_table_scan(run, 0, cloud_add, points, error))
        return NULL;
    return landmarks_find(points, metrics, json_get_text(options, "x", NULL), json_get_text(options, "y", NULL));
}

const operation FIND_LANDMARKS = {"Rank the pairs of a job's metrics, and find clusters, outliers and holes.",
                                  find_landmarks, LANDMARK_OPTIONS};
