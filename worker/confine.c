#include "worker/confine.h"

#include "base/memory_file.h"
#include "worker/protocol.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/landlock.h>
#include <seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MEGABYTE = 1 << 20, FILE_MEGABYTES = 128, WORKER_OPEN_FILES = 64 };
enum { COMPILER_MEMORY_MEGABYTES = 1024, COMPILER_CPU_SECONDS = 60 };

static const uint64_t READ = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR;
static const uint64_t RUN = READ | LANDLOCK_ACCESS_FS_EXECUTE;
static const uint64_t WRITE =
    READ | LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_REMOVE_FILE;
static const uint64_t EVERY_ACCESS = (LANDLOCK_ACCESS_FS_MAKE_SYM << 1) - 1;

typedef struct permit {
    const char *path;
    uint64_t access;
} permit;

static const permit LIBRARY_INDEX = {"/etc/ld.so.cache", LANDLOCK_ACCESS_FS_READ_FILE};

static bool has_landlock(void)
{
    return syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION) >= 1;
}

static bool has_seccomp(void)
{
    return prctl(PR_GET_SECCOMP) >= 0;
}

const char *confinement_gap(void)
{
    if (!has_seccomp())
        return "this kernel has no seccomp";
    return has_landlock() ? NULL
                          : "this kernel has no Landlock (it needs Linux 5.13 or later, with Landlock switched on)";
}

/* A wall that the kernel has and that would not go up is a reason to run nothing. */
static void insist(bool done)
{
    if (!done)
        g_error("Cannot confine the process: %s", g_strerror(errno));
}

static void limit(int resource, rlim_t amount)
{
    struct rlimit present;
    insist(getrlimit(resource, &present) == 0);
    rlim_t lowest = MIN(amount, present.rlim_max);
    insist(setrlimit(resource, &(struct rlimit){lowest, lowest}) == 0);
}

static void limit_memory(rlim_t bytes)
{
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__) /* which reserve terabytes of address space */
    limit(RLIMIT_AS, bytes);
#endif
    limit(RLIMIT_CORE, 0);
    limit(RLIMIT_FSIZE, (rlim_t)FILE_MEGABYTES * MEGABYTE);
}

static void restrict_files(const permit *permits, size_t count)
{
    insist(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
    if (!has_landlock())
        return;
    struct landlock_ruleset_attr handled = {.handled_access_fs = EVERY_ACCESS};
    g_auto(descriptor) rules = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    for (size_t i = 0; i < count; i++) {
        g_auto(descriptor) place = open(permits[i].path, O_PATH | O_CLOEXEC);
        struct landlock_path_beneath_attr rule = {permits[i].access, place};
        insist(place < 0 || syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0);
    }
    insist(syscall(SYS_landlock_restrict_self, rules, 0) == 0);
}

/* What any program needs to compute. Calls that are not listed fail with EPERM. */
static const char COMPUTING_CALLS[] =
    "read write readv writev pread64 pwrite64 lseek close fstat brk mmap munmap mremap mprotect madvise futex "
    "clock_gettime clock_getres gettimeofday time times getrusage clock_nanosleep nanosleep sched_yield getrandom "
    "rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall getpid gettid sysinfo ftruncate exit "
    "exit_group";

/* What a compiler needs besides. Landlock decides which files these calls can reach. */
static const char COMPILING_CALLS[] =
    "open openat stat lstat newfstatat statx access faccessat faccessat2 readlink readlinkat getcwd unlink unlinkat "
    "umask dup dup2 dup3 pipe pipe2 fcntl execve vfork clone clone3 wait4 arch_prctl set_tid_address set_robust_list "
    "rseq";

/* Refused like the rest, but with a signal, so that the row can say which it was. The C library makes none of these
 * while it has signals blocked. */
#define REPORTED(name)        \
    {                         \
        SCMP_SYS(name), #name \
    }
static const struct {
    int number;
    const char *name;
} REPORTED_CALLS[] = {REPORTED(socket), REPORTED(socketpair), REPORTED(execve), REPORTED(kill),
                      REPORTED(pipe2),  REPORTED(chdir),      REPORTED(mkdir),  REPORTED(mkdirat),
                      REPORTED(unlink), REPORTED(unlinkat),   REPORTED(rename), REPORTED(renameat),
                      REPORTED(getcwd), REPORTED(getdents64), REPORTED(alarm),  REPORTED(creat),
                      REPORTED(rmdir),  REPORTED(setitimer)};

const char *confinement_call_name(int number)
{
    for (size_t i = 0; i < G_N_ELEMENTS(REPORTED_CALLS); i++)
        if (REPORTED_CALLS[i].number == number)
            return REPORTED_CALLS[i].name;
    return "syscall";
}

static void allow(scmp_filter_ctx filter, const char *calls)
{
    g_auto(GStrv) names = g_strsplit(calls, " ", -1);
    for (char **name = names; *name; name++)
        seccomp_rule_add(filter, SCMP_ACT_ALLOW, seccomp_syscall_resolve_name(*name), 0);
}

static scmp_filter_ctx begin_filter(void)
{
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(EPERM));
    allow(filter, COMPUTING_CALLS);
    seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(prlimit64), 2, SCMP_A0(SCMP_CMP_EQ, 0), SCMP_A2(SCMP_CMP_EQ, 0));
    return filter;
}

static void load_filter(scmp_filter_ctx filter)
{
    insist(!has_seccomp() || seccomp_load(filter) == 0);
    seccomp_release(filter);
}

void confine_worker(size_t bundle_bytes)
{
    limit_memory((rlim_t)WORKER_MEMORY_MEGABYTES * MEGABYTE + bundle_bytes);
    limit(RLIMIT_NOFILE, WORKER_OPEN_FILES);
    /* For the libraries that are loaded on demand, and iconv's tables. */
    const permit permits[] = {{"/usr/lib", READ}, {"/usr/lib64", READ}, {"/usr/local/lib", READ}, LIBRARY_INDEX};
    restrict_files(permits, G_N_ELEMENTS(permits));

    scmp_filter_ctx filter = begin_filter();
    allow(filter, "memfd_create");
    seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(fcntl), 1, SCMP_A1(SCMP_CMP_EQ, F_ADD_SEALS));
    seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(fcntl), 1, SCMP_A1(SCMP_CMP_EQ, F_GETFL));
    for (size_t i = 0; i < G_N_ELEMENTS(REPORTED_CALLS); i++)
        seccomp_rule_add(filter, SCMP_ACT_TRAP, REPORTED_CALLS[i].number, 0);
    seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(openat), 1,
                     SCMP_A2(SCMP_CMP_MASKED_EQ, ~(uint32_t)O_CLOEXEC, O_RDONLY));
    seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(newfstatat), 1, SCMP_A3(SCMP_CMP_EQ, AT_EMPTY_PATH));
    /* abort() signals its own process. */
    seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(tgkill), 1, SCMP_A0(SCMP_CMP_EQ, (scmp_datum_t)getpid()));
    load_filter(filter);
}

void confine_compiler(const char *folder)
{
    limit_memory((rlim_t)COMPILER_MEMORY_MEGABYTES * MEGABYTE);
    limit(RLIMIT_CPU, COMPILER_CPU_SECONDS);
    const permit permits[] = {
        {"/usr/bin", RUN},      {"/usr/lib", RUN},
        {"/usr/lib64", RUN},    {"/usr/libexec", RUN},
        {"/lib", RUN},          {"/lib64", RUN},
        {"/usr/include", READ}, {folder, WRITE},
        LIBRARY_INDEX,          {"/dev/null", LANDLOCK_ACCESS_FS_WRITE_FILE},
    };
    restrict_files(permits, G_N_ELEMENTS(permits));
    scmp_filter_ctx filter = begin_filter();
    allow(filter, COMPILING_CALLS);
    load_filter(filter);
}
