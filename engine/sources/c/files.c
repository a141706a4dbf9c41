#include "sources/c/files.h"

#include "base/memory_file.h"
#include "model/code/paths.h"
#include "sources/refusals.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_OPEN_FILES = 64 };

static const bundle *present;
static const char *present_entry;

/* By descriptor. */
static struct {
    const bundle *owner;
    FILE *stream;
} opened[MOST_OPEN_FILES];

void c_files_enter(const bundle *files, const char *entry)
{
    present = files;
    present_entry = entry;
}

static int refuse(const char *call, const char *path, const char *reason, int code)
{
    refusals_note(call, path, reason);
    errno = code;
    return -1;
}

static int open_own(const char *call, const char *path, bool writes)
{
    if (writes)
        return refuse(call, path, "a generator cannot write files", EROFS);
    const bundle_file *file = path ? path_find(present, present_entry, path) : NULL;
    if (!file)
        return refuse(call, path, "a generator can read only its own files, and that is not one", ENOENT);
    int descriptor = memory_file_from_bytes("data", file->bytes, NULL);
    if (descriptor >= 0 && descriptor < MOST_OPEN_FILES)
        opened[descriptor].owner = present;
    return descriptor;
}

static void forget(int descriptor)
{
    if (descriptor >= 0 && descriptor < MOST_OPEN_FILES)
        memset(&opened[descriptor], 0, sizeof *opened);
}

void c_files_close_all(const bundle *files)
{
    for (int descriptor = 0; descriptor < MOST_OPEN_FILES; descriptor++) {
        if (opened[descriptor].owner != files)
            continue;
        (void)(opened[descriptor].stream ? fclose(opened[descriptor].stream) : close(descriptor));
        forget(descriptor);
    }
}

FILE *wrapped_fopen(const char *path, const char *mode) __asm__("__wrap_fopen");
FILE *wrapped_fopen64(const char *path, const char *mode) __asm__("__wrap_fopen64");
int wrapped_fclose(FILE *stream) __asm__("__wrap_fclose");
int wrapped_open(const char *path, int flags, ...) __asm__("__wrap_open");
int wrapped_open64(const char *path, int flags, ...) __asm__("__wrap_open64");
int wrapped_close(int descriptor) __asm__("__wrap_close");
int wrapped_access(const char *path, int mode) __asm__("__wrap_access");
int wrapped_stat(const char *path, struct stat *status) __asm__("__wrap_stat");
DIR *wrapped_opendir(const char *path) __asm__("__wrap_opendir");
pid_t wrapped_fork(void) __asm__("__wrap_fork");
int wrapped_system(const char *command) __asm__("__wrap_system");
FILE *wrapped_popen(const char *command, const char *mode) __asm__("__wrap_popen");
int wrapped_pthread_create(void) __asm__("__wrap_thread_start");

/* std::fstream asks to write as well unless it is told not to. Writing then fails, as the file is sealed. */
FILE *wrapped_fopen(const char *path, const char *mode)
{
    int descriptor = open_own("fopen", path, *mode != 'r');
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "r");
    if (stream && descriptor < MOST_OPEN_FILES)
        opened[descriptor].stream = stream;
    return stream;
}

FILE *wrapped_fopen64(const char *path, const char *mode)
{
    return wrapped_fopen(path, mode);
}

/* The standard streams serve the next sample too. */
int wrapped_fclose(FILE *stream)
{
    if (stream == stdout || stream == stderr || stream == stdin)
        return fflush(stream);
    forget(fileno(stream));
    return fclose(stream);
}

int wrapped_open(const char *path, int flags, ...)
{
    return open_own("open", path, (flags & O_ACCMODE) != O_RDONLY);
}

int wrapped_open64(const char *path, int flags, ...)
{
    return wrapped_open(path, flags);
}

int wrapped_close(int descriptor)
{
    forget(descriptor);
    return close(descriptor);
}

int wrapped_stat(const char *path, struct stat *status)
{
    const bundle_file *file = path_find(present, present_entry, path);
    if (file)
        *status = (struct stat){.st_mode = S_IFREG | S_IRUSR, .st_size = (off_t)g_bytes_get_size(file->bytes)};
    else
        errno = ENOENT;
    return file ? 0 : -1;
}

int wrapped_access(const char *path, int mode)
{
    return wrapped_stat(path, &(struct stat){0});
}

DIR *wrapped_opendir(const char *path)
{
    refuse("opendir", path, "a generator cannot list folders", EPERM);
    return NULL;
}

/* Seccomp would refuse the rest too, but the C library blocks signals around them, so it could not say which. */
static const char NO_PROCESSES[] = "a generator cannot start processes or threads";

pid_t wrapped_fork(void)
{
    return refuse("fork", NULL, NO_PROCESSES, EPERM);
}

int wrapped_system(const char *command)
{
    return refuse("system", command, NO_PROCESSES, EPERM);
}

FILE *wrapped_popen(const char *command, const char *mode)
{
    refuse("popen", command, NO_PROCESSES, EPERM);
    return NULL;
}

int wrapped_pthread_create(void)
{
    refuse("pthread_create", NULL, NO_PROCESSES, EPERM);
    return EPERM;
}
