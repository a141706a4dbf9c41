#include "sources/printed_content.h"

#include "sources/command_output.h"
#include "sources/first_samples.h"

#include <string.h>

/* Each worker makes these again, and a whole program may be slow. */
enum { MOST_BYTES = 16 << 20, MOST_FAILURES = 3, SAMPLES_FOR_FIELDS = 50 };

static GString *printed;

void printed_begin(void)
{
    printed = printed ? g_string_truncate(printed, 0) : g_string_new("");
}

bool printed_add(const char *bytes, size_t size)
{
    if (size > MOST_BYTES - printed->len)
        return false;
    g_string_append_len(printed, bytes, (gssize)size);
    return true;
}

static const json_t *as_row(rf_sample *sample)
{
    if (!printed->str[strspn(printed->str, "\t\r\n")])
        rf_fail(sample, "it printed nothing, and what it prints is its content. If it writes a file, run it with "
                        "--command and {out}");
    if (g_utf8_validate_len(printed->str, printed->len, NULL))
        return sample_keep(sample, json_pack("{s:o}", "printed", json_stringn_nocheck(printed->str, printed->len)));
    g_autofree char *encoded = g_base64_encode((const guchar *)printed->str, printed->len);
    return sample_keep(sample, json_pack("{s:[{s:s}]}", "files", "base64", encoded));
}

content printed_content(source *source, rf_sample *sample, const json_t *options)
{
    const content_kind *kind = source->content_kind;
    const json_t *row = as_row(sample);
    const json_t *value = command_output_value(sample, row);
    if (kind->has_tiles && (!value || json_is_object(value)))
        return (content){kind, command_output_grid(sample, row, options, NULL)};
    return (content){kind, kind->read ? kind->read(sample, value) : value};
}

static bool add_sample(source *source, const bundle *files, void (*print)(struct source *, rf_sample *), int seed,
                       json_t *values)
{
    static rf_sample sample;
    sample_begin(&sample, &(typed_seed){seed});
    sample.legend = &source->legend;
    sample.roles = source->roles;
    if (setjmp(sample.escape))
        return false;
    print(source, &sample);
    const json_t *row = as_row(&sample);
    const json_t *value = command_output_value(&sample, row);
    if (value)
        json_array_append(values, (json_t *)value);
    else
        command_output_grid(&sample, row, files->options, source);
    return true;
}

void printed_learn(source *source, const bundle *files, void (*print)(struct source *, rf_sample *),
                   const char *declared)
{
    json_auto_t *values = json_array();
    source_read_roles(source, files);
    int seed = 1;
    while (!add_sample(source, files, print, seed, values) && seed < MOST_FAILURES)
        seed++;
    while (json_is_object(json_array_get(values, 0)) && seed < SAMPLES_FOR_FIELDS)
        add_sample(source, files, print, ++seed, values);
    first_samples_learn(source, files, values, declared);
}
