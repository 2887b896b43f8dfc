/* Parses JSON into cJSON's values. cJSON's own parser will not do: it tells no positions, rounds
 * long integers, cuts a string at a bad escape, and writes a global on which threads race.
 *
 * Like that parser, this one lets a string hold control codes and a number be 01, 1. or -.5. */
#include "base/number.h"
#include "base/values.h"
#include "formats/file.h"
#include "formats/json.h"

#include <math.h>
#include <stdio.h>

enum {
    LONGEST_NUMERAL = 400,
    DIGITS_OF_A_DOUBLE = 17
};

struct parser {
    struct environment *environment;
    const char *file;
    const char *start, *at, *end;
    uint32_t line;
    /* Where the line would start if each of its characters so far were one byte. */
    const char *line_start;
    /* The first line break inside a string, which is the likely cause of any later error. */
    const char *broken_string;
    uint32_t depth;
    bosk_status status;
};

/* A string as it is written, between its quotes. */
struct written {
    const char *bytes;
    size_t length;
    struct spot spot;
};

static bool ends_line(const char *at, const char *end) {
    return *at == '\n' || (*at == '\r' && at + 1 < end && at[1] != '\n');
}

/* Records the error, and returns NULL. */
static NOINLINE cJSON *refuse_as(struct parser *parser, const char *at, bosk_status status,
                                 const char *cause) {
    if (parser->broken_string) {
        at = parser->broken_string;
        cause = "a string is not closed on its line";
    }
    size_t line = 1;
    const char *line_start = parser->start;
    for (const char *byte = parser->start; byte < at; byte++) {
        if (ends_line(byte, parser->end)) {
            line++;
            line_start = byte + 1;
        }
    }
    parser->status =
        bosk_fail(parser->environment, status, "%s%sline %zu, column %zu: %s", parser->file,
                  *parser->file ? ": " : "", line,
                  1 + bosk_count_characters(line_start, (size_t)(at - line_start)), cause);
    return NULL;
}

static cJSON *refuse(struct parser *parser, const char *at, const char *cause) {
    return refuse_as(parser, at, BOSK_BAD_FILE, cause);
}

/* Returns the cause if this starts something that people often type but JSON lacks, or else NULL.
 */
static const char *foreign_syntax(char first) {
    if (first == '/' || first == '#')
        return "JSON has no comments; a \"note\" can hold the text";
    if (first == '\'')
        return "JSON strings need double quotes";
    if ((unsigned char)first >= 0x80)
        return "a curly quote, non-breaking space or other such character stands outside a string";
    if (first == '`')
        return "a Markdown fence is not part of JSON";
    return strchr("NITF", first) ? "JSON has no bare words but true, false and null" : NULL;
}

/* Refuses what comes next, which does not belong there. */
static NOINLINE cJSON *refuse_next(struct parser *parser) {
    const char *at = parser->at;
    if (at == parser->end)
        return refuse(parser, at, "the JSON ends before it is complete");
    if (foreign_syntax(*at))
        return refuse(parser, at, foreign_syntax(*at));
    struct text cause = {0};
    size_t shown = 0;
    while (at + shown < parser->end && shown < 24 && (unsigned char)at[shown] >= ' ')
        shown++;
    bosk_append(&cause, "malformed JSON at %s; is a comma, colon, quote or bracket missing?",
                bosk_quote_bytes(at, shown).bytes);
    return refuse(parser, at, cause.bytes);
}

static void count_line(struct parser *parser, const char *at) {
    if (ends_line(at, parser->end)) {
        parser->line++;
        parser->line_start = at + 1;
    }
}

/* Moves past spaces, and returns the byte after them, or NUL at the end. */
static char peek(struct parser *parser) {
    const char *at = parser->at;
    for (; at < parser->end && (unsigned char)*at <= ' '; at++)
        if (*at != ' ')
            count_line(parser, at);
    parser->at = at;
    return (char)(at < parser->end ? *at : '\0');
}

static struct spot spot_of_next(const struct parser *parser, size_t length) {
    return (struct spot){parser->line, (uint32_t)(parser->at - parser->line_start) + 1,
                         (uint32_t)length};
}

/* Moves past a string. Returns false if it has no end. */
static bool pass_string(struct parser *parser, struct written *string) {
    const char *at = parser->at + 1;
    *string = (struct written){at, 0, spot_of_next(parser, 0)};
    for (; at < parser->end && *at != '"'; at++) {
        const unsigned char byte = (unsigned char)*at;
        if (byte == '\\' && at + 1 < parser->end && (at[1] == '"' || at[1] == '\\')) {
            at++;
        } else if (UNLIKELY(byte < ' ' || byte >= 0x80)) {
            parser->line_start += (byte & 0xC0) == 0x80;
            count_line(parser, at);
            if (byte == '\n' && !parser->broken_string)
                parser->broken_string = at;
        }
    }
    parser->at = at;
    if (at == parser->end)
        return refuse_next(parser) != NULL;
    string->length = (size_t)(parser->at++ - string->bytes);
    if (parser->line == string->spot.line)
        string->spot.length = spot_of_next(parser, 0).column - string->spot.column;
    return true;
}

/* Returns the code that \uXXXX spells here, or BOSK_NONE. */
static uint32_t read_code(const char *at, const char *end) {
    char numeral[] = "0x0000";
    bosk_value code;
    if (end - at < 6 || at[0] != '\\' || at[1] != 'u')
        return BOSK_NONE;
    memcpy(numeral + 2, at + 2, 4);
    return bosk_scan_number(numeral, &code) == 6 ? (uint32_t)code.integer : BOSK_NONE;
}

/* Reads the escape at `*at` and moves past it. Returns its character, or 0 with the error. */
static uint32_t read_escape(struct parser *parser, const char **at, const char *end) {
    static const char letters[] = "\"\\/bfnrt";
    const char *start = *at;
    const char *letter = start + 1 < end ? strchr(letters, start[1]) : NULL;
    uint32_t code = letter ? (uint32_t) "\"\\/\b\f\n\r\t"[letter - letters] : read_code(start, end);
    *at += letter ? 2 : 6;
    const uint32_t low = code >= 0xD800 && code < 0xDC00 ? read_code(*at, end) : 0;
    if (low >= 0xDC00 && low < 0xE000) {
        code = 0x10000 + ((code & 0x3FF) << 10 | (low & 0x3FF));
        *at += 6;
    }
    const char *cause = code == BOSK_NONE                 ? "a backslash must be written as \\\\"
                        : code == 0                       ? "a string may not hold \\u0000"
                        : code >= 0xD800 && code < 0xE000 ? "this escape is half of a character"
                                                          : NULL;
    if (cause)
        refuse(parser, start, cause);
    return cause ? 0 : code;
}

/* Copies a string without its escapes. Returns false if one of those is wrong. */
static bool unescape(struct parser *parser, const struct written *string, char *to) {
    const char *end = string->bytes + string->length;
    for (const char *at = string->bytes; at < end;) {
        if (*at != '\\') {
            *to++ = *at++;
            continue;
        }
        uint32_t code = read_escape(parser, &at, end);
        if (!code)
            return false;
        to = bosk_put_utf8(to, code);
    }
    *to = '\0';
    return true;
}

/* Makes a value in one block with its name and its text. Either may be NULL. */
static cJSON *make_value(struct parser *parser, int type, const struct written *name,
                         const struct written *text, struct spot spot) {
    const size_t name_size = name ? name->length + 1 : 0;
    struct parsed_json *made =
        cJSON_malloc(sizeof *made + name_size + (text ? text->length + 1 : 0));
    if (!made) {
        parser->status = bosk_run_out_of_memory(parser->environment);
        return NULL;
    }
    char *bytes = (char *)(made + 1);
    /* The flags keep cJSON_Delete() from freeing the name and the text by themselves. */
    *made = (struct parsed_json){
        {.type = type | (name ? cJSON_StringIsConst : 0) | (text ? cJSON_IsReference : 0),
         .string = name ? bytes : NULL,
         .valuestring = text ? bytes + name_size : NULL},
        spot,
        name ? name->spot : spot};
    if ((!name || unescape(parser, name, bytes)) &&
        (!text || unescape(parser, text, bytes + name_size)))
        return &made->json;
    cJSON_Delete(&made->json);
    return NULL;
}

static const char *pass_digits(const char *at, const char *end) {
    while (at < end && *at >= '0' && *at <= '9')
        at++;
    return at;
}

/* Returns whether a double has all the digits of a whole number that no integer can hold. */
static bool keeps_digits(const char *bytes, size_t length, double number) {
    char printed[LONGEST_NUMERAL];
    size_t significant = length;
    while (significant > 0 && bytes[significant - 1] == '0')
        significant--;
    return significant - (*bytes == '-') <= DIGITS_OF_A_DOUBLE ||
           ((size_t)snprintf(printed, sizeof printed, "%.0f", number) == length &&
            memcmp(printed, bytes, length) == 0);
}

/* Reads a numeral that has a point with no digit before or after it. */
static NOINLINE bool read_bare_point(const char *start, const char *point, const char *end,
                                     bosk_value *value) {
    char padded[LONGEST_NUMERAL + 3];
    const int sign = *start == '-';
    const char *digits_end = pass_digits(point + 1, end);
    int length = snprintf(padded, sizeof padded, "%.*s0%.*s0%.*s", sign, start,
                          (int)(digits_end - start) - sign, start + sign, (int)(end - digits_end),
                          digits_end);
    return bosk_parse_number(padded, (size_t)length, value);
}

static cJSON *parse_number(struct parser *parser, const struct written *name) {
    const char *start = parser->at;
    const char *digits = start + (*start == '-');
    const char *point = pass_digits(digits, parser->end);
    const bool has_point = point < parser->end && *point == '.';
    const char *end = has_point ? pass_digits(point + 1, parser->end) : point;
    const bool is_bare = has_point && (point == digits || end == point + 1);
    if (end - digits == has_point)
        return refuse_next(parser);
    if (parser->end - end > 1 && (*end | 0x20) == 'e') {
        const char *exponent = end + 1 + (end[1] == '+' || end[1] == '-');
        if (pass_digits(exponent, parser->end) > exponent)
            end = pass_digits(exponent, parser->end);
    }
    const struct written text = {start, (size_t)(end - start)};
    bosk_value value;
    if (text.length >= LONGEST_NUMERAL)
        return refuse(parser, start, "this number has too many digits");
    if (!(is_bare ? read_bare_point(start, point, end, &value)
                  : bosk_parse_number(start, text.length, &value)))
        value = bosk_number(*start == '-' ? -INFINITY : INFINITY);
    if (end == point && value.type == BOSK_NUMBER &&
        !keeps_digits(start, text.length, value.number))
        return refuse(parser, start,
                      "this whole number is too long to keep every digit; write it in quotes");
    /* The text is kept only for an integer that the double may have rounded. */
    const bool is_long = value.type == BOSK_INTEGER && !is_exact_integer(as_double(&value));
    cJSON *made = make_value(parser, cJSON_Number, name, is_long ? &text : NULL,
                             spot_of_next(parser, text.length));
    if (made)
        made->valuedouble = as_double(&value);
    parser->at = end;
    return made;
}

static cJSON *parse_word(struct parser *parser, const struct written *name) {
    static const struct {
        const char *word;
        int type;
    } words[] = {{"true", cJSON_True}, {"false", cJSON_False}, {"null", cJSON_NULL}};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (!starts_with(parser->at, parser->end, words[i].word))
            continue;
        const struct spot spot = spot_of_next(parser, strlen(words[i].word));
        parser->at += spot.length;
        return make_value(parser, words[i].type, name, NULL, spot);
    }
    return refuse_next(parser);
}

static cJSON *parse_value(struct parser *parser, const struct written *name);

static cJSON *parse_member(struct parser *parser) {
    struct written name;
    if (peek(parser) != '"')
        return refuse_next(parser);
    if (!pass_string(parser, &name))
        return NULL;
    if (peek(parser) != ':')
        return refuse_next(parser);
    parser->at++;
    return parse_value(parser, &name);
}

/* Parses the items of a list or the members of an object, and the bracket that closes it. */
static void parse_contents(struct parser *parser, cJSON *container, char close) {
    for (bool has_more = peek(parser) != close; has_more;) {
        cJSON *item = close == '}' ? parse_member(parser) : parse_value(parser, NULL);
        if (!item)
            return;
        cJSON_AddItemToArray(container, item);
        has_more = peek(parser) == ',';
        const char *comma = parser->at;
        parser->at += has_more;
        if (has_more && peek(parser) == close) {
            refuse(parser, comma, "JSON allows no comma after the last item");
            return;
        }
    }
    if (peek(parser) == close)
        parser->at++;
    else
        refuse_next(parser);
}

static cJSON *parse_container(struct parser *parser, const struct written *name, char close) {
    if (parser->depth == CJSON_NESTING_LIMIT)
        return refuse_as(parser, parser->at, BOSK_OVER_LIMIT, "the JSON is nested too deep");
    cJSON *container = make_value(parser, close == '}' ? cJSON_Object : cJSON_Array, name, NULL,
                                  spot_of_next(parser, 1));
    if (!container)
        return NULL;
    parser->at++;
    parser->depth++;
    parse_contents(parser, container, close);
    parser->depth--;
    if (parser->status == BOSK_OK)
        return container;
    cJSON_Delete(container);
    return NULL;
}

static cJSON *parse_value(struct parser *parser, const struct written *name) {
    const char first = peek(parser);
    struct written text;
    if (first == '"')
        return pass_string(parser, &text) ? make_value(parser, cJSON_String, name, &text, text.spot)
                                          : NULL;
    if (first == '{' || first == '[')
        return parse_container(parser, name, first == '{' ? '}' : ']');
    if (first == '-' || (first >= '0' && first <= '9'))
        return parse_number(parser, name);
    return parse_word(parser, name);
}

static cJSON *parse_document(struct parser *parser) {
    const size_t length = (size_t)(parser->end - parser->start);
    const char *nul = memchr(parser->start, '\0', length);
    const size_t valid = bosk_valid_utf8(parser->start, length);
    if (nul || valid < length)
        return refuse(parser, nul ? nul : parser->start + valid,
                      "this is not UTF-8 text; save the file as UTF-8");
    if (!peek(parser))
        return refuse(parser, parser->start, "the file is empty");
    cJSON *document = parse_value(parser, NULL);
    if (!document || !peek(parser))
        return document;
    cJSON_Delete(document);
    return refuse(parser, parser->at, "more text follows the end of the JSON");
}

bosk_status bosk_json_parse(struct environment *environment, const char *text, size_t length,
                            const char *file, cJSON **document) {
    *document = NULL;
    if (length > BOSK_MAX_FILE_SIZE)
        return bosk_refuse_large_file(environment, file);
    length = text ? length : 0;
    text = text ? text : "";
    if (length > 0 && text[length - 1] == '\0') /* A length from `sizeof` counts a literal's NUL. */
        length--;
    const char *start = text + (starts_with(text, text + length, "\xEF\xBB\xBF") ? 3 : 0);
    struct parser parser = {environment, file, start, start, text + length, 1, start};
    *document = parse_document(&parser);
    return parser.status;
}
