/* Reads text as a value of a given type. Lists in JSON are read here and not by cJSON, because a
 * key's text is read in a tree's turn, and the core builds without the parsers. */
#include "base/parse.h"

#include "base/number.h"
#include "base/values.h"

#include <math.h>
#include <stdio.h>

const bosk_value *bosk_constant_named(const struct environment *environment, const char *name,
                                      size_t length) {
    const struct constants *constants = environment->constants;
    if (!constants)
        return NULL;
    struct text wanted;
    wanted.length = 0;
    bosk_append(&wanted, "%.*s", (int)length, name);
    uint32_t index = bosk_names_find(&constants->by_name, wanted.bytes);
    return index == BOSK_NONE ? NULL : &constants->values.items[index];
}

bool bosk_name_parsed_type(const bosk_value *name, struct parsed_type *type) {
    for (bosk_value_type each = BOSK_NULL; name->type == BOSK_STRING && each <= BOSK_LIST; each++) {
        const char *word = each == BOSK_NULL ? "any" : bosk_value_type_name(each);
        const char *end = name->string + name->length;
        if (!starts_with(name->string, end, word))
            continue;
        const char *rest = name->string + strlen(word);
        *type = rest == end ? (struct parsed_type){each} : (struct parsed_type){BOSK_LIST, each};
        return rest == end || (end - rest == sizeof " list" - 1 && starts_with(rest, end, " list"));
    }
    return false;
}

/* The part of a text that has yet to be read. */
struct cursor {
    const char *at, *end;
};

static struct cursor cursor_on(const bosk_value *text) {
    return (struct cursor){text->string, text->string + text->length};
}

/* Takes the bytes that are in a set, or with `wanted` false those that are not. */
static bosk_value take_run(struct cursor *text, const char *set, bool wanted) {
    const char *start = text->at;
    while (text->at < text->end && (strchr(set, *text->at) != NULL) == wanted)
        text->at++;
    return bosk_string_of(start, (uint32_t)(text->at - start));
}

/* Passes any spaces, and then takes a word if it comes next. */
static bool take(struct cursor *text, const char *word) {
    take_run(text, " \t\r\n", true);
    const bool is_next = starts_with(text->at, text->end, word);
    text->at += is_next ? strlen(word) : 0;
    return is_next;
}

bosk_value bosk_number_or_text(bosk_value text) {
    struct cursor cursor = cursor_on(&text);
    bosk_value number;
    const bool is_decimal = take_run(&cursor, "0123456789+-.eE", true).length == text.length;
    return is_decimal && bosk_parse_number(text.string, text.length, &number) ? number : text;
}

/* Lists in JSON */

/* Takes the four digits that follow \u. Returns 0 if they are not there. */
static uint32_t take_code_unit(struct cursor *text) {
    char numeral[sizeof "0x0000"];
    bosk_value unit;
    if (text->end - text->at < 4)
        return 0;
    snprintf(numeral, sizeof numeral, "0x%.4s", text->at);
    text->at += 4;
    return bosk_scan_number(numeral, &unit) == sizeof numeral - 1 ? (uint32_t)unit.integer : 0;
}

/* Takes what follows a backslash, and returns its character, or 0 if it has none. */
static uint32_t take_escape(struct cursor *text) {
    static const char letters[] = "\"\\/bfnrt";
    const char *letter = strchr(letters, *text->at++);
    if (text->at[-1] != 'u')
        return letter ? (uint8_t) "\"\\/\b\f\n\r\t"[letter - letters] : 0;
    const uint32_t high = take_code_unit(text);
    if (high >> 10 != 0xD800 >> 10 || !starts_with(text->at, text->end, "\\u"))
        return high;
    text->at += 2;
    const uint32_t low = take_code_unit(text);
    return low >> 10 == 0xDC00 >> 10 ? 0x10000 + (high % 1024 << 10) + low % 1024 : 0;
}

/* Takes a string whose opening quote has been taken. */
static bosk_status take_json_string(struct arena *arena, struct cursor *text, bosk_value *value) {
    struct cursor inside = {text->at};
    while (text->at < text->end && *text->at != '"')
        text->at += *text->at == '\\' && text->at + 1 < text->end ? 2 : 1;
    inside.end = text->at;
    if (!take(text, "\""))
        return BOSK_WRONG_TYPE;
    char *bytes = bosk_arena_take(arena, (size_t)(inside.end - inside.at) + 1);
    char *to = bytes;
    while (bytes && inside.at < inside.end) {
        if (*inside.at++ == '\\')
            to = bosk_put_utf8(to, take_escape(&inside));
        else
            *to++ = inside.at[-1];
    }
    *value = bosk_string_of(bytes, (uint32_t)(to - bytes));
    return bytes ? BOSK_OK : BOSK_OUT_OF_MEMORY;
}

static bosk_status take_json(struct arena *arena, struct cursor *text, uint32_t depth,
                             bosk_value *value);

/* Takes a list whose opening bracket has been taken. */
static bosk_status take_json_list(struct arena *arena, struct cursor *text, uint32_t depth,
                                  bosk_value *value) {
    bosk_value *items = NULL;
    uint32_t count = 0;
    for (; !take(text, "]"); count++) {
        if ((count > 0 && !take(text, ",")) || count == BOSK_MAX_VALUE_SIZE / sizeof *items)
            return BOSK_WRONG_TYPE;
        if ((count & (count - 1)) == 0) { /* The room doubles, so it is full at each power of 2. */
            bosk_value *more = bosk_arena_take(arena, (2 * (size_t)count + 1) * sizeof *more);
            if (!more)
                return BOSK_OUT_OF_MEMORY;
            items = items ? memcpy(more, items, count * sizeof *items) : more;
        }
        const bosk_status status = take_json(arena, text, depth + 1, &items[count]);
        if (status != BOSK_OK)
            return status;
    }
    *value = bosk_list(items, count);
    return BOSK_OK;
}

static bosk_status take_json(struct arena *arena, struct cursor *text, uint32_t depth,
                             bosk_value *value) {
    if (depth < BOSK_MAX_VALUE_DEPTH && take(text, "["))
        return take_json_list(arena, text, depth, value);
    if (take(text, "\""))
        return take_json_string(arena, text, value);
    if (take(text, "null")) {
        *value = bosk_null();
        return BOSK_OK;
    }
    *value = bosk_number_or_text(take_run(text, ",] \t\r\n", false));
    return value->type != BOSK_STRING || bosk_convert(value, BOSK_BOOLEAN) ? BOSK_OK
                                                                           : BOSK_WRONG_TYPE;
}

/* Lists */

static bosk_status split(struct arena *arena, bosk_value *value, const char *separators,
                         bool reads_numerals) {
    uint32_t count = 0;
    struct cursor text = cursor_on(value);
    for (; text.at < text.end; text.at += text.at < text.end, count++)
        take_run(&text, separators, false);
    if (count > BOSK_MAX_VALUE_SIZE / sizeof *value)
        return BOSK_WRONG_TYPE;
    bosk_value *items = bosk_arena_take(arena, count * sizeof *items);
    text = cursor_on(value);
    for (uint32_t i = 0; items && i < count; text.at += text.at < text.end, i++) {
        items[i] = take_run(&text, separators, false);
        if (reads_numerals)
            items[i] = bosk_number_or_text(items[i]);
        if (!bosk_keep_value(arena, &items[i]))
            return BOSK_OUT_OF_MEMORY;
    }
    *value = bosk_list(items, count);
    return items ? BOSK_OK : BOSK_OUT_OF_MEMORY;
}

/* Makes a list of text, or of one number or boolean. */
static bosk_status make_list(struct arena *arena, bosk_value *value, struct parsed_type type) {
    if (value->type < BOSK_STRING) {
        const bosk_value only = *value;
        *value = bosk_list(&only, 1);
        return bosk_keep_value(arena, value) ? BOSK_OK : BOSK_OUT_OF_MEMORY;
    }
    if (value->type != BOSK_STRING)
        return BOSK_OK;
    struct cursor text = cursor_on(value);
    if (!take(&text, "json:"))
        return split(arena, value, type.type == BOSK_VECTOR ? ";," : ";", type.item == BOSK_NULL);
    const bosk_status status = take_json(arena, &text, 0, value);
    take_run(&text, " \t\r\n", true);
    return status == BOSK_OK && (text.at < text.end || bosk_value_problem(value)) ? BOSK_WRONG_TYPE
                                                                                  : status;
}

static bosk_status parse_items(struct arena *arena, bosk_value *list, bosk_value_type type) {
    bosk_value *items = bosk_arena_take(arena, list->length * sizeof *items);
    bosk_status status = items ? BOSK_OK : BOSK_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < list->length && status == BOSK_OK; i++) {
        items[i] = list->items[i];
        status = bosk_parse_value(arena, &items[i], (struct parsed_type){type});
        if (status == BOSK_OK && items[i].type == BOSK_NULL)
            status = BOSK_WRONG_TYPE;
    }
    list->items = items;
    return status;
}

/* Other values */

/* Drops whatever follows the first digits, as BehaviorTree.CPP does. */
static void cut_to_integer(bosk_value *value) {
    if (value->type == BOSK_NUMBER)
        value->number = trunc(value->number);
    if (value->type != BOSK_STRING)
        return;
    struct cursor text = cursor_on(value);
    take_run(&text, " +-", true);
    if (take_run(&text, "0123456789", true).length > 0)
        value->length = (uint32_t)(text.at - value->string);
}

static void prepare_scalar(const struct environment *environment, bosk_value *value,
                           bosk_value_type type) {
    const bosk_value *constant =
        value->type == BOSK_STRING ? bosk_constant_named(environment, value->string, value->length)
                                   : NULL;
    if (constant)
        *value = *constant;
    if (value->type == BOSK_BOOLEAN) /* In the library's scripts, true is 1. */
        value->type = BOSK_INTEGER;
    if (type == BOSK_INTEGER)
        cut_to_integer(value);
}

/* Does what bosk_convert() does not, on the way to a type. */
static bosk_status prepare(struct arena *arena, bosk_value *value, struct parsed_type type) {
    if (type.type == BOSK_STRING && value->type < BOSK_STRING) {
        const char *text = bosk_arena_string(arena, bosk_describe(value).bytes);
        *value = bosk_string(text ? text : "");
        return text ? BOSK_OK : BOSK_OUT_OF_MEMORY;
    }
    if (type.type == BOSK_LIST || type.type == BOSK_VECTOR) {
        const bosk_status status = make_list(arena, value, type);
        return status == BOSK_OK && value->type == BOSK_LIST && type.item != BOSK_NULL
                   ? parse_items(arena, value, type.item)
                   : status;
    }
    if (type.type != BOSK_STRING)
        prepare_scalar(arena->environment, value, type.type);
    return BOSK_OK;
}

bosk_status bosk_parse_value(struct arena *arena, bosk_value *value, struct parsed_type type) {
    const bool is_text = value->type == BOSK_STRING;
    if (is_text && type.type == BOSK_NULL)
        *value = bosk_number_or_text(*value);
    else if (is_text && type.type != BOSK_STRING && value->length == 0)
        *value = bosk_null();
    if (value->type == BOSK_NULL || type.type == BOSK_NULL)
        return BOSK_OK;
    bosk_value read = *value;
    const bosk_status status = prepare(arena, &read, type);
    if (status != BOSK_OK || !bosk_convert(&read, type.type))
        return status == BOSK_OK ? BOSK_WRONG_TYPE : status;
    *value = read;
    return BOSK_OK;
}
