#include "workers/hosted.h"

#include "base/error.h"
#include "workers/compiler.h"
#include "workers/dispatch.h"
#include "workers/spawn.h"

#include <string.h>

enum { MOST_REMEMBERED = 256, MOST_REMEMBERED_BYTES = 128 << 20 };

static GMutex remembered_lock;
static GQueue remembered; /* of hosted, the last used first */

static void forget_the_oldest(void)
{
    size_t bytes = 0;
    for (const GList *each = remembered.head; each; each = each->next)
        bytes += g_bytes_get_size(((hosted *)each->data)->files->packed);
    while (remembered.length > MOST_REMEMBERED || (remembered.length > 2 && bytes > MOST_REMEMBERED_BYTES)) {
        g_autoptr(hosted) oldest = g_queue_pop_tail(&remembered);
        bytes -= g_bytes_get_size(oldest->files->packed);
    }
}

/* With the lock held. */
static hosted *recall(const char *hash)
{
    for (GList *each = remembered.head; each; each = each->next)
        if (strcmp(((hosted *)each->data)->files->hash.text, hash) == 0) {
            g_queue_unlink(&remembered, each);
            g_queue_push_head_link(&remembered, each);
            return each->data;
        }
    return NULL;
}

bundle *hosted_remembered_files(const char *hash)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&remembered_lock);
    hosted *known = recall(hash);
    return known ? bundle_ref(known->files) : NULL;
}

static hosted *find_or_add(pool *pool, bundle *files)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&remembered_lock);
    hosted *known = recall(files->hash.text);
    if (known)
        return hosted_ref(known);
    hosted *added = g_atomic_rc_box_new0(hosted);
    added->pool = pool;
    added->files = bundle_ref(files);
    added->program = program_of(files);
    g_queue_push_head(&remembered, hosted_ref(added));
    forget_the_oldest();
    return added;
}

static digest maker_of(const bundle *files, const json_t *described)
{
    g_autofree char *runtime = json_dumps(json_object_get(described, "runtime"), JSON_SORT_KEYS);
    g_autofree char *all = g_strjoin(" ", engine_version(), files->hash.text, runtime, NULL);
    return digest_of_text(all);
}

static bool prepare(hosted *source, const claim *claim, GError **error)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&source->lock);
    if (!source->prepared)
        source->prepared = compiler_prepare(source->files, error);
    if (source->prepared && !source->about) {
        json_auto_t *described = hosted_call(source, &(source_request){.name = "describe"}, claim, error);
        source->maker = maker_of(source->files, described);
        source->about = described ? description_parse(described, error) : NULL;
    }
    return source->about != NULL;
}

hosted *hosted_open(pool *pool, bundle *files, const claim *claim, GError **error)
{
    g_autoptr(hosted) source = find_or_add(pool, files);
    return prepare(source, claim, error) ? g_steal_pointer(&source) : NULL;
}

json_t *hosted_call(hosted *source, const source_request *request, const claim *claim, GError **error)
{
    json_auto_t *message = json_pack("{s:s, s:O*}", "call", request->name, "arguments", request->arguments);
    task call = {.claim = *claim, .fresh = request->fresh, .request = message};
    if (request->timeout > 0)
        call.claim.timeout = request->timeout;
    dispatch_run(source, &call);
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

hosted *hosted_ref(hosted *source)
{
    return g_atomic_rc_box_acquire(source);
}

static void clear_hosted(void *data)
{
    hosted *source = data;
    bundle_unref(source->files);
    g_clear_pointer(&source->prepared, bundle_unref);
    g_clear_pointer(&source->about, description_unref);
    g_free(source->unrepeatable);
    g_free(source->state_remark);
    g_free(source->carried_variables);
    g_clear_pointer(&source->first_rows, table_free);
}

void hosted_unref(hosted *source)
{
    g_atomic_rc_box_release_full(source, clear_hosted);
}
