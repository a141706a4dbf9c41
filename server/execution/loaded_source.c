#include "execution/loaded_source.h"

#include "base/error.h"
#include "programs/program.h"
#include "workers/compiler.h"
#include "workers/spawn.h"

#include <string.h>

enum { MOST_REMEMBERED = 256, MOST_REMEMBERED_BYTES = 128 << 20 };

static GMutex remembered_lock;
static GQueue remembered; /* of loaded_source, the last used first */

static void forget_the_oldest(void)
{
    size_t bytes = 0;
    for (const GList *each = remembered.head; each; each = each->next)
        bytes += g_bytes_get_size(((loaded_source *)each->data)->files->packed);
    while (remembered.length > MOST_REMEMBERED || (remembered.length > 2 && bytes > MOST_REMEMBERED_BYTES)) {
        g_autoptr(loaded_source) oldest = g_queue_pop_tail(&remembered);
        bytes -= g_bytes_get_size(oldest->files->packed);
    }
}

/* With the lock held. */
static loaded_source *recall(const char *hash)
{
    for (GList *each = remembered.head; each; each = each->next)
        if (strcmp(((loaded_source *)each->data)->files->hash.text, hash) == 0) {
            g_queue_unlink(&remembered, each);
            g_queue_push_head_link(&remembered, each);
            return each->data;
        }
    return NULL;
}

bundle *loaded_source_files(const char *hash)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&remembered_lock);
    loaded_source *known = recall(hash);
    return known ? bundle_ref(known->files) : NULL;
}

static loaded_source *find_or_add(scheduler *scheduler, bundle *files)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&remembered_lock);
    loaded_source *known = recall(files->hash.text);
    if (known)
        return loaded_source_ref(known);
    loaded_source *added = g_atomic_rc_box_new0(loaded_source);
    added->scheduler = scheduler;
    added->files = bundle_ref(files);
    program *elsewhere = program_of(scheduler, files);
    added->executor = elsewhere ? program_executor(elsewhere) : scheduler_workers(scheduler);
    g_queue_push_head(&remembered, loaded_source_ref(added));
    forget_the_oldest();
    return added;
}

static digest maker_of(const bundle *files, const json_t *described)
{
    g_autofree char *runtime = json_dumps(json_object_get(described, "runtime"), JSON_SORT_KEYS);
    g_autofree char *all = g_strjoin(" ", engine_version(), files->hash.text, runtime, NULL);
    return digest_of_text(all);
}

static bool prepare(loaded_source *source, const requester *requester, GError **error)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&source->lock);
    if (!source->prepared)
        source->prepared = compiler_prepare(source->files, error);
    if (source->prepared && !source->about) {
        json_auto_t *described = loaded_source_call(source, &(source_request){.name = "describe"}, requester, error);
        source->maker = maker_of(source->files, described);
        source->about = described ? description_parse(described, error) : NULL;
    }
    return source->about != NULL;
}

loaded_source *loaded_source_open(scheduler *scheduler, bundle *files, const requester *requester, GError **error)
{
    g_autoptr(loaded_source) source = find_or_add(scheduler, files);
    return prepare(source, requester, error) ? g_steal_pointer(&source) : NULL;
}

void loaded_source_submit(loaded_source *source, task *task)
{
    task->source = source;
    task->state_policy = source->state_policy;
    scheduler_submit(source->executor, task);
}

void loaded_source_run(loaded_source *source, task *task)
{
    loaded_source_submit(source, task);
    scheduler_wait(source->scheduler, task);
}

json_t *loaded_source_call(loaded_source *source, const source_request *request, const requester *requester,
                           GError **error)
{
    json_auto_t *message = json_pack("{s:s, s:O*}", "call", request->name, "arguments", request->arguments);
    task call = {.requester = *requester, .fresh = request->fresh, .request = message};
    if (request->timeout > 0)
        call.requester.timeout = request->timeout;
    loaded_source_run(source, &call);
    if (call.opening_seconds > 0)
        source->opening_seconds = call.opening_seconds;
    if (call.killed_its_worker && g_str_equal(request->name, "fetch")) {
        call.answer = json_pack("{s:o}", "failure", json_text(call.error->message));
        g_clear_error(&call.error);
    }
    if (call.error)
        g_propagate_error(error, call.error);
    return call.answer;
}

loaded_source *loaded_source_ref(loaded_source *source)
{
    return g_atomic_rc_box_acquire(source);
}

static void clear_loaded_source(void *data)
{
    loaded_source *source = data;
    bundle_unref(source->files);
    g_clear_pointer(&source->prepared, bundle_unref);
    g_clear_pointer(&source->about, description_unref);
    g_free(source->unrepeatable);
    g_free(source->state_remark);
    g_free(source->sample_remark);
    g_free(source->carried_variables);
    g_clear_pointer(&source->first_rows, table_free);
}

void loaded_source_unref(loaded_source *source)
{
    g_atomic_rc_box_release_full(source, clear_loaded_source);
}
