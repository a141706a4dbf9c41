#include "analyses/worlds/spool.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* The cache is direct-mapped: a block can be in only one slot. */
enum { BLOCK_ROWS = 64, SLOTS = 256, CACHED_ROWS = BLOCK_ROWS * SLOTS };

typedef struct block {
    double rows[BLOCK_ROWS][PLACE_COLUMNS];
} block;

struct spool {
    size_t rows, failed_rows;
    int file; /* -1 if there is no need of one */
    bool is_unreadable;
    size_t held[SLOTS]; /* which block each slot has */
    block cache[SLOTS];
};

/* Not /tmp, which is often memory. */
static const char *folder(void)
{
    return g_getenv("TMPDIR") ? g_getenv("TMPDIR") : "/var/tmp";
}

static bool fail_to_write(int number, GError **error)
{
    return fail(error, ERROR_ENVIRONMENT, "Cannot keep the isovists in %s: %s. TMPDIR names another folder.", folder(),
                g_strerror(number));
}

/* The room is taken first, so that a full disk is found before hours of measuring. */
static bool open_file(spool *spool, GError **error)
{
    g_autofree char *path = g_build_filename(folder(), "rangefinder-XXXXXX", NULL);
    spool->file = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    if (spool->file < 0 || unlink(path) != 0)
        return fail_to_write(errno, error);
    int problem = posix_fallocate(spool->file, 0, (off_t)((spool->rows / BLOCK_ROWS + 1) * sizeof(block)));
    return problem == 0 || fail_to_write(problem, error);
}

spool *spool_new(size_t rows, GError **error)
{
    spool *created = g_new0(spool, 1);
    created->rows = rows;
    created->file = -1;
    if (rows > CACHED_ROWS && !open_file(created, error))
        g_clear_pointer(&created, spool_free);
    return created;
}

bool spool_add(table *rows, void *context, GError **error)
{
    spool *spool = context;
    for (guint i = 0; i < rows->notes->len; i++)
        spool->failed_rows += g_array_index(rows->notes, row_note, i).failure != NULL;
    for (size_t i = 0; i < rows->rows; i++) {
        size_t row = rows->first_row + i;
        size_t number = row / BLOCK_ROWS;
        block *slot = &spool->cache[number % SLOTS];
        spool->held[number % SLOTS] = number;
        for (size_t column = 0; column < PLACE_COLUMNS; column++)
            slot->rows[row % BLOCK_ROWS][column] = table_metric(rows, column)[i];
        bool is_complete = (row + 1) % BLOCK_ROWS == 0 || row + 1 == spool->rows;
        if (is_complete && spool->file >= 0 &&
            pwrite(spool->file, slot, sizeof *slot, (off_t)(number * sizeof *slot)) != sizeof *slot)
            return fail_to_write(errno, error);
    }
    return true;
}

size_t spool_rows(const spool *spool)
{
    return spool->rows;
}

size_t spool_failed_rows(const spool *spool)
{
    return spool->failed_rows;
}

const double *spool_row(spool *spool, size_t row)
{
    size_t number = row / BLOCK_ROWS;
    block *slot = &spool->cache[number % SLOTS];
    if (spool->held[number % SLOTS] != number)
        spool->is_unreadable |= pread(spool->file, slot, sizeof *slot, (off_t)(number * sizeof *slot)) != sizeof *slot;
    spool->held[number % SLOTS] = number;
    return slot->rows[row % BLOCK_ROWS];
}

bool spool_check(const spool *spool, GError **error)
{
    return !spool->is_unreadable || fail(error, ERROR_ENVIRONMENT, "Cannot read the isovists back from %s.", folder());
}

void spool_free(spool *spool)
{
    if (spool->file >= 0)
        close(spool->file);
    g_free(spool);
}
