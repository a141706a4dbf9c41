/* Seeded mutations of level files and tables, each of which must be read or refused. The sanitizers are half of the
 * check. For a longer run on other files: test_readers ROUNDS FILE... */
#include "check.h"

#include "base/random.h"
#include "base/text.h"
#include "formats/levels/level.h"
#include "formats/levels/solidity.h"
#include "formats/tables/sheet_numbers.h"

#include <glob.h>

enum { USUAL_ROUNDS = 1000, MOST_CHANGES = 3, LONGEST_STRETCH = 40, MOST_CELLS_CHECKED = 1 << 16 };

static size_t rounds = USUAL_ROUNDS;

static void mutate(GString *file, rng *random)
{
    static const char *const PIECES[] = {"0", "-1",   "4294967296", "2147483647", "65536", "1e999", "\"",
                                         ",", "\n",   "[",          "]",          "{",     "}",     "<",
                                         ">", "--[[", "\\",         ";",          "é",     "\xff"};
    size_t at = rng_below(random, file->len);
    size_t stretch = 1 + rng_below(random, MIN(file->len - at, LONGEST_STRETCH));
    g_autofree char *copied = g_memdup2(file->str + at, stretch);
    const char *piece = PIECES[rng_below(random, G_N_ELEMENTS(PIECES))];
    size_t digits = at + strcspn(file->str + at, "0123456789");
    switch (rng_below(random, 8)) {
    case 0:
        g_string_erase(file, (gssize)at, (gssize)stretch);
        break;
    case 1:
        g_string_insert_len(file, (gssize)rng_below(random, file->len), copied, (gssize)stretch);
        break;
    case 2:
        file->str[at] = (char)rng_bits(random);
        break;
    case 3:
        g_string_truncate(file, at);
        break;
    case 4:
        g_string_insert(file, (gssize)at, piece);
        break;
    default:
        g_string_erase(file, (gssize)digits, (gssize)strspn(file->str + digits, "0123456789"));
        g_string_insert(file, (gssize)digits, PIECES[rng_below(random, 6)]);
    }
}

static bool reads_table(const bundle_file *file, GError **error)
{
    g_autofree char *text = text_decode(file->bytes, error);
    if (!text)
        return false;
    g_autoptr(sheet) read = g_str_has_suffix(file->name, ".jsonl") ? sheet_from_json_lines(text, error)
                                                                   : sheet_from_csv(text, HEADER_FIND, error);
    g_autoptr(GPtrArray) numbers = read ? sheet_to_numbers(read, 0, error) : NULL;
    assert_true(!numbers || numbers->len == read->columns->len);
    return numbers != NULL;
}

static void write_back_reversed(const bundle *files, level_set *set, const level *level)
{
    size_t cells = (size_t)level->width * (size_t)level->height;
    const level_format *format = level_format_of(level->file);
    if (cells > MOST_CELLS_CHECKED)
        return;
    g_autofree uint8_t *tiles = g_malloc(cells);
    for (size_t i = 0; i < cells; i++) {
        assert_in_range(level->tiles[i], 0, LEGEND_FIRST_OWN_TILE + set->tile_count);
        tiles[cells - 1 - i] = level->tiles[i];
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) written = format->rewrite ? format->rewrite(files, set, level, tiles, &error) : NULL;
    assert_true(!format->rewrite || !written != !error);
}

static bool reads_levels(const bundle *files, GError **error)
{
    g_auto(level_set) set;
    level_set_init(&set);
    if (!level_format_of(bundle_file_at(files, 0)))
        return fail(error, ERROR_INPUT, "no format claims it");
    if (!level_set_read(&set, files, bundle_file_at(files, 0), error))
        return false;
    json_auto_t *description = json_pack("{s:[]}", "notes");
    bool is_known;
    if (set.levels->len > 0)
        write_back_reversed(files, &set, set.levels->pdata[0]);
    return solidity_decide(&set, files, description, &is_known, error);
}

/* The bytes are copied to a block of their own size, so that reading one too many is caught. */
static bool reads(const char *name, const GString *contents)
{
    g_autoptr(bundle) files = bundle_new();
    g_autoptr(GBytes) bytes = g_bytes_new(contents->str, contents->len);
    bundle_add_file(files, name, bytes);
    g_autoptr(GError) error = NULL;
    bool is_table = g_str_has_suffix(name, ".csv") || g_str_has_suffix(name, ".jsonl");
    bool is_read = is_table ? reads_table(bundle_file_at(files, 0), &error) : reads_levels(files, &error);
    assert_true(is_read == !error);
    return is_read;
}

static void a_spoiled_file_is_read_or_refused(void **state)
{
    g_autofree char *name = g_path_get_basename(*state);
    g_autofree char *contents = NULL;
    size_t size = 0;
    assert_true(g_file_get_contents(*state, &contents, &size, NULL));
    size_t read = 0;
    for (size_t round = 0; round <= rounds; round++) {
        g_autoptr(GString) file = g_string_new_len(contents, (gssize)size);
        rng random = rng_new(round, size);
        for (size_t left = round ? 1 + rng_below(&random, MOST_CHANGES) : 0; left > 0 && file->len > 0; left--)
            mutate(file, &random);
        read += reads(name, file);
        assert_true(read > 0);
    }
    assert_true(read <= rounds);
}

int main(int count, char **words)
{
    glob_t fixtures = {0};
    glob(FIXTURES "/{formats,levels,maps}/*", GLOB_BRACE, NULL, &fixtures);
    rounds = count > 2 ? strtoul(words[1], NULL, 10) : USUAL_ROUNDS;
    int failed = fixtures.gl_pathc == 0;
    for (char **path = count > 2 ? words + 2 : fixtures.gl_pathv; path && *path; path++) {
        const struct CMUnitTest tests[] = {{*path, a_spoiled_file_is_read_or_refused, .initial_state = *path}};
        failed += cmocka_run_group_tests(tests, NULL, NULL);
    }
    globfree(&fixtures);
    return failed;
}
