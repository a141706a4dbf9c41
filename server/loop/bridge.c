#include "loop/bridge.h"

#include <stdbool.h>

/* Operations spend their time waiting for workers, so there are many more threads than cores. libuv's own pool is of a
 * fixed size, and a few slow samples would fill it. */
enum { MOST_THREADS = 512, MOST_UNUSED_THREADS = 32 };

struct bridge {
    uv_async_t wake;
    GAsyncQueue *posted;
    GThreadPool *threads;
};

typedef struct work_item {
    bridge_function *work, *done;
    void *data;
} work_item;

static void run_posted(uv_async_t *wake)
{
    bridge *bridge = wake->data;
    for (work_item *next; (next = g_async_queue_try_pop(bridge->posted)); g_free(next))
        next->done(next->data);
}

static void post(bridge *bridge, work_item *item)
{
    g_async_queue_push(bridge->posted, item);
    uv_async_send(&bridge->wake);
}

static void run_item(void *data, void *bridge)
{
    work_item *item = data;
    item->work(item->data);
    post(bridge, item);
}

bridge *bridge_new(uv_loop_t *loop)
{
    bridge *created = g_new0(bridge, 1);
    uv_async_init(loop, &created->wake, run_posted);
    created->wake.data = created;
    created->posted = g_async_queue_new();
    created->threads = g_thread_pool_new(run_item, created, MOST_THREADS, false, NULL);
    g_thread_pool_set_max_unused_threads(MOST_UNUSED_THREADS);
    return created;
}

void bridge_offload(bridge *bridge, bridge_function *work, bridge_function *done, void *data)
{
    g_thread_pool_push(bridge->threads, g_memdup2(&(work_item){work, done, data}, sizeof(work_item)), NULL);
}

void bridge_post(bridge *bridge, bridge_function *function, void *data)
{
    post(bridge, g_memdup2(&(work_item){NULL, function, data}, sizeof(work_item)));
}
