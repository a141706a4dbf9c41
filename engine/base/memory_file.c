#include "base/memory_file.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

/* MFD_EXEC, which Linux knows from 6.3, and needs where vm.memfd_noexec is 1. */
enum { MAY_BE_RUN = 0x10 };

static int create(const char *name, const void *contents, size_t size, int seals, unsigned flags, GError **error)
{
    g_auto(descriptor) file = memfd_create(name, MFD_CLOEXEC | MFD_ALLOW_SEALING | flags);
    if (file < 0 && errno == EINVAL)
        file = memfd_create(name, MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (file >= 0 && ftruncate(file, (off_t)size) == 0 &&
        (!contents || pwrite(file, contents, size, 0) == (ssize_t)size) &&
        fcntl(file, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL | seals) == 0)
        return g_steal_fd(&file);
    g_set_error(error, error_domain(), ERROR_ENVIRONMENT, "Cannot make a file in memory: %s.", g_strerror(errno));
    return -1;
}

int memory_file_new(const char *name, size_t size, GError **error)
{
    return create(name, NULL, size, 0, 0, error);
}

int memory_file_from_bytes(const char *name, GBytes *bytes, GError **error)
{
    return create(name, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), F_SEAL_WRITE, 0, error);
}

int memory_file_from_program(const char *name, GBytes *bytes, GError **error)
{
    return create(name, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), F_SEAL_WRITE, MAY_BE_RUN, error);
}

char *memory_file_path(int descriptor)
{
    return g_strdup_printf("/proc/self/fd/%d", descriptor);
}

void descriptor_close(descriptor file)
{
    close(file);
}
