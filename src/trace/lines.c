/* Builds the JSON lines of a trace in a buffer of bounded size. */
#include "trace/lines.h"

#include "base/number.h"

#include <math.h>
#include <stdio.h>

/* Returns where to write this many more bytes, or NULL if the line is lost. */
static inline char *extend(struct lines *lines, size_t length) {
    const size_t size = lines->text.count + length + 1;
    lines->lost =
        lines->lost || size > lines->most_bytes || !RESERVE(lines->environment, lines->text, size);
    if (lines->lost)
        return NULL;
    lines->text.count += (uint32_t)length;
    return lines->text.items + lines->text.count - length;
}

static inline void put_bytes(struct lines *lines, const char *bytes, size_t length) {
    char *room = extend(lines, length);
    if (room && length > 0)
        memcpy(room, bytes, length);
}

static inline void put(struct lines *lines, const char *string) {
    put_bytes(lines, string, strlen(string));
}

static bool needs_care(unsigned char byte) {
    return byte < ' ' || byte >= 0x7F || byte == '"' || byte == '\\';
}

/* A host's names and messages are unchecked, so a byte that is not UTF-8 is replaced. */
static void put_escaped(struct lines *lines, const char *text) {
    for (;;) {
        size_t plain = 0;
        while (!needs_care((unsigned char)text[plain]))
            plain++;
        put_bytes(lines, text, plain);
        text += plain;
        const unsigned char byte = (unsigned char)*text;
        if (byte == 0)
            return;
        size_t wide = 0;
        while (wide < 4 && (unsigned char)text[wide] >= 0x80)
            wide++;
        wide = bosk_valid_utf8(text, wide);
        char escape[8] = {'\\', *text};
        if (wide == 0 && byte != '"' && byte != '\\')
            snprintf(escape, sizeof escape, "\\u%04x", byte < 0x80 ? byte : 0xFFFDU);
        put_bytes(lines, wide ? text : escape, wide ? wide : strlen(escape));
        text += wide ? wide : 1;
    }
}

static void put_name(struct lines *lines, const char *name) {
    if (lines->lost)
        return;
    const char last = lines->text.items[lines->text.count - 1];
    const bool has_comma = last != '{' && last != '[' && last != ':';
    const size_t length = name ? strlen(name) : 0;
    char *room = extend(lines, has_comma + (name ? length + 3 : 0));
    if (room && has_comma)
        *room++ = ',';
    if (!room || !name)
        return;
    room[0] = '"';
    memcpy(room + 1, name, length + 1);
    room[length + 1] = '"';
    room[length + 2] = ':';
}

static bool keep_what_is_whole(struct lines *lines) {
    lines->whole = lines->text.count = lines->lost ? lines->whole : lines->text.count;
    if (lines->text.items)
        lines->text.items[lines->whole] = '\0';
    return !lines->lost;
}

void bosk_lines_copy(struct lines *lines, const struct lines *other) {
    put_bytes(lines, other->text.items, other->whole);
    keep_what_is_whole(lines);
}

void bosk_line_begin(struct lines *lines, uint64_t frame, const char *event) {
    put(lines, "{");
    if (frame > 0)
        bosk_line_count(lines, "frame", frame);
    bosk_line_text(lines, "event", event);
}

bool bosk_line_end(struct lines *lines) {
    put(lines, "}\n");
    return keep_what_is_whole(lines);
}

void bosk_line_joined(struct lines *lines, const char *name, const char *prefix, const char *text) {
    put_name(lines, name);
    put(lines, "\"");
    if (*prefix)
        put(lines, prefix);
    put_escaped(lines, text);
    put(lines, "\"");
}

void bosk_line_text(struct lines *lines, const char *name, const char *text) {
    if (text && *text)
        bosk_line_joined(lines, name, "", text);
}

void bosk_line_name(struct lines *lines, const char *name) {
    bosk_line_joined(lines, NULL, "", name);
    put(lines, ":");
}

static void put_plain(struct lines *lines, const char *name, const char *text) {
    put_name(lines, name);
    put(lines, text);
}

/* Most of a trace is counts, and snprintf() would double its cost. */
void bosk_line_count(struct lines *lines, const char *name, uint64_t count) {
    char digits[20];
    size_t first = sizeof digits;
    do
        digits[--first] = (char)('0' + count % 10);
    while ((count /= 10) > 0);
    put_name(lines, name);
    put_bytes(lines, digits + first, sizeof digits - first);
}

void bosk_line_seconds(struct lines *lines, const char *name, bosk_time time) {
    put_plain(lines, name, bosk_print_number((double)time / (double)BOSK_SECOND).bytes);
}

void bosk_line_open(struct lines *lines, const char *name, char bracket) {
    put_name(lines, name);
    put_bytes(lines, &bracket, 1);
}

void bosk_line_close(struct lines *lines, char bracket) {
    put_bytes(lines, &bracket, 1);
}

static const char *spell_unbounded(double number) {
    return isnan(number) ? "nan" : number < 0 ? "-inf" : "inf";
}

/* What JSON has no form for is an object whose one member names the type. */
static void put_tagged(struct lines *lines, const char *name, const bosk_value *value,
                       const char *text) {
    bosk_line_open(lines, name, '{');
    bosk_line_text(lines, bosk_value_type_name(value->type), text);
    bosk_line_close(lines, '}');
}

static void put_vector(struct lines *lines, const char *name, const float *axes) {
    bosk_line_open(lines, name, '{');
    bosk_line_open(lines, "vector", '[');
    for (int axis = 0; axis < 3; axis++) {
        if (isfinite(axes[axis]))
            put_plain(lines, NULL, bosk_print_float(axes[axis]).bytes);
        else
            bosk_line_text(lines, NULL, spell_unbounded(axes[axis]));
    }
    put(lines, "]}");
}

void bosk_line_value(struct lines *lines, const char *name, const bosk_value *value) {
    char digits[32];
    switch (value->type) {
    case BOSK_BOOLEAN:
        put_plain(lines, name, value->boolean ? "true" : "false");
        break;
    case BOSK_INTEGER:
        snprintf(digits, sizeof digits, "%lld", (long long)value->integer);
        if (is_exact_integer((double)value->integer))
            put_plain(lines, name, digits);
        else
            put_tagged(lines, name, value, digits);
        break;
    case BOSK_NUMBER:
        if (isfinite(value->number))
            put_plain(lines, name, bosk_print_number(value->number).bytes);
        else
            put_tagged(lines, name, value, spell_unbounded(value->number));
        break;
    case BOSK_STRING:
        bosk_line_joined(lines, name, "", value->string);
        break;
    case BOSK_VECTOR:
        put_vector(lines, name, value->vector);
        break;
    case BOSK_HANDLE:
        snprintf(digits, sizeof digits, "0x%llx", (unsigned long long)value->handle);
        put_tagged(lines, name, value, digits);
        break;
    case BOSK_LIST:
        bosk_line_open(lines, name, '[');
        for (uint32_t i = 0; i < value->length; i++)
            bosk_line_value(lines, NULL, &value->items[i]);
        bosk_line_close(lines, ']');
        break;
    default:
        put_plain(lines, name, "null");
    }
}
