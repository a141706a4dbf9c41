/* NumPy's .npy files, and its .npz, which is a zip of them. */
#include "base/error.h"
#include "base/names.h"
#include "formats/archives/archive.h"
#include "formats/levels/array.h"

#include <math.h>
#include <string.h>

/* The magic, then two bytes of version, then the header's length: in two bytes for version 1, and otherwise four. */
static const char MAGIC[] = "\x93NUMPY";
enum { VERSION_AT = 6, LENGTH_AT = 8, SHORTEST_FILE = 12 };

typedef struct items {
    const uint8_t *bytes;
    char kind; /* NumPy's letter */
    size_t size;
    bool is_big_endian;
} items;

static bool claims(const bundle_file *file)
{
    return name_has_ending(file->name, ".npy") || name_has_ending(file->name, ".npz");
}

static uint64_t bits_at(const uint8_t *bytes, size_t size, bool is_big_endian)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < size; i++)
        bits = bits << 8 | bytes[is_big_endian ? i : size - 1 - i];
    return bits;
}

static double half_to_double(uint64_t bits)
{
    int exponent = (int)(bits >> 10 & 0x1f);
    double size = ldexp((double)(bits & 0x3ff) + (exponent ? 0x400 : 0), MAX(exponent, 1) - 25);
    return (bits >> 15 ? -1 : 1) * (exponent == 0x1f ? NAN : size);
}

static double item_at(const array *array, size_t position)
{
    const items *items = array->items;
    uint64_t bits = bits_at(items->bytes + position * items->size, items->size, items->is_big_endian);
    uint64_t sign = 1ULL << (8 * items->size - 1);
    if (items->kind == 'i')
        return (double)(int64_t)((bits ^ sign) - sign);
    if (items->kind != 'f')
        return (double)bits;
    union {
        uint64_t bits;
        double number;
    } wide = {bits};
    union {
        uint32_t bits;
        float number;
    } narrow = {(uint32_t)bits};
    if (items->size == sizeof(double))
        return wide.number;
    return items->size == sizeof(float) ? narrow.number : half_to_double(bits);
}

/* The header is a Python dictionary. Gives what the pattern's group matches in it, or NULL. */
static char *header_field(const char *header, const char *pattern)
{
    g_autoptr(GRegex) field = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(field, header, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static bool add_axis(array *array, size_t length, GError **error)
{
    if (array->dimensions == ARRAY_MAX_DIMENSIONS)
        return fail(error, ERROR_INPUT, "it has more than %d dimensions", ARRAY_MAX_DIMENSIONS);
    array->shape[array->dimensions++] = length;
    return true;
}

/* A string of several characters is a row. */
static bool read_header(const char *header, array *array, items *items, GError **error)
{
    g_autofree char *type = header_field(header, "'descr': *'([<>|=](?:b1|[iu][1248]|f[248]|[US][1-9]\\d{0,4}))'");
    g_autofree char *shape = header_field(header, "'shape': *\\(([\\d, L]*)\\)");
    if (!type || !shape)
        return fail(
            error, ERROR_INPUT,
            "it holds Python objects or records, not an array of numbers; save each level as an array of its own");
    size_t size = g_ascii_strtoull(type + 2, NULL, 10);
    array->has_characters = g_ascii_isupper(type[1]);
    items->kind = type[1];
    items->is_big_endian = type[0] == '>';
    items->size = array->has_characters ? 1 + 3 * (type[1] == 'U') : size;
    for (char *at = shape; *(at += strspn(at, ", L"));)
        if (!add_axis(array, g_ascii_strtoull(at, &at, 10), error))
            return false;
    array_lay_out(array, strstr(header, "'fortran_order': True"));
    if (!array->has_characters || size == 1)
        return true;
    for (int i = 0; i < array->dimensions; i++)
        array->strides[i] *= size;
    if (!add_axis(array, size, error))
        return false;
    array->strides[array->dimensions - 1] = 1;
    return true;
}

static bool parse_npy(GBytes *file, array *array, items *items, GError **error)
{
    gsize size;
    const uint8_t *bytes = g_bytes_get_data(file, &size);
    if (size < SHORTEST_FILE || memcmp(bytes, MAGIC, strlen(MAGIC)) != 0)
        return fail(error, ERROR_INPUT, "it is not an array that NumPy saved");
    size_t length_bytes = bytes[VERSION_AT] == 1 ? 2 : 4;
    size_t header_length = bits_at(bytes + LENGTH_AT, length_bytes, false);
    size_t start = LENGTH_AT + length_bytes + header_length;
    if (start > size)
        return fail(error, ERROR_INPUT, "it is cut short");
    g_autofree char *header = g_strndup((const char *)bytes + start - header_length, header_length);
    *items = (struct items){bytes + start};
    *array = (struct array){.items = items, .item = item_at};
    if (!read_header(header, array, items, error))
        return false;
    double needed = (double)items->size;
    for (int i = 0; i < array->dimensions; i++)
        needed *= (double)array->shape[i];
    return needed <= (double)(size - start) || fail(error, ERROR_INPUT, "it is cut short");
}

/* `stacks` is the arrays of many levels beside it. A table with a row for each of their levels is about them. */
static bool read_npy(GBytes *file, const char *name, const GArray *stacks, level_set *set, GError **error)
{
    items items = {0};
    array read = {0};
    if (!parse_npy(file, &read, &items, error))
        return false;
    for (guint i = 0; stacks && read.dimensions == 2 && i < stacks->len; i++) {
        const size_t *shape = g_array_index(stacks, array, i).shape;
        if (read.shape[0] == shape[0] && (read.shape[0] != shape[1] || read.shape[1] != shape[2]))
            return fail(error, ERROR_INPUT, "it has a row for each level of another array, as labels do");
    }
    return array_add_levels(set, name, &read, error);
}

/* Only their shapes may be used. */
static GArray *find_stacks(const bundle *arrays)
{
    enum { MOST_STACKS = 100 };
    GArray *stacks = g_array_new(false, false, sizeof(array));
    for (guint i = 0; i < arrays->files->len && stacks->len < MOST_STACKS; i++) {
        array read = {0};
        if (parse_npy(bundle_file_at(arrays, i)->bytes, &read, &(items){0}, NULL) && read.dimensions > 2)
            g_array_append_val(stacks, read);
    }
    return stacks;
}

/* Arrays that are not levels, such as their labels, are named and left out. */
static bool read_npz(const bundle_file *file, level_set *set, GError **error)
{
    g_autoptr(bundle) zip = bundle_new();
    bundle_add_file(zip, "arrays.zip", file->bytes);
    json_auto_t *notes = json_array();
    g_autoptr(bundle) arrays = archive_expand(bundle_seal(zip), notes, NULL);
    if (!arrays || json_array_size(notes) > 0)
        return fail(error, ERROR_INPUT, "it is damaged, or inflates to more than %d MB",
                    ARCHIVE_MAX_INFLATED_BYTES >> 20);
    g_autoptr(GArray) stacks = find_stacks(arrays);
    guint levels_before = set->levels->len;
    g_autoptr(GError) problem = NULL;
    for (guint i = 0; i < arrays->files->len; i++) {
        const bundle_file *each = bundle_file_at(arrays, i);
        int stem = (int)(strlen(each->name) - (name_has_ending(each->name, ".npy") ? strlen(".npy") : 0));
        g_autofree char *name = g_strdup_printf("%s/%.*s", file->name, stem, each->name);
        level_set_state before = level_set_save(set);
        g_clear_error(&problem);
        if (read_npy(each->bytes, name, stacks, set, &problem))
            continue;
        level_set_restore(set, before);
        level_set_note(set, "%s was left out: %s.", name, problem->message);
    }
    return set->levels->len > levels_before ||
           fail(error, ERROR_INPUT, "in its last array, %s", problem ? problem->message : "there is nothing");
}

static bool read_file(const bundle *files, const bundle_file *file, level_set *set, GError **error)
{
    return name_has_ending(file->name, ".npz") ? read_npz(file, set, error)
                                               : read_npy(file->bytes, file->name, NULL, set, error);
}

const level_format NUMPY_FORMAT = {claims, read_file, RANK_ARRAY};
