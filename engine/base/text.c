#include "base/text.h"

#include "base/error.h"
#include "base/shortest.h"

#include <math.h>
#include <on_demand/uchardet.h>
#include <string.h>

static char *convert_to_utf8(const char *bytes, size_t size, GError **error)
{
    uchardet_t detector = uchardet_new();
    uchardet_handle_data(detector, bytes, size);
    uchardet_data_end(detector);
    gsize length = 0;
    g_autofree char *text =
        g_convert(bytes, (gssize)size, "UTF-8", uchardet_get_charset(detector), NULL, &length, NULL);
    uchardet_delete(detector);
    if (!text || strlen(text) != length)
        return fail_null(error, ERROR_INPUT, "it is not text in any known encoding; save it as UTF-8");
    return g_steal_pointer(&text);
}

char *text_decode(GBytes *bytes, GError **error)
{
    static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";
    gsize size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    if (size == 0)
        return g_strdup("");
    char *text = g_utf8_validate_len(data, size, NULL) ? g_strndup(data, size) : convert_to_utf8(data, size, error);
    if (!text)
        return NULL;
    const char *from = g_str_has_prefix(text, BYTE_ORDER_MARK) ? text + strlen(BYTE_ORDER_MARK) : text;
    if (from == text && !strchr(text, '\r'))
        return text;
    char *to = text;
    for (; *from; from++)
        if (from[0] != '\r' || from[1] != '\n')
            *to++ = *from == '\r' ? '\n' : *from;
    *to = '\0';
    return text;
}

bool text_to_number(const char *text, double *number)
{
    g_autofree char *plain = g_strstrip(g_strdup(text));
    char *comma = strchr(plain, ',');
    if (comma && (strlen(comma + 1) != 3 || strtol(plain, NULL, 10) == 0))
        *comma = '.';
    char *end = NULL;
    *number = g_ascii_strtod(plain, &end);
    return end != plain && *end == '\0' && isfinite(*number);
}

number_digits number_text(double number)
{
    number_digits digits;
    *shortest_digits(digits.text, digits.text + sizeof digits.text - 1, number) = '\0';
    return digits;
}

void text_append_number(GString *text, double number)
{
    number_digits digits;
    const char *end = shortest_digits(digits.text, digits.text + sizeof digits.text, number);
    g_string_append_len(text, digits.text, end - digits.text);
}

number_digits count_text(guint64 count)
{
    char plain[24];
    int length = g_snprintf(plain, sizeof plain, "%" G_GUINT64_FORMAT, count);
    number_digits digits = {""};
    char *next = digits.text;
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            *next++ = ',';
        *next++ = plain[i];
    }
    return digits;
}
