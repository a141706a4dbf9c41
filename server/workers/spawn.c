#include "workers/spawn.h"

#include "base/assets.h"
#include "base/error.h"
#include "base/memory_file.h"
#include "worker/protocol.h"

#include <errno.h>
#include <sys/socket.h>

static const asset *worker_program(void)
{
    return asset_find("programs/rangefinder-worker");
}

const char *engine_version(void)
{
    static digest version;
    static gsize ready;
    if (g_once_init_enter(&ready)) {
        version = digest_of(worker_program()->start, asset_size(worker_program()));
        g_once_init_leave(&ready, 1);
    }
    return version.text;
}

static int program_file(GError **error)
{
    static GMutex lock;
    static int file = -1;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    if (file < 0) {
        g_autoptr(GBytes) program = asset_bytes(worker_program());
        file = memory_file_from_program("rangefinder-worker", program, error);
    }
    return file;
}

/* The daemon's own environment may hold its token. */
static GStrv clean_environment(void)
{
    static const char *const PASSED_ON[] = {"RANGEFINDER_KERNELS", "ASAN_OPTIONS", "UBSAN_OPTIONS"};
    GStrv environment = g_strsplit("PATH=/usr/bin:/bin LC_ALL=C TMPDIR=.", " ", -1);
    for (size_t i = 0; i < G_N_ELEMENTS(PASSED_ON); i++)
        if (g_getenv(PASSED_ON[i]))
            environment = g_environ_setenv(environment, PASSED_ON[i], g_getenv(PASSED_ON[i]), true);
    return environment;
}

/* Each of `sources` becomes the child's descriptor in `targets`. The first is its end of a new socket and the last is
 * the program, and both are filled in here. With these flags GLib uses
 * posix_spawn, which does not copy the daemon's page tables; the worker closes what it should not have. */
static bool spawn(subprocess *child, char **arguments, int *sources, const int *targets, size_t count, GError **error)
{
    int program = program_file(error);
    int ends[2];
    if (program < 0)
        return false;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return fail(error, ERROR_ENVIRONMENT, "Cannot start a worker: %s.", g_strerror(errno));
    child->input = child->output = ends[0];
    g_auto(descriptor) their_end = ends[1];
    sources[0] = their_end;
    sources[count] = program;

    g_autofree char *path = memory_file_path(targets[count]);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, path, "rangefinder-worker", NULL);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    g_auto(GStrv) environment = clean_environment();
    GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_LEAVE_DESCRIPTORS_OPEN | G_SPAWN_FILE_AND_ARGV_ZERO |
                        G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL;
    g_autoptr(GError) problem = NULL;
    return g_spawn_async_with_pipes_and_fds(NULL, (const char *const *)command, (const char *const *)environment, flags,
                                            NULL, NULL, -1, -1, -1, sources, targets, count + 1, &child->id, NULL, NULL,
                                            NULL, &problem) ||
           fail(error, ERROR_ENVIRONMENT, "Cannot start a worker: %s.", problem->message);
}

bool spawn_worker(subprocess *child, int row_buffer, int bundle, GError **error)
{
    static const int TARGETS[] = {CHANNEL_DESCRIPTOR, ROW_BUFFER_DESCRIPTOR, BUNDLE_DESCRIPTOR, FIRST_FREE_DESCRIPTOR};
    return spawn(child, (char *[]){NULL}, (int[G_N_ELEMENTS(TARGETS)]){-1, row_buffer, bundle}, TARGETS, 3, error);
}

bool spawn_confined(subprocess *child, char **folder_and_command, GError **error)
{
    static const int TARGETS[] = {CHANNEL_DESCRIPTOR, FIRST_FREE_DESCRIPTOR};
    return spawn(child, folder_and_command, (int[G_N_ELEMENTS(TARGETS)]){-1}, TARGETS, 1, error);
}
