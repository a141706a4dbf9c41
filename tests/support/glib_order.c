/* GLib locks with futexes, which ThreadSanitizer cannot see. These stand in front of its calls and report the order
 * that they impose. They are linked only into a build with SANITIZE=thread. */
#include <dlfcn.h>
#include <glib.h>

void __tsan_acquire(void *address);
void __tsan_release(void *address);

#define REAL(name)                           \
    ({                                       \
        static _Atomic(void *) found;        \
        if (!found)                          \
            found = dlsym(RTLD_NEXT, #name); \
        (__typeof__(name) *)found;           \
    })

void g_mutex_lock(GMutex *mutex)
{
    REAL(g_mutex_lock)(mutex);
    __tsan_acquire(mutex);
}

void g_mutex_unlock(GMutex *mutex)
{
    __tsan_release(mutex);
    REAL(g_mutex_unlock)(mutex);
}

void g_cond_wait(GCond *cond, GMutex *mutex)
{
    __tsan_release(mutex);
    REAL(g_cond_wait)(cond, mutex);
    __tsan_acquire(mutex);
}

gboolean g_cond_wait_until(GCond *cond, GMutex *mutex, gint64 end_time)
{
    __tsan_release(mutex);
    gboolean was_signalled = REAL(g_cond_wait_until)(cond, mutex, end_time);
    __tsan_acquire(mutex);
    return was_signalled;
}

void g_async_queue_push(GAsyncQueue *queue, gpointer data)
{
    __tsan_release(data);
    REAL(g_async_queue_push)(queue, data);
}

void g_async_queue_push_front(GAsyncQueue *queue, gpointer item)
{
    __tsan_release(item);
    REAL(g_async_queue_push_front)(queue, item);
}

gpointer g_async_queue_try_pop(GAsyncQueue *queue)
{
    void *data = REAL(g_async_queue_try_pop)(queue);
    if (data)
        __tsan_acquire(data);
    return data;
}

void(g_once_init_leave)(volatile void *location, gsize result)
{
    __tsan_release((void *)location);
    (REAL(g_once_init_leave))(location, result);
}

gboolean(g_once_init_enter)(volatile void *location)
{
    gboolean is_first = (REAL(g_once_init_enter))(location);
    __tsan_acquire((void *)location);
    return is_first;
}

typedef struct pooled {
    GFunc function;
    void *context;
} pooled;

static void run_pooled(void *data, void *context)
{
    __tsan_acquire(data);
    ((pooled *)context)->function(data, ((pooled *)context)->context);
}

GThreadPool *g_thread_pool_new(GFunc func, gpointer user_data, gint max_threads, gboolean exclusive, GError **error)
{
    pooled *context = g_memdup2(&(pooled){func, user_data}, sizeof *context);
    return REAL(g_thread_pool_new)(run_pooled, context, max_threads, exclusive, error);
}

gboolean g_thread_pool_push(GThreadPool *pool, gpointer data, GError **error)
{
    __tsan_release(data);
    return REAL(g_thread_pool_push)(pool, data, error);
}

static _Thread_local GDestroyNotify clear_box;

static void acquire_and_clear(void *box)
{
    __tsan_acquire(box);
    clear_box(box);
}

void g_atomic_rc_box_release_full(gpointer mem_block, GDestroyNotify clear_func)
{
    __tsan_release(mem_block);
    clear_box = clear_func;
    REAL(g_atomic_rc_box_release_full)(mem_block, acquire_and_clear);
}

/* These libraries are not instrumented, so their own locks cannot be seen either. Jansson reads a count plainly, only
 * to see whether the value is a constant. */
const char *__tsan_default_suppressions(void)
{
    return "called_from_lib:libglib-2.0.so\ncalled_from_lib:libjansson.so\nrace:json_incref\nrace:json_decref\n";
}
