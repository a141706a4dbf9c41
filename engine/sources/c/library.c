#include "sources/c/library.h"

#include "base/error.h"
#include "base/json.h"
#include "base/memory_file.h"
#include "content/fields.h"
#include "sources/runtime.h"

#include <dlfcn.h>
#include <gelf.h>
#include <link.h>
#include <string.h>

/* Annotations run as constructors, and have no other way to find their library. It is NULL when they run again. */
static c_library *loading;

#define refuse(...) \
    (loading->mistake ? (void)0 : g_set_error(&loading->mistake, error_domain(), ERROR_INPUT, __VA_ARGS__))

void rf_declare_generator(const char *name, rf_generator_function *function, const char *content)
{
    if (!loading)
        return;
    if (loading->generate)
        refuse("Both %s and %s are marked with RF_GENERATOR. Keep one, or choose between them with RF_CHOICE.",
               loading->generator_name, name);
    loading->generate = function;
    loading->generator_name = name;
    loading->content = content;
}

void rf_declare_parameter(const rf_parameter_annotation *parameter)
{
    if (!loading)
        return;
    c_variable variable = {*parameter, parameter->choices ? json_array() : NULL};
    for (const char *const *choice = parameter->choices; choice && *choice; choice++)
        json_array_append_new(variable.choices, json_text(*choice));
    if (parameter->choices && parameter->type != RF_INT)
        refuse("RF_CHOICE needs an int variable, which %s is not.", parameter->name);
    variable.annotation.choices = NULL;
    g_array_append_val(loading->variables, variable);
}

void rf_declare_metric(const char *name, rf_metric_function *function, double min, double max, const char *help)
{
    if (!loading)
        return;
    c_metric declared = {{name, help, min, max, true}, function};
    g_array_append_val(loading->metrics, declared);
}

void rf_declare_fields(rf_metrics_function *function, const char *const *fields)
{
    if (!loading)
        return;
    c_metric declared = {
        {g_strdup_printf("metrics_%u", loading->metrics->len + 1), "", NAN, NAN, true}, NULL, function, json_array()};
    for (; *fields; fields++)
        if (function)
            json_array_append_new(declared.fields, json_text(*fields));
        else
            fields_declare(loading->fields, *fields);
    if (function)
        g_array_append_val(loading->metrics, declared);
}

void rf_declare_visualiser(rf_visualiser_function *function)
{
    if (!loading)
        return;
    if (loading->visualise)
        refuse("Two functions are marked with RF_VISUALISER. Keep one.");
    loading->visualise = function;
}

void rf_declare_stages(const char *const *names)
{
    if (!loading)
        return;
    for (; *names; names++)
        json_array_append_new(loading->stages, json_text(*names));
}

void rf_declare_requirement(const char *condition)
{
    if (loading)
        json_array_append_new(loading->requirements, json_text(condition));
}

void rf_declare_tile(int tile, const char *name, uint32_t glyph, bool solid, uint32_t colour)
{
    if (!loading)
        return;
    if (tile < 0 || tile >= LEGEND_TILES)
        refuse("The tile \"%s\" is number %d, but tiles are numbered 0 to %d.", name, tile, LEGEND_TILES - 1);
    else if (tile < LEGEND_FIRST_OWN_TILE && solid != (tile == RF_WALL))
        refuse("Tile 0 is always open and tile 1 always solid. Give \"%s\" a number from 2 up.", name);
    else if (!g_unichar_isprint(glyph))
        refuse("The tile \"%s\" needs a printable character, such as '~' or U'≈'.", name);
    else
        legend_define(&loading->legend, tile, name, glyph, solid, colour);
}

/* Seeding rand() costs as much as a small map, so it is done only for libraries that name it among their symbols. */
static bool names_rand(GBytes *compiled)
{
    static const char *const ENDINGS[] = {"rand", "random", "rand48"};
    for (size_t i = 0; i < G_N_ELEMENTS(ENDINGS); i++) {
        g_autofree char *symbol = g_strconcat(ENDINGS[i], "@GLIBC", NULL);
        if (memmem(g_bytes_get_data(compiled, NULL), g_bytes_get_size(compiled), symbol, strlen(symbol)))
            return true;
    }
    return false;
}

/* GCC signs its output, in the section .comment. */
static void note_compiler(GBytes *compiled)
{
    static const char SIGNATURE[] = "GCC: ";
    gsize size;
    const char *bytes = g_bytes_get_data(compiled, &size);
    const char *found = memmem(bytes, size, SIGNATURE, strlen(SIGNATURE));
    g_autofree char *version = found ? g_strndup(found, MIN((gsize)(bytes + size - found), MAX_NAME_BYTES)) : NULL;
    if (version)
        runtime_add("gcc", version + strlen(SIGNATURE));
}

/* A copy of the library that lists no constructors. Gives where they are within it. */
static GBytes *without_constructors(GBytes *compiled, uintptr_t *address, size_t *count)
{
    gsize size = g_bytes_get_size(compiled);
    char *image = g_memdup2(g_bytes_get_data(compiled, NULL), size);
    elf_version(EV_CURRENT);
    Elf *file = elf_memory(image, size);
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(file, i, &segment); i++) {
        bool is_dynamic = segment.p_type == PT_DYNAMIC && segment.p_offset + segment.p_filesz <= size;
        for (size_t j = 0; is_dynamic && j < segment.p_filesz / sizeof(GElf_Dyn); j++) {
            GElf_Dyn *entry = (GElf_Dyn *)(void *)(image + segment.p_offset) + j;
            if (entry->d_tag == DT_INIT_ARRAY)
                *address = entry->d_un.d_ptr;
            if (entry->d_tag == DT_INIT_ARRAYSZ) {
                *count = entry->d_un.d_val / sizeof(void *);
                entry->d_un.d_val = 0;
            }
        }
    }
    elf_end(file);
    return g_bytes_new_take(image, size);
}

static bool refuse_to_load(const char *reason, GError **error)
{
    if (!g_str_has_prefix(reason, "undefined symbol"))
        return fail(error, ERROR_INPUT, "The generator cannot be loaded: %s", reason);
    return fail(error, ERROR_INPUT,
                "The generator cannot be loaded: %s. None of its files defines that. If it is in a file beside it, "
                "give the whole folder; if it is a library's, build the program yourself and run it with --command.",
                reason);
}

bool c_library_load(c_library *library, GBytes *compiled, GError **error)
{
    *library = (c_library){
        .variables = g_array_new(false, false, sizeof(c_variable)),
        .metrics = g_array_new(false, false, sizeof(c_metric)),
        .stages = json_array(),
        .requirements = json_array(),
        .fields = json_object(),
        .legend = *legend_plain(),
        .uses_rand = names_rand(compiled),
    };
    note_compiler(compiled);
    /* The descriptor stays open: dlopen would take a second library with the same path for the first. */
    uintptr_t constructors = 0;
    g_autoptr(GBytes) image = without_constructors(compiled, &constructors, &library->constructor_count);
    int file = memory_file_from_bytes("generator", image, error);
    if (file < 0)
        return false;
    g_autofree char *path = memory_file_path(file);
    library->handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    struct link_map *loaded;
    if (!library->handle || dlinfo(library->handle, RTLD_DI_LINKMAP, (void *)&loaded) != 0) {
        const char *reason = dlerror();
        return refuse_to_load(g_str_has_prefix(reason, path) ? reason + strlen(path) + strlen(": ") : reason, error);
    }
    library->constructors = (void (**)(void))(loaded->l_addr + constructors); /* NOLINT(performance-no-int-to-ptr) */
    return true;
}

void c_library_construct(const c_library *library)
{
    for (size_t i = 0; i < library->constructor_count; i++)
        library->constructors[i]();
}

bool c_library_declare(c_library *library, GError **error)
{
    loading = library;
    c_library_construct(library);
    loading = NULL;
    return !library->mistake || fail(error, ERROR_INPUT, "%s", library->mistake->message);
}

double c_variable_get(const rf_parameter_annotation *variable)
{
    switch (variable->type) {
    case RF_INT:
        return *(int *)variable->address;
    case RF_BOOL:
        return *(bool *)variable->address;
    case RF_FLOAT:
        return *(float *)variable->address;
    default:
        return *(double *)variable->address;
    }
}

void c_variable_set(const rf_parameter_annotation *variable, double value)
{
    switch (variable->type) {
    case RF_INT:
        *(int *)variable->address = (int)value;
        break;
    case RF_BOOL:
        *(bool *)variable->address = value != 0;
        break;
    case RF_FLOAT:
        *(float *)variable->address = (float)value;
        break;
    default:
        *(double *)variable->address = value;
    }
}
