/* Messages, built without allocating, and small questions about text. */
#ifndef BOSK_TEXT_H
#define BOSK_TEXT_H

#include "base/portable.h"

#include <stdarg.h>
#include <string.h>

/* A message of bounded length. It is valid UTF-8 if its parts were, because what does not fit is
 * cut at a character. */
struct text {
    uint32_t length;
    char bytes[1020];
};

PRINTF(2, 3) void bosk_append(struct text *text, const char *format, ...);
PRINTF(2, 0) void bosk_append_values(struct text *text, const char *format, va_list values);

/* A user's text in quotes, short enough to leave room for the cause and free of control codes. */
struct quoted {
    char bytes[128];
};

struct quoted bosk_quote_bytes(const char *bytes, size_t length);
struct quoted bosk_quote(const char *string);
#define QUOTE(string) (bosk_quote(string).bytes)

/* Returns how many bytes at the start are valid UTF-8. */
size_t bosk_valid_utf8(const char *bytes, size_t length);

/* Returns how many characters these bytes of UTF-8 hold. */
size_t bosk_count_characters(const char *bytes, size_t length);

static inline bool starts_with(const char *at, const char *end, const char *prefix) {
    return (size_t)(end - at) >= strlen(prefix) && memcmp(at, prefix, strlen(prefix)) == 0;
}

/* A list of words ends with NULL. */
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define NO_WORDS ((const char *const[]){NULL})

static inline bool is_among(const char *word, const char *const *words) {
    while (*words && strcmp(*words, word) != 0)
        words++;
    return *words != NULL;
}

static inline const char *plural(size_t count, const char *one, const char *many) {
    return count == 1 ? one : many;
}

/* Writes a character as 1 to 4 bytes, and returns the place after them. */
char *bosk_put_utf8(char *to, uint32_t code);

#endif
