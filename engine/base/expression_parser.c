/* Reads an expression by precedence climbing. Columns have names such as "share_#" and "path length", so a bare name
 * is the longest of the scope's that the text starts with. */
#include "base/category.h"
#include "base/error.h"
#include "base/expression_code.h"
#include "base/names.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

enum { DEEPEST_NESTING = 100 };

typedef enum precedence { ANY, EITHER, BOTH, NEGATION, COMPARISON, SUM, PRODUCT, SIGN, POWER } precedence;

typedef struct symbol {
    const char *text;
    opcode code;
    precedence precedence;
} symbol;

/* Where one starts with another, the longer is first. */
static const symbol INFIXES[] = {
    {"or", OP_OR, EITHER},        {"and", OP_AND, BOTH},           {"<=", OP_AT_MOST, COMPARISON},
    {"<", OP_LESS, COMPARISON},   {">=", OP_AT_LEAST, COMPARISON}, {">", OP_GREATER, COMPARISON},
    {"==", OP_EQUAL, COMPARISON}, {"=", OP_EQUAL, COMPARISON},     {"!=", OP_UNEQUAL, COMPARISON},
    {"+", OP_ADD, SUM},           {"-", OP_SUBTRACT, SUM},         {"*", OP_MULTIPLY, PRODUCT},
    {"/", OP_DIVIDE, PRODUCT},    {"^", OP_POWER, POWER},
};

static const symbol FUNCTIONS[] = {
    {"abs", OP_ABS}, {"exp", OP_EXP}, {"log", OP_LOG},   {"logistic", OP_LOGISTIC},
    {"max", OP_MAX}, {"min", OP_MIN}, {"sqrt", OP_SQRT},
};

typedef struct parser {
    const char *text, *at;
    const expression_scope *scope;
    expression *made;
    size_t height, nesting, open_calls;
    GError **error;
} parser;

static bool parse(parser *parser, precedence weakest);

static bool is_in_word(char letter)
{
    return g_ascii_isalnum(letter) || letter == '_' || (guchar)letter > 127;
}

static bool splits_word(const char *text, size_t length)
{
    return is_in_word(text[length - 1]) && is_in_word(text[length]);
}

static char peek(parser *parser)
{
    while (g_ascii_isspace(*parser->at))
        parser->at++;
    return *parser->at;
}

static bool take(parser *parser, const char *token)
{
    size_t length = strlen(token);
    bool is_there =
        peek(parser) && g_ascii_strncasecmp(parser->at, token, length) == 0 && !splits_word(parser->at, length);
    parser->at += is_there ? length : 0;
    return is_there;
}

static bool expected(parser *parser, const char *what)
{
    if (!peek(parser))
        return fail(parser->error, ERROR_INPUT, "\"%.80s\" ends where %s should come.", parser->text, what);
    return fail(parser->error, ERROR_INPUT, "In \"%.80s\", %s should come at \"%.20s\".", parser->text, what,
                parser->at);
}

static bool emit(parser *parser, instruction next)
{
    g_array_append_val(parser->made->instructions, next);
    parser->height = parser->height + 1 - opcode_operands(next.code);
    parser->made->stack_height = MAX(parser->made->stack_height, parser->height);
    return true;
}

/* In a formula, a plus or a minus between spaces is always arithmetic. */
static size_t longest_name(const parser *parser, const GPtrArray *names)
{
    const char *text = parser->at;
    size_t longest = 0;
    for (guint i = 0; i < names->len; i++) {
        size_t length = name_starts(text, names->pdata[i]) ? strlen(names->pdata[i]) : 0;
        bool is_sum = g_strstr_len(text, (gssize)length, " + ") || g_strstr_len(text, (gssize)length, " - ");
        if (length > longest && !splits_word(text, length) && (!is_sum || parser->scope->is_condition))
            longest = length;
    }
    return longest;
}

/* Inside quotes, the quote itself is written twice. */
static char *take_quoted(parser *parser)
{
    char quote = *parser->at++;
    g_autoptr(GString) inside = g_string_new("");
    for (; *parser->at; g_string_append_c(inside, *parser->at++))
        if (*parser->at == quote && *++parser->at != quote)
            return g_strdup(inside->str);
    expected(parser, "a closing quote");
    return NULL;
}

/* Gives the position of a name, which is in one of `quotes` or bare, or -1. */
static int take_name(parser *parser, const char *quotes, const GPtrArray *names, const char *what)
{
    g_autofree char *name = NULL;
    if (peek(parser) && strchr(quotes, *parser->at)) {
        name = take_quoted(parser);
    } else {
        size_t length = longest_name(parser, names);
        for (bool is_unknown = length == 0; is_unknown && is_in_word(parser->at[length]);)
            length++;
        if (length > 0 || expected(parser, "a number or a name"))
            name = g_strndup(parser->at, length);
        parser->at += length;
    }
    return name ? names_require(name, names, what, parser->error) : -1;
}

/* Gives its length, or 0. Where no function's arguments need the comma, it may be a decimal one. */
static size_t scan_number(const parser *parser, double *number)
{
    if (!g_ascii_isdigit(parser->at[*parser->at == '.']))
        return 0;
    char *end;
    *number = g_ascii_strtod(parser->at, &end);
    size_t length = (size_t)(end - parser->at);
    if (*end != ',' || !g_ascii_isdigit(end[1]) || parser->open_calls > 0)
        return isfinite(*number) ? length : 0;
    g_autofree char *digits = g_strndup(parser->at, length + 1 + strspn(end + 1, "0123456789"));
    return text_to_number(digits, number) ? strlen(digits) : 0;
}

static const symbol *take_function(parser *parser)
{
    const char *start = parser->at;
    for (const symbol *each = FUNCTIONS; each < FUNCTIONS + G_N_ELEMENTS(FUNCTIONS); each++, parser->at = start)
        if (take(parser, each->text) && take(parser, "("))
            return each;
    return NULL;
}

static bool parse_arguments(parser *parser, opcode function)
{
    bool takes_many = opcode_operands(function) == 2;
    parser->open_calls += takes_many;
    if (!parse(parser, ANY) || (takes_many && peek(parser) != ',' && !expected(parser, "a comma and a second value")))
        return false;
    while (takes_many && take(parser, ","))
        if (!parse(parser, ANY) || !emit(parser, (instruction){function}))
            return false;
    parser->open_calls -= takes_many;
    return (takes_many || emit(parser, (instruction){function})) && (take(parser, ")") || expected(parser, "\")\""));
}

static bool refuse_unknown_function(parser *parser)
{
    size_t length = 0;
    while (is_in_word(parser->at[length]))
        length++;
    return length == 0 || parser->at[length] != '(' ||
           fail(parser->error, ERROR_INPUT,
                "There is no function \"%.*s\". There are abs, exp, log, logistic, max, min and sqrt.",
                (int)MIN(length, 40), parser->at);
}

/* All that an operand can be but a column. `is_found` is false if it is none of them. */
static bool parse_unnamed(parser *parser, bool *is_found)
{
    *is_found = true;
    if (take(parser, "("))
        return parse(parser, ANY) && (take(parser, ")") || expected(parser, "\")\""));
    if (take(parser, "+"))
        return parse(parser, SIGN);
    if (take(parser, "-"))
        return parse(parser, SIGN) && emit(parser, (instruction){OP_NEGATE});
    if (take(parser, "not"))
        return parse(parser, NEGATION) && emit(parser, (instruction){OP_NOT});
    bool is_true = take(parser, "true");
    if (is_true || take(parser, "false"))
        return emit(parser, (instruction){OP_NUMBER, is_true});
    if (*parser->at == '"' || *parser->at == '\'')
        return fail(parser->error, ERROR_INPUT,
                    "In \"%.80s\", text in quotes is a category, and comes after a column that has them and ==. A "
                    "column's name goes in `backquotes`.",
                    parser->text);
    *is_found = false;
    return refuse_unknown_function(parser);
}

static bool parse_operand(parser *parser)
{
    peek(parser);
    const char *start = parser->at;
    size_t named = longest_name(parser, parser->scope->names);
    double number = 0;
    size_t digits = scan_number(parser, &number);
    if (digits > 0 && digits >= named) {
        parser->at += digits;
        return emit(parser, (instruction){OP_NUMBER, number});
    }
    const symbol *function = take_function(parser);
    if (function && (size_t)(parser->at - start) > named)
        return parse_arguments(parser, function->code);
    parser->at = start;
    bool is_found = false;
    if (named == 0 && !parse_unnamed(parser, &is_found))
        return false;
    if (is_found)
        return true;
    int column = take_name(parser, "`", parser->scope->names, parser->scope->what);
    return column >= 0 && emit(parser, (instruction){OP_COLUMN, .column = (size_t)column});
}

/* After a column that has categories, one of them stands for its position. */
static bool parse_compared(parser *parser)
{
    const GArray *code = parser->made->instructions;
    const instruction *left = &g_array_index(code, instruction, code->len - 1);
    const json_t *listed = left->code == OP_COLUMN
                               ? json_object_get(parser->scope->categories, parser->scope->names->pdata[left->column])
                               : NULL;
    g_autoptr(GPtrArray) categories = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(listed); i++)
        g_ptr_array_add(categories, (char *)json_string_value(json_array_get(listed, i)));
    bool is_number = g_ascii_isdigit(peek(parser));
    bool is_other = is_number || *parser->at == '`' || longest_name(parser, parser->scope->names) > 0;
    if (!listed || (is_other && longest_name(parser, categories) == 0))
        return parse(parser, SUM);
    const char *end = *parser->at && strchr("\"'", *parser->at) ? strchr(parser->at + 1, *parser->at) : NULL;
    g_autofree char *quoted = end ? g_strndup(parser->at + 1, (size_t)(end - parser->at - 1)) : NULL;
    if (quoted && category_is_open(listed) && names_find(quoted, categories) < 0) {
        parser->at = end + 1;
        return emit(parser, (instruction){OP_NUMBER, category_unlisted(listed, quoted)});
    }
    int position = take_name(parser, "\"'", categories, "category");
    return position >= 0 && emit(parser, (instruction){OP_NUMBER, position});
}

static const symbol *take_infix(parser *parser, precedence weakest)
{
    for (const symbol *each = INFIXES; each < INFIXES + G_N_ELEMENTS(INFIXES); each++)
        if (each->precedence >= weakest && take(parser, each->text))
            return each;
    return NULL;
}

/* An operand, and the operators after it that bind at least as tightly as `weakest`. */
static bool parse(parser *parser, precedence weakest)
{
    if (++parser->nesting > DEEPEST_NESTING)
        return fail(parser->error, ERROR_TOO_LARGE, "An expression may be nested at most %d deep.", DEEPEST_NESTING);
    if (!parse_operand(parser))
        return false;
    precedence last = ANY;
    for (const symbol *infix; (infix = take_infix(parser, weakest)); last = infix->precedence) {
        if (infix->precedence == COMPARISON && last == COMPARISON)
            return fail(parser->error, ERROR_INPUT, "In \"%.80s\", join the two comparisons with \"and\".",
                        parser->text);
        precedence right = infix->precedence == POWER ? SIGN : (precedence)(infix->precedence + 1);
        if (!(infix->precedence == COMPARISON ? parse_compared(parser) : parse(parser, right)))
            return false;
        emit(parser, (instruction){infix->code});
    }
    parser->nesting--;
    return true;
}

static bool parse_conditions(parser *parser)
{
    for (bool is_first = true; is_first || (take(parser, ",") && peek(parser)); is_first = false) {
        if (!parse(parser, ANY))
            return false;
        const GArray *code = parser->made->instructions;
        if (!opcode_is_condition(g_array_index(code, instruction, code->len - 1).code))
            return fail(parser->error, ERROR_USAGE, "\"%.80s\" is not a condition such as density<0.4.", parser->text);
        if (!is_first)
            emit(parser, (instruction){OP_AND});
    }
    return true;
}

expression *expression_parse(const char *text, const expression_scope *scope, const char **rest, GError **error)
{
    g_autoptr(expression) made = g_new0(expression, 1);
    made->instructions = g_array_new(false, false, sizeof(instruction));
    parser parser = {text, text, scope, made, .error = error};
    if (scope->is_condition ? !parse_conditions(&parser) : !parse(&parser, ANY))
        return NULL;
    if (peek(&parser) && !(rest && *parser.at == ';') && !expected(&parser, "an operator"))
        return NULL;
    if (rest)
        *rest = parser.at;
    return g_steal_pointer(&made);
}

void expression_append_name(GString *text, const char *name)
{
    g_autoptr(GString) inside = g_string_new(name);
    g_string_replace(inside, "`", "``", 0);
    const char *quote = g_regex_match_simple("^[\\pL_][\\pL\\d_]*$", name, 0, 0) ? "" : "`";
    g_string_append_printf(text, "%s%s%s", quote, inside->str, quote);
}
