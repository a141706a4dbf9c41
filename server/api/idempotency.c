#include "api/idempotency.h"

#include "base/digest.h"

#include <string.h>

/* Answers are kept in memory, and the oldest make way. A retry comes within seconds. */
enum { MOST_ANSWERS = 4096, MOST_BYTES = 64 << 20 };

typedef struct attempt {
    digest key;
    char *answer; /* NULL while it runs */
} attempt;

static GMutex lock;
static GCond has_ended;
static GQueue attempts; /* the oldest first */
static size_t kept_bytes;

static attempt *find(const digest *key)
{
    for (const GList *each = attempts.tail; each; each = each->prev)
        if (g_str_equal(((attempt *)each->data)->key.text, key->text))
            return each->data;
    return NULL;
}

static void forget(attempt *old)
{
    g_queue_remove(&attempts, old);
    kept_bytes -= old->answer ? strlen(old->answer) : 0;
    g_free(old->answer);
    g_free(old);
}

/* Gives the earlier answer; or NULL, and then `begun` is this request's attempt. */
static json_t *begin(const digest *key, attempt **begun)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    for (const attempt *earlier; (earlier = find(key)); g_cond_wait(&has_ended, &lock))
        if (earlier->answer)
            return json_loads(earlier->answer, 0, NULL);
    *begun = g_memdup2(&(attempt){*key}, sizeof(attempt));
    g_queue_push_tail(&attempts, *begun);
    return NULL;
}

/* A failure is not kept, so that a retry can succeed. */
static void end(attempt *ended, const json_t *answer)
{
    char *text = json_is_object(answer) ? json_to_text(answer) : NULL;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    ended->answer = text;
    kept_bytes += text ? strlen(text) : 0;
    if (!text)
        forget(ended);
    for (GList *each = attempts.head, *next; each && (attempts.length > MOST_ANSWERS || kept_bytes > MOST_BYTES);
         each = next) {
        next = each->next;
        if (((attempt *)each->data)->answer)
            forget(each->data);
    }
    g_cond_broadcast(&has_ended);
}

json_t *idempotency_run(const route *route, request *request, GError **error)
{
    if (!request->idempotency_key || !request->caller.person || request->caller.is_guest)
        return route->operation->run(request, error);
    g_autofree char *options = json_to_text(request->options);
    g_autofree char *whole = g_strdup_printf("%ld %ld %s %s\n%s\n%s", request->caller.person, request->caller.workspace,
                                             route->path, request->name, request->idempotency_key, options);
    digest key = digest_of_text(whole);
    attempt *begun = NULL;
    json_t *answer = begin(&key, &begun);
    if (!begun)
        return answer;
    answer = route->operation->run(request, error);
    end(begun, answer);
    return answer;
}
