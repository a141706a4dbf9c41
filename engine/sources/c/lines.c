#include "sources/c/lines.h"

#include "sources/fault_line.h"

#include <dlfcn.h>
#include <elfutils/libdw.h>
#include <link.h>
#include <string.h>
#include <unwind.h>

/* The code from `address` up to the next entry's. */
typedef struct line_entry {
    uintptr_t address;
    const char *file;
    int number;
} line_entry;

static GArray *entries;

/* NULL for the system's headers, and ours. */
static const char *own_file(Dwarf_Line *line)
{
    const char *path = dwarf_linesrc(line, NULL, NULL);
    if (!path || g_str_has_prefix(path, "/usr/"))
        return NULL;
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    return g_str_has_prefix(name, "rangefinder") ? NULL : g_intern_string(name);
}

/* Code that is inlined from a header is put down to the line before it, which called it. */
static void read_unit(Dwarf_Die *unit, uintptr_t base)
{
    Dwarf_Lines *lines;
    size_t count;
    if (dwarf_getsrclines(unit, &lines, &count) != 0)
        return;
    for (size_t i = 0; i < count; i++) {
        Dwarf_Line *line = dwarf_onesrcline(lines, i);
        Dwarf_Addr address;
        bool is_end;
        line_entry entry = {0};
        if (dwarf_lineaddr(line, &address) || dwarf_lineendsequence(line, &is_end) || dwarf_lineno(line, &entry.number))
            continue;
        entry.address = base + address;
        entry.file = is_end ? NULL : own_file(line);
        if (is_end || entry.file)
            g_array_append_val(entries, entry);
    }
}

static _Unwind_Reason_Code look_at_frame(struct _Unwind_Context *frame, void *found)
{
    int is_exact;
    uintptr_t address = _Unwind_GetIPInfo(frame, &is_exact);
    address -= !is_exact;
    const line_entry *best = NULL;
    for (const line_entry *each = (void *)entries->data; each < (line_entry *)(void *)entries->data + entries->len;
         each++)
        if (each->address <= address &&
            (!best || each->address > best->address || (each->address == best->address && each->file)))
            best = each;
    if (!best || !best->file)
        return _URC_NO_REASON;
    *(c_line *)found = (c_line){best->file, best->number, -(gint64)_Unwind_GetCFA(frame)};
    return _URC_END_OF_STACK;
}

c_line c_lines_innermost(void)
{
    c_line found = {0};
    if (entries && entries->len > 0)
        _Unwind_Backtrace(look_at_frame, &found);
    return found;
}

static void find(void)
{
    c_line found = c_lines_innermost();
    if (found.file)
        fault_line_note(found.depth, found.file, found.number);
}

void c_lines_read(const c_library *library, GBytes *compiled)
{
    struct link_map *loaded;
    if (dlinfo(library->handle, RTLD_DI_LINKMAP, (void *)&loaded) != 0)
        return;
    g_autofree char *image = g_memdup2(g_bytes_get_data(compiled, NULL), g_bytes_get_size(compiled));
    Elf *file = elf_memory(image, g_bytes_get_size(compiled));
    Dwarf *debugging = dwarf_begin_elf(file, DWARF_C_READ, NULL);
    entries = g_array_new(false, false, sizeof(line_entry));
    Dwarf_Die unit;
    for (Dwarf_CU *each = NULL; debugging && dwarf_get_units(debugging, each, &each, NULL, NULL, &unit, NULL) == 0;)
        read_unit(&unit, loaded->l_addr);
    dwarf_end(debugging);
    elf_end(file);
    fault_line_add_finder(find);
}
