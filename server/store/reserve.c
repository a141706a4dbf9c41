#include "store/reserve.h"

#include "base/memory_file.h"
#include "store/connection.h"

#include <fcntl.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { LEAST_BYTES = 2 << 20, MOST_BYTES = 32 << 20, SHARE_OF_DISK = 16, PAGE_BYTES = 16384 };

typedef struct room {
    gint64 wanted, free;
} room;

static room room_for(const store *store)
{
    g_autofree char *folder = g_path_get_dirname(store->path);
    struct statvfs disk;
    if (statvfs(folder, &disk) != 0 || disk.f_blocks == 0)
        return (room){MOST_BYTES, G_MAXINT64};
    gint64 size = (gint64)(disk.f_blocks * disk.f_frsize);
    return (room){CLAMP(size / SHARE_OF_DISK, LEAST_BYTES, MOST_BYTES), (gint64)(disk.f_bavail * disk.f_frsize)};
}

static char *path_of(const store *store)
{
    return g_strconcat(store->path, "-reserve", NULL);
}

void reserve_take(const store *store)
{
    room disk = room_for(store);
    g_autofree char *path = path_of(store);
    g_auto(descriptor) file =
        store->is_for_server && disk.free >= 2 * disk.wanted ? open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600) : -1;
    if (file >= 0 && posix_fallocate(file, 0, disk.wanted) != 0)
        unlink(path);
}

bool reserve_release_if_full(const store *store)
{
    room disk = room_for(store);
    g_autofree char *path = path_of(store);
    if (disk.free < disk.wanted)
        unlink(path);
    return disk.free < disk.wanted;
}

int reserve_log_pages(const store *store)
{
    return (int)(room_for(store).wanted / 2 / PAGE_BYTES);
}
