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
    g_auto(descriptor) file = store->is_for_server ? open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600) : -1;
    gint64 held = file < 0 ? disk.wanted : lseek(file, 0, SEEK_END);
    if (held < disk.wanted)
        posix_fallocate(file, held, MIN(disk.wanted - held, disk.free));
}

bool reserve_is_needed(const store *store)
{
    room disk = room_for(store);
    return disk.free < disk.wanted;
}

bool reserve_release_if_full(const store *store)
{
    g_autofree char *path = path_of(store);
    return reserve_is_needed(store) && truncate(path, 0) == 0;
}

void reserve_limit_log(const store *store)
{
    gint64 bytes = room_for(store).wanted;
    g_autofree char *limit = g_strdup_printf("PRAGMA journal_size_limit = %ld", bytes);
    db_script(store->writer, limit);
    sqlite3_wal_autocheckpoint(store->writer->connection, (int)(bytes / 2 / PAGE_BYTES));
}
