#include "workers/spawn.h"

#include "base/assets.h"
#include "base/error.h"
#include "base/memory_file.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>

/* Descriptors are moved above this first, so that putting one in its place cannot overwrite another. */
enum { PARKING_DESCRIPTOR = 16 };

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
        file = memory_file_from_bytes("rangefinder-worker", program, error);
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

static void begin_attributes(posix_spawnattr_t *attributes)
{
    sigset_t signals;
    posix_spawnattr_init(attributes);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(attributes, &signals);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(attributes, &signals);
    posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
}

pid_t spawn_worker(const char *const *arguments, const int *descriptors, int descriptor_count, GError **error)
{
    int program = program_file(error);
    if (program < 0)
        return -1;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int parked[PARKING_DESCRIPTOR];
    for (int i = 0; i <= descriptor_count; i++) {
        int wanted = i < descriptor_count ? descriptors[i] : program;
        parked[i] = wanted < 0 ? -1 : fcntl(wanted, F_DUPFD_CLOEXEC, PARKING_DESCRIPTOR);
        if (wanted < 0)
            posix_spawn_file_actions_addopen(&actions, i, "/dev/null", O_RDWR, 0);
        else
            posix_spawn_file_actions_adddup2(&actions, parked[i], i);
    }
    posix_spawn_file_actions_addclosefrom_np(&actions, descriptor_count + 1);
    posix_spawnattr_t attributes;
    begin_attributes(&attributes);

    g_autofree char *path = memory_file_path(descriptor_count);
    g_auto(GStrv) environment = clean_environment();
    pid_t child = -1;
    int problem = posix_spawn(&child, path, &actions, &attributes, (char *const *)arguments, environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    for (int i = 0; i <= descriptor_count; i++)
        if (parked[i] >= 0)
            descriptor_close(parked[i]);
    if (problem == 0)
        return child;
    g_set_error(error, error_domain(), ERROR_ENVIRONMENT, "Cannot start a worker: %s.", g_strerror(problem));
    return -1;
}

int spawn_reap(pid_t child)
{
    int status = 0;
    kill(-child, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    return status;
}
