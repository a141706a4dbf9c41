/* A job's result in words. */
#include "analyses/analysis.h"
#include "api/operations.h"
#include "base/error.h"
#include "jobs/job.h"

static json_t *write_report(request *request, GError **error)
{
    json_auto_t *job = job_to_json(request->job, false);
    const analysis *analysis = analysis_require(json_get_text(job, "kind", ""), error);
    if (!analysis)
        return NULL;
    if (!g_str_equal(json_get_text(job, "state", ""), "done"))
        return fail_null(error, ERROR_INPUT, "Only a job that is done has a report.");
    g_autoptr(GString) text = g_string_new("");
    analysis->print(json_object_get(job, "result"), text);
    return json_pack("{s:o}", "text", json_text(text->str));
}

const operation WRITE_REPORT = {"Give a job's result as the command line prints it.", write_report};
