#include "formats/archives/archive.h"

#include "base/error.h"
#include "base/names.h"

#include <locale.h>
#include <on_demand/archive.h>
#include <string.h>

enum { PIECE_BYTES = 1 << 16, FILE_MODE = 0644 };

typedef struct archive archive;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(archive, archive_free)

typedef struct expansion {
    bundle *files;
    json_t *notes;
    size_t inflated;
} expansion;

/* libarchive gives and takes names in the thread's locale. Gives the locale to go back to. */
static locale_t use_utf8(void)
{
    static locale_t utf8;
    static gsize ready;
    if (g_once_init_enter(&ready)) {
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
        g_once_init_leave(&ready, 1);
    }
    return uselocale(utf8);
}

static bool is_archive(const bundle_file *file)
{
    return name_has_any_ending(file->name, (const char *const[]){".zip", ".tar", ".tar.gz", ".tgz", NULL});
}

static bool is_litter(const char *path)
{
    return *path == '.' || strstr(path, "/.") || strstr(path, "__MACOSX/");
}

static const char *trouble_with(archive *reader)
{
    return archive_error_string(reader) ? archive_error_string(reader) : "it is damaged";
}

static void add_note(expansion *expansion, const char *name, const char *what, const char *reason)
{
    g_autofree char *note = g_strdup_printf("%s %s: %s.", name, what, reason);
    json_array_append_new(expansion->notes, json_text(note));
}

static bool check_size(const expansion *expansion, size_t more, GError **error)
{
    if (more > ARCHIVE_MAX_INFLATED_BYTES - expansion->inflated || expansion->files->files->len >= BUNDLE_MAX_FILES)
        return fail(error, ERROR_TOO_LARGE,
                    "An archive may inflate to at most %d MB, in %d files, and this one is larger.",
                    ARCHIVE_MAX_INFLATED_BYTES >> 20, BUNDLE_MAX_FILES);
    return true;
}

/* The declared size refuses an honest giant at once, and the count refuses one that lies. */
static bool add_entry(expansion *expansion, archive *reader, const char *name, size_t declared, GError **error)
{
    if (!check_size(expansion, declared, error))
        return false;
    g_autoptr(GByteArray) contents = g_byte_array_sized_new((guint)declared);
    uint8_t piece[PIECE_BYTES];
    la_ssize_t size;
    while ((size = archive_read_data(reader, piece, sizeof piece)) > 0) {
        if (!check_size(expansion, (size_t)size, error))
            return false;
        expansion->inflated += (size_t)size;
        g_byte_array_append(contents, piece, (guint)size);
    }
    g_autoptr(GBytes) bytes = g_byte_array_free_to_bytes(g_steal_pointer(&contents));
    if (size < 0)
        add_note(expansion, name, "was left out", trouble_with(reader));
    else if (!is_litter(name))
        bundle_add_file(expansion->files, name, bytes);
    return true;
}

static bool add_archive(expansion *expansion, const bundle_file *file, const char *prefix, GError **error)
{
    g_autoptr(archive) reader = archive_read_new();
    archive_read_support_format_zip(reader);
    archive_read_support_format_tar(reader);
    archive_read_support_filter_gzip(reader);
    int status = archive_read_open_memory(reader, g_bytes_get_data(file->bytes, NULL), g_bytes_get_size(file->bytes));
    struct archive_entry *entry;
    while (status >= ARCHIVE_WARN && (status = archive_read_next_header(reader, &entry)) >= ARCHIVE_WARN &&
           status != ARCHIVE_EOF) {
        const char *path = archive_entry_pathname(entry);
        if (!path)
            add_note(expansion, file->name, "has a file that was left out", trouble_with(reader));
        if (!path || archive_entry_filetype(entry) != AE_IFREG)
            continue;
        g_autofree char *name = g_strconcat(prefix, g_str_has_prefix(path, "./") ? path + 2 : path, NULL);
        if (!add_entry(expansion, reader, g_strdelimit(name, "\\", '/'), (size_t)archive_entry_size(entry), error))
            return false;
    }
    if (status != ARCHIVE_EOF)
        add_note(expansion, file->name, "cannot be read to its end", trouble_with(reader));
    return true;
}

static void drop_common_folder(bundle *files)
{
    const char *first = bundle_file_at(files, 0)->name;
    size_t length = strlen(first);
    for (guint i = 0; i < files->files->len; i++)
        while (length > 0 && (first[length - 1] != '/' || strncmp(first, bundle_file_at(files, i)->name, length) != 0))
            length--;
    for (guint i = 0; i < files->files->len; i++) {
        char *name = bundle_file_at(files, i)->name;
        memmove(name, name + length, strlen(name + length) + 1);
    }
}

static bool add_all(expansion *expansion, const bundle *files, GError **error)
{
    for (guint i = 0; i < files->files->len; i++) {
        const bundle_file *file = bundle_file_at(files, i);
        g_autofree char *prefix = files->files->len == 1 ? g_strdup("") : g_strconcat(file->name, "/", NULL);
        if (!is_archive(file))
            bundle_add_file(expansion->files, file->name, file->bytes);
        else if (!add_archive(expansion, file, prefix, error))
            return false;
    }
    const char *first_note = json_string_value(json_array_get(expansion->notes, 0));
    return expansion->files->files->len > 0 ||
           fail(error, ERROR_INPUT, "%s", first_note ? first_note : "The archive holds no files.");
}

bundle *archive_expand(bundle *files, json_t *notes, GError **error)
{
    bool has_archive = false;
    for (guint i = 0; i < files->files->len; i++)
        has_archive = has_archive || is_archive(bundle_file_at(files, i));
    if (!has_archive)
        return bundle_ref(files);
    g_autoptr(bundle) expanded = bundle_copy(files);
    g_ptr_array_set_size(expanded->files, 0);
    locale_t before = use_utf8();
    bool added = add_all(&(expansion){expanded, notes, 0}, files, error);
    uselocale(before);
    if (!added)
        return NULL;
    if (files->files->len == 1)
        drop_common_folder(expanded);
    bundle_sort(expanded);
    expanded->packed = g_bytes_ref(files->packed);
    return g_steal_pointer(&expanded);
}

static la_ssize_t append_bytes(archive *writer, void *zip, const void *bytes, size_t size)
{
    g_byte_array_append(zip, bytes, (guint)size);
    return (la_ssize_t)size;
}

GBytes *archive_zip(const bundle *files)
{
    GByteArray *zip = g_byte_array_new();
    locale_t before = use_utf8();
    g_autoptr(archive) writer = archive_write_new();
    archive_write_set_format_zip(writer);
    archive_write_set_options(writer, "compression-level=1");
    archive_write_set_bytes_in_last_block(writer, 1);
    archive_write_open(writer, zip, NULL, append_bytes, NULL);
    for (guint i = 0; i < files->files->len; i++) {
        const bundle_file *file = bundle_file_at(files, i);
        struct archive_entry *entry = archive_entry_new();
        archive_entry_set_pathname(entry, file->name);
        archive_entry_set_mode(entry, AE_IFREG | FILE_MODE);
        archive_entry_set_size(entry, (la_int64_t)g_bytes_get_size(file->bytes));
        archive_write_header(writer, entry);
        archive_write_data(writer, g_bytes_get_data(file->bytes, NULL), g_bytes_get_size(file->bytes));
        archive_entry_free(entry);
    }
    archive_write_close(writer);
    uselocale(before);
    return g_byte_array_free_to_bytes(zip);
}
