#include "sources/c/statics.h"

#include "base/error.h"
#include "model/exposure.h"

#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <float.h>
#include <link.h>
#include <string.h>

/* A double holds every whole number up to this many bits. */
enum { EXACT_BITS = 53 };

typedef struct search {
    const c_library *library;
    uintptr_t base;
    json_t *variables;
    GArray *places;
} search;

double c_float_as_written(double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    double brief = g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%." G_STRINGIFY(FLT_DIG) "g", value), NULL);
    return (float)brief == (float)value ? brief : value;
}

/* Whole numbers are copied by their low bytes, which come first on every machine that Rangefinder runs on. */
G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

double c_static_get(const c_static *place)
{
    if (place->encoding == DW_ATE_float)
        return place->size == sizeof(float) ? c_float_as_written(*(float *)place->address) : *(double *)place->address;
    guint64 bits = 0;
    memcpy(&bits, place->address, (size_t)place->size);
    int spare = 64 - 8 * place->size;
    return place->encoding == DW_ATE_signed ? (double)((gint64)(bits << spare) >> spare) : (double)bits;
}

void c_static_set(const c_static *place, double value)
{
    if (place->encoding != DW_ATE_float)
        memcpy(place->address, &(gint64){(gint64)value}, (size_t)place->size);
    else if (place->size == sizeof(float))
        *(float *)place->address = (float)value;
    else
        *(double *)place->address = value;
}

static Dwarf_Sword number_of(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number;
    return dwarf_formudata(dwarf_attr_integrate(entry, name, &attribute), &number) == 0 ? (Dwarf_Sword)number : -1;
}

/* Looks through typedefs and `volatile`, but not `const`. */
static bool type_of(Dwarf_Die *entry, Dwarf_Die *type)
{
    Dwarf_Attribute attribute;
    if (!dwarf_formref_die(dwarf_attr_integrate(entry, DW_AT_type, &attribute), type))
        return false;
    return (dwarf_tag(type) != DW_TAG_typedef && dwarf_tag(type) != DW_TAG_volatile_type) || type_of(type, type);
}

static bool is_annotated(const c_library *library, const void *address)
{
    for (guint i = 0; i < library->variables->len; i++)
        if (g_array_index(library->variables, c_variable, i).annotation.address == address)
            return true;
    return false;
}

static void describe_limits(json_t *variable, const c_static *place, Dwarf_Die *type)
{
    bool is_signed = place->encoding == DW_ATE_signed;
    double max = ldexp(1, MIN(8 * place->size - is_signed, EXACT_BITS)) - 1;
    double min = is_signed ? -max - 1 : 0;
    Dwarf_Die member;
    if (dwarf_tag(type) == DW_TAG_enumeration_type && dwarf_child(type, &member) == 0) {
        min = max = c_static_get(place);
        do {
            min = fmin(min, (double)number_of(&member, DW_AT_const_value));
            max = fmax(max, (double)number_of(&member, DW_AT_const_value));
        } while (dwarf_siblingof(&member, &member) == 0);
    }
    json_object_update_new(variable, json_pack("{s:o, s:o}", "min", json_measure(min), "max", json_measure(max)));
}

/* A last member such as STYLE_COUNT only counts the others. An enum that holds none of its members is a set of bits. */
static void describe_choices(json_t *variable, Dwarf_Die *type)
{
    json_auto_t *choices = json_array();
    json_auto_t *values = json_array();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    bool holds_one = false;
    Dwarf_Die member;
    for (int end = dwarf_child(type, &member); end == 0; end = dwarf_siblingof(&member, &member)) {
        const char *name = dwarf_diename(&member);
        Dwarf_Sword value = number_of(&member, DW_AT_const_value);
        bool is_held = (double)value == json_get_number(variable, "default", 0);
        bool is_count = !is_held && (size_t)value == json_array_size(values) &&
                        g_regex_match_simple("(^|_)(count|num)(_|$)", name, G_REGEX_CASELESS, 0);
        if (is_count || !g_hash_table_add(seen, GSIZE_TO_POINTER(value)))
            continue;
        holds_one = holds_one || is_held;
        json_array_append_new(choices, json_text(name));
        json_array_append_new(values, json_measure((double)value));
    }
    if (holds_one)
        json_object_update_new(variable,
                               json_pack("{s:s, s:O, s:O}", "type", "choice", "choices", choices, "values", values));
}

/* Characters are text, and so are left out; int8_t and uint8_t are told from plain `char` by their names. */
static void add_number(search *search, const char *name, Dwarf_Die *type, void *address)
{
    int encoding = (int)number_of(type, DW_AT_encoding);
    c_static place = {address, encoding == DW_ATE_signed_char ? DW_ATE_signed : encoding, dwarf_bytesize(type)};
    if (place.size < 1 || place.size > 8 || encoding == DW_ATE_complex_float ||
        g_strcmp0(dwarf_diename(type), "char") == 0 || (encoding == DW_ATE_float && place.size < 4) ||
        !isfinite(c_static_get(&place)) || is_annotated(search->library, address) ||
        exposure_find(search->variables, name) >= 0)
        return;
    const char *kind = encoding == DW_ATE_boolean ? "bool" : encoding == DW_ATE_float ? "float" : "int";
    json_t *variable = json_pack("{s:o, s:s, s:o}", "name", json_text(name), "type", kind, "default",
                                 json_measure(c_static_get(&place)));
    if (g_str_equal(kind, "int"))
        describe_limits(variable, &place, type);
    if (dwarf_tag(type) == DW_TAG_enumeration_type)
        describe_choices(variable, type);
    json_array_append_new(search->variables, variable);
    g_array_append_val(search->places, place);
}

/* Such as the state of a std::mt19937. */
static bool is_of_the_library(Dwarf_Die *entry)
{
    return g_str_has_prefix(dwarf_decl_file(entry) ?: "", "/usr/");
}

static void add_value(search *search, const char *prefix, Dwarf_Die *entry, char *address)
{
    Dwarf_Die type;
    Dwarf_Die member;
    if (!dwarf_diename(entry) || !type_of(entry, &type) || dwarf_hasattr(entry, DW_AT_bit_size))
        return;
    g_autofree char *name = g_strconcat(prefix, *prefix ? "." : "", dwarf_diename(entry), NULL);
    if (dwarf_tag(&type) == DW_TAG_base_type || dwarf_tag(&type) == DW_TAG_enumeration_type)
        add_number(search, name, &type, address);
    if ((dwarf_tag(&type) != DW_TAG_structure_type && dwarf_tag(&type) != DW_TAG_class_type) ||
        is_of_the_library(&type))
        return;
    for (int end = dwarf_child(&type, &member); end == 0; end = dwarf_siblingof(&member, &member))
        if (number_of(&member, DW_AT_data_member_location) >= 0)
            add_value(search, name, &member, address + number_of(&member, DW_AT_data_member_location));
}

static char *address_of(const search *search, Dwarf_Die *variable)
{
    Dwarf_Attribute attribute;
    Dwarf_Op *steps;
    size_t count;
    if (dwarf_getlocation(dwarf_attr(variable, DW_AT_location, &attribute), &steps, &count) != 0 || count != 1 ||
        steps->atom != DW_OP_addr || steps->number == 0)
        return NULL;
    return (char *)(search->base + steps->number); /* NOLINT(performance-no-int-to-ptr) */
}

/* A static inside a function is named after it: carve.width. */
static void search_scope(search *search, Dwarf_Die *scope, const char *function)
{
    Dwarf_Die entry;
    for (int end = dwarf_child(scope, &entry); end == 0; end = dwarf_siblingof(&entry, &entry)) {
        if (dwarf_tag(&entry) == DW_TAG_variable && address_of(search, &entry) && !is_of_the_library(&entry))
            add_value(search, function, &entry, address_of(search, &entry));
        else if (dwarf_tag(&entry) == DW_TAG_subprogram && dwarf_diename(&entry))
            search_scope(search, &entry, dwarf_diename(&entry));
        else if (dwarf_tag(&entry) == DW_TAG_lexical_block || dwarf_tag(&entry) == DW_TAG_namespace)
            search_scope(search, &entry, function);
    }
}

/* They come after the variables, which keep any name that both have. */
static void name_constants(search *search, const json_t *constants)
{
    for (size_t i = 0; i < json_array_size(constants); i++) {
        json_t *constant = json_array_get(constants, i);
        g_autofree char *symbol = g_strdup_printf(CONSTANT_PREFIX "%zu", i);
        int found = exposure_find(search->variables, symbol);
        if (found < 0 && !json_object_get(constant, "left_out"))
            continue;
        json_t *variable = found < 0 ? json_pack("{s:s, s:i}", "type", "int", "default", 0)
                                     : json_incref(json_array_get(search->variables, (size_t)found));
        c_static place = found < 0 ? (c_static){0} : g_array_index(search->places, c_static, found);
        if (found >= 0) {
            json_array_remove(search->variables, (size_t)found);
            g_array_remove_index(search->places, (guint)found);
        }
        json_object_update(variable, constant);
        if (exposure_find(search->variables, json_get_text(constant, "name", "")) >= 0)
            json_object_set(variable, "name", json_object_get(constant, "long_name"));
        json_array_append_new(search->variables, variable);
        g_array_append_val(search->places, place);
    }
}

json_t *c_statics_find(const c_library *library, GBytes *compiled, const json_t *constants, GArray *places,
                       GError **error)
{
    struct link_map *loaded;
    g_autofree char *image = g_memdup2(g_bytes_get_data(compiled, NULL), g_bytes_get_size(compiled));
    elf_version(EV_CURRENT);
    Elf *file = elf_memory(image, g_bytes_get_size(compiled));
    Dwarf *debugging = dwarf_begin_elf(file, DWARF_C_READ, NULL);
    if (!debugging || dlinfo(library->handle, RTLD_DI_LINKMAP, (void *)&loaded) != 0)
        return fail_null(error, ERROR_ENVIRONMENT, "The generator's debugging information cannot be read: %s.",
                         dwarf_errmsg(-1));
    search search = {library, loaded->l_addr, json_array(), places};
    Dwarf_Die top;
    for (Dwarf_CU *unit = NULL; dwarf_get_units(debugging, unit, &unit, NULL, NULL, &top, NULL) == 0;)
        search_scope(&search, &top, "");
    name_constants(&search, constants);
    dwarf_end(debugging);
    elf_end(file);
    return search.variables;
}
