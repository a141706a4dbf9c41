#include "cli/output_file.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_to_write(const output_file *file, GError **error)
{
    return fail(error, ERROR_INPUT, "Cannot write %s: %s.", file->path, g_strerror(errno));
}

output_file *output_file_open(const char *path, GError **error)
{
    g_autoptr(output_file) file = g_new0(output_file, 1);
    file->path = g_strdup(path);
    struct stat status;
    bool exists = lstat(path, &status) == 0;
    if (g_str_equal(path, "-")) {
        file->stream = fdopen(dup(STDOUT_FILENO), "w");
    } else if (exists && !S_ISREG(status.st_mode)) {
        file->stream = fopen(path, "we");
    } else {
        file->draft = g_strconcat(path, ".XXXXXX", NULL);
        int draft = g_mkstemp_full(file->draft, O_WRONLY | O_CLOEXEC, exists ? (int)(status.st_mode & 0777) : 0666);
        file->stream = draft < 0 ? NULL : fdopen(draft, "w");
    }
    return file->stream || fail_to_write(file, error) ? g_steal_pointer(&file) : NULL;
}

bool output_file_write(output_file *file, const void *bytes, size_t size, GError **error)
{
    file->has_contents = true;
    return fwrite(bytes, 1, size, file->stream) == size || fail_to_write(file, error);
}

bool output_file_finish(output_file *file, GError **error)
{
    if (fclose(g_steal_pointer(&file->stream)) != 0 || (file->draft && rename(file->draft, file->path) != 0))
        return fail_to_write(file, error);
    g_clear_pointer(&file->draft, g_free);
    return true;
}

void output_file_free(output_file *file)
{
    if (file->stream)
        (void)fclose(file->stream);
    if (file->draft)
        unlink(file->draft);
    g_free(file->draft);
    g_free(file->path);
    g_free(file);
}
