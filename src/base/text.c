/* Checks UTF-8, and builds and quotes messages without allocating. */
#include "base/text.h"

#include <stdio.h>
#include <string.h>

static bool continues_character(char byte) {
    return ((unsigned char)byte & 0xC0) == 0x80;
}

/* Returns the length of the character at the start, which is not ASCII, or 0 if it is not valid. */
static size_t character_length(const char *bytes, size_t length) {
    unsigned char first = (unsigned char)bytes[0];
    size_t size = first >= 0xF0 ? 4 : first >= 0xE0 ? 3 : 2;
    if (first < 0xC2 || first > 0xF4 || size > length)
        return 0;
    uint32_t code = first & (0x7FU >> size);
    for (size_t i = 1; i < size; i++) {
        if (!continues_character(bytes[i]))
            return 0;
        code = code << 6 | ((unsigned char)bytes[i] & 0x3FU);
    }
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code >= least[size] && code <= 0x10FFFF && !surrogate ? size : 0;
}

/* Returns how many bytes at the start are ASCII, counted in whole words. */
static size_t ascii_length(const char *bytes, size_t length) {
    size_t at = 0;
    for (uint64_t word; length - at >= sizeof word; at += sizeof word) {
        memcpy(&word, bytes + at, sizeof word);
        if (word & 0x8080808080808080U)
            break;
    }
    return at;
}

size_t bosk_valid_utf8(const char *bytes, size_t length) {
    size_t valid = ascii_length(bytes, length);
    while (valid < length) {
        size_t size = (unsigned char)bytes[valid] < 0x80
                          ? 1
                          : character_length(bytes + valid, length - valid);
        if (size == 0)
            break;
        valid += size;
    }
    return valid;
}

size_t bosk_count_characters(const char *bytes, size_t length) {
    size_t count = 0;
    for (size_t i = 0; i < length; i++)
        count += !continues_character(bytes[i]);
    return count;
}

void bosk_append_values(struct text *text, const char *format, va_list values) {
    char *end = text->bytes + text->length;
    size_t room = sizeof text->bytes - text->length;
    int wanted = vsnprintf(end, room, format, values);
    size_t added = wanted < 0 ? 0 : (size_t)wanted;
    if (added >= room)
        added = bosk_valid_utf8(end, room - 1);
    end[added] = '\0';
    text->length += (uint32_t)added;
}

void bosk_append(struct text *text, const char *format, ...) {
    va_list values;
    va_start(values, format);
    bosk_append_values(text, format, values);
    va_end(values);
}

struct quoted bosk_quote_bytes(const char *bytes, size_t length) {
    struct quoted quoted = {"\""};
    size_t room = sizeof quoted.bytes - sizeof "\"...\"";
    size_t kept = bosk_valid_utf8(bytes, length < room ? length : room);
    for (size_t i = 0; i < kept; i++) {
        bool control = (unsigned char)bytes[i] < ' ' || bytes[i] == 0x7F;
        quoted.bytes[1 + i] = (char)(control ? '?' : bytes[i]);
    }
    const char *ending = kept < length ? "...\"" : "\"";
    memcpy(quoted.bytes + 1 + kept, ending, strlen(ending) + 1);
    return quoted;
}

struct quoted bosk_quote(const char *string) {
    return bosk_quote_bytes(string, strlen(string));
}

char *bosk_put_utf8(char *to, uint32_t code) {
    static const unsigned char leads[] = {0, 0xC0, 0xE0, 0xF0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *to++ = (char)(leads[more] | code >> 6 * more);
    while (more-- > 0)
        *to++ = (char)(0x80 | (code >> 6 * more & 0x3F));
    return to;
}
