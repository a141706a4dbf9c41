#include "model/bundle.h"

#include "base/names.h"

#include <string.h>

/* The stored form, a GVariant: the options as JSON, (name, bytes) for each file, and each member in this same form. */
#define PACKED_TYPE "(sa(say)aay)"

static void free_file(void *data)
{
    bundle_file *file = data;
    g_free(file->name);
    g_bytes_unref(file->bytes);
    g_free(file);
}

bundle *bundle_new(void)
{
    bundle *created = g_atomic_rc_box_new0(bundle);
    created->files = g_ptr_array_new_with_free_func(free_file);
    created->members = g_ptr_array_new_with_free_func((GDestroyNotify)bundle_unref);
    created->options = json_object();
    return created;
}

void bundle_add_file(bundle *bundle, const char *name, GBytes *bytes)
{
    bundle_file *file = g_new(bundle_file, 1);
    *file = (bundle_file){g_utf8_make_valid(name, -1), g_bytes_ref(bytes)};
    g_ptr_array_add(bundle->files, file);
}

void bundle_add_member(bundle *bundle, struct bundle *member)
{
    g_ptr_array_add(bundle->members, bundle_ref(member));
}

static int compare_names(const void *first, const void *second)
{
    return strverscmp((*(bundle_file *const *)first)->name, (*(bundle_file *const *)second)->name);
}

static GVariant *bytes_to_variant(GBytes *bytes)
{
    return g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, bytes, true);
}

static void take_hash(bundle *bundle)
{
    bundle->hash = digest_of(g_bytes_get_data(bundle->packed, NULL), g_bytes_get_size(bundle->packed));
}

void bundle_sort(bundle *bundle)
{
    g_ptr_array_sort(bundle->files, compare_names);
}

bundle *bundle_seal(bundle *bundle)
{
    bundle_sort(bundle);
    GVariantBuilder files;
    g_variant_builder_init(&files, G_VARIANT_TYPE("a(say)"));
    for (guint i = 0; i < bundle->files->len; i++) {
        const bundle_file *file = bundle_file_at(bundle, i);
        g_variant_builder_add(&files, "(s@ay)", file->name, bytes_to_variant(file->bytes));
    }
    GVariantBuilder members;
    g_variant_builder_init(&members, G_VARIANT_TYPE("aay"));
    for (guint i = 0; i < bundle->members->len; i++)
        g_variant_builder_add_value(&members, bytes_to_variant(((struct bundle *)bundle->members->pdata[i])->packed));
    g_autofree char *options = json_dumps(bundle->options, JSON_COMPACT | JSON_SORT_KEYS);
    g_autoptr(GVariant) packed = g_variant_ref_sink(g_variant_new(PACKED_TYPE, options, &files, &members));
    bundle->packed = g_variant_get_data_as_bytes(packed);
    take_hash(bundle);
    return bundle;
}

bundle *bundle_copy(const bundle *bundle)
{
    struct bundle *copy = bundle_new();
    for (guint i = 0; i < bundle->files->len; i++)
        bundle_add_file(copy, bundle_file_at(bundle, i)->name, bundle_file_at(bundle, i)->bytes);
    for (guint i = 0; i < bundle->members->len; i++)
        bundle_add_member(copy, bundle->members->pdata[i]);
    json_object_update(copy->options, bundle->options);
    return copy;
}

bundle *bundle_that_asks(bundle *source)
{
    /* A larger one is no level, and would take a while to hash again. */
    enum { MOST_BYTES = 4 << 20 };
    const bundle_file *csv = bundle_find_ending(source, ".csv") ?: bundle_find_ending(source, ".tsv");
    if (!csv || g_bytes_get_size(csv->bytes) > MOST_BYTES)
        return bundle_ref(source);
    bundle *asking = bundle_copy(source);
    json_object_set_new(asking->options, "asks", json_true());
    return bundle_seal(asking);
}

bundle *bundle_without_additions(bundle *source)
{
    bool has_any = g_str_equal(json_get_text(source->options, "kind", ""), "additions") && source->members->len == 2;
    return has_any ? source->members->pdata[0] : source;
}

bundle *bundle_with_additions(bundle *source, bundle *script)
{
    bundle *wrapper = bundle_new();
    json_object_set_new(wrapper->options, "kind", json_string("additions"));
    bundle_add_member(wrapper, bundle_without_additions(source));
    bundle_add_member(wrapper, script);
    return bundle_seal(wrapper);
}

bundle *bundle_with_mixed_streams(const bundle *source)
{
    bundle *marked = bundle_copy(source);
    for (guint i = 0; i < marked->members->len; i++) {
        g_autoptr(bundle) member = marked->members->pdata[i];
        marked->members->pdata[i] = bundle_with_mixed_streams(member);
    }
    if (bundle_find_ending(source, ".c") || bundle_find_ending(source, ".lua"))
        json_object_set_new(marked->options, "mixed_streams", json_true());
    return bundle_seal(marked);
}

bundle *bundle_unpack(GBytes *packed, bool hashes)
{
    g_autoptr(GVariant) variant =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(PACKED_TYPE), packed, true));
    const char *options;
    g_autoptr(GVariantIter) files = NULL;
    g_autoptr(GVariantIter) members = NULL;
    g_variant_get(variant, "(&sa(say)aay)", &options, &files, &members);

    bundle *unpacked = bundle_new();
    json_object_update_new(unpacked->options, json_loads(options, 0, NULL));
    const char *name;
    GVariant *part;
    while (g_variant_iter_loop(files, "(&s@ay)", &name, &part)) {
        g_autoptr(GBytes) bytes = g_variant_get_data_as_bytes(part);
        bundle_add_file(unpacked, name, bytes);
    }
    while (g_variant_iter_loop(members, "@ay", &part)) {
        g_autoptr(GBytes) bytes = g_variant_get_data_as_bytes(part);
        g_ptr_array_add(unpacked->members, bundle_unpack(bytes, hashes));
    }
    unpacked->packed = g_bytes_ref(packed);
    if (hashes)
        take_hash(unpacked);
    return unpacked;
}

const bundle_file *bundle_find(const bundle *bundle, const char *name)
{
    if (bundle->files->len == 0)
        return NULL;
    const bundle_file *wanted = &(bundle_file){(char *)name};
    bundle_file **found = bsearch(&wanted, bundle->files->pdata, bundle->files->len, sizeof(void *), compare_names);
    return found ? *found : NULL;
}

const bundle_file *bundle_find_ending(const bundle *bundle, const char *ending)
{
    for (guint i = 0; i < bundle->files->len; i++)
        if (name_has_ending(bundle_file_at(bundle, i)->name, ending))
            return bundle_file_at(bundle, i);
    return NULL;
}

bundle *bundle_ref(bundle *bundle)
{
    return g_atomic_rc_box_acquire(bundle);
}

static void clear_bundle(void *data)
{
    bundle *bundle = data;
    g_ptr_array_unref(bundle->files);
    g_ptr_array_unref(bundle->members);
    json_decref(bundle->options);
    g_bytes_unref(bundle->packed);
}

void bundle_unref(bundle *bundle)
{
    g_atomic_rc_box_release_full(bundle, clear_bundle);
}
