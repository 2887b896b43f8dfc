/* Spells values as expressions. The text is measured first, and then written. */
#include "expr/spelling.h"

#include "base/number.h"
#include "base/values.h"
#include "expr/scanner.h"

struct speller {
    char *bytes; /* The text so far, or NULL while it is only measured. */
    size_t length;
};

static void put_bytes(struct speller *speller, const char *bytes, size_t length) {
    if (speller->bytes && length > 0)
        memcpy(speller->bytes + speller->length, bytes, length);
    speller->length += length;
}

static void put(struct speller *speller, const char *text) {
    put_bytes(speller, text, strlen(text));
}

static void put_string(struct speller *speller, const bosk_value *string) {
    put(speller, "'");
    for (uint32_t i = 0; i < string->length; i++) {
        put_bytes(speller, &string->string[i], 1);
        put(speller, string->string[i] == '\'' ? "'" : "");
    }
    put(speller, "'");
}

static void put_key(struct speller *speller, const char *name) {
    const struct token token = bosk_scan(name, 0);
    const char *quote = token.kind == TOKEN_NAME && token.value.length == strlen(name) ? "" : "`";
    put(speller, quote);
    put(speller, name);
    put(speller, quote);
}

static void put_value(struct speller *speller, const bosk_value *value) {
    switch (value->type) {
    case BOSK_FROM_KEY:
        put_key(speller, value->string);
        break;
    case BOSK_FROM_EXPRESSION:
        put(speller, value->string);
        break;
    case BOSK_STRING:
        put_string(speller, value);
        break;
    case BOSK_VECTOR:
        for (int axis = 0; axis < 3; axis++) {
            put(speller, axis == 0 ? "vector(" : ", ");
            put(speller, bosk_print_float(value->vector[axis]).bytes);
        }
        put(speller, ")");
        break;
    case BOSK_HANDLE: /* A handle equals the integer that has its bits. */
        put(speller, bosk_describe((const bosk_value[]){bosk_integer(value->integer)}).bytes);
        break;
    case BOSK_LIST:
        put(speller, "[");
        for (uint32_t i = 0; i < value->length; i++) {
            put(speller, i > 0 ? ", " : "");
            put_value(speller, &value->items[i]);
        }
        put(speller, "]");
        break;
    default:
        put(speller, bosk_describe(value).bytes);
    }
}

size_t bosk_length_as_expression(const bosk_value *value) {
    struct speller speller = {0};
    put_value(&speller, value);
    return speller.length;
}

const char *bosk_spell_as_expression(struct arena *arena, const bosk_value *value) {
    struct speller speller = {bosk_arena_take(arena, bosk_length_as_expression(value) + 1)};
    if (speller.bytes)
        put_value(&speller, value);
    return speller.bytes;
}
