/* Splits an expression into tokens. */
#include "expr/scanner.h"

#include "base/number.h"
#include "keys/names.h"

static bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

/* Returns 1 if a byte can be part of a letter, or else 0. Any script's letters may be in a name,
 * but not the spaces and punctuation of word processors. */
static inline size_t letter_length(const char *at) {
    unsigned char byte = (unsigned char)*at;
    if (byte >= 0x80)
        return strncmp(at, "\xE2\x80", 2) != 0 && strncmp(at, "\xC2\xA0", 2) != 0;
    return byte == '_' || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
}

static inline size_t word_length(const char *at) {
    size_t length = letter_length(at);
    while (length > 0 && (letter_length(at + length) || is_digit(at[length])))
        length++;
    return length;
}

static size_t name_length(const char *at) {
    const size_t length = word_length(at);
    /* A prefix is an @, or a word and a dot. */
    const size_t prefix =
        *at == '@' || (length > 0 && at[length] == '.') ? bosk_prefix_length(at) : 0;
    return prefix > 0 && letter_length(at + prefix) ? prefix + word_length(at + prefix) : length;
}

static struct token wrong(size_t start, const char *cause) {
    return (struct token){TOKEN_WRONG, start, start, bosk_string(cause)};
}

static struct token scan_number(const char *text, size_t start) {
    struct token token = {TOKEN_VALUE, start};
    const char *at = text + start;
    size_t length = bosk_scan_number(at, &token.value);
    if (length == 0 || letter_length(at + length) || (at[length] == '.' && at[length + 1] != '.'))
        return wrong(start, "this number is malformed");
    token.end = start + length;
    return token;
}

static struct token scan_quoted(const char *text, size_t start, enum token_kind kind) {
    const char *close = strchr(text + start + 1, text[start]);
    while (kind == TOKEN_VALUE && close && close[1] == '\'')
        close = strchr(close + 2, '\'');
    if (!close)
        return wrong(start, "this quote is never closed");
    size_t end = (size_t)(close - text) + 1;
    return (struct token){kind, start, end,
                          bosk_string_of(text + start + 1, (uint32_t)(end - start - 2))};
}

static struct token scan_word(const char *text, size_t start, size_t length) {
    struct token token = {TOKEN_NAME, start, start + length,
                          bosk_string_of(text + start, (uint32_t)length)};
    bool is_true = is_token(&token, TOKEN_NAME, "true");
    if (is_true || is_token(&token, TOKEN_NAME, "false"))
        return (struct token){TOKEN_VALUE, start, token.end, bosk_boolean(is_true)};
    if (is_token(&token, TOKEN_NAME, "null"))
        return (struct token){TOKEN_VALUE, start, token.end, bosk_null()};
    return token;
}

static size_t symbol_length(const char *at) {
    static const char *const pairs[] = {":=", "+=", "-=", "*=", "/=", "||",
                                        "&&", "==", "!=", "<=", ">=", ".."};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (at[0] == pairs[i][0] && at[1] == pairs[i][1])
            return 2;
    if (at[0] == '.')
        return at[1] >= 'x' && at[1] <= 'z' && name_length(at + 1) == 1 ? 2 : 0;
    return strchr("=?:<>|^&+-*/%!~()[],;", *at) != NULL;
}

struct token bosk_scan(const char *text, size_t from) {
    size_t start = from + strspn(text + from, " \t\r\n");
    const char *at = text + start;
    if (!*at)
        return (struct token){TOKEN_END, start, start};
    if (is_digit(*at))
        return scan_number(text, start);
    if (*at == '\'' || *at == '`')
        return scan_quoted(text, start, *at == '`' ? TOKEN_NAME : TOKEN_VALUE);
    size_t length = name_length(at);
    if (length > 0)
        return scan_word(text, start, length);
    length = symbol_length(at);
    if (length > 0)
        return (struct token){TOKEN_SYMBOL, start, start + length,
                              bosk_string_of(at, (uint32_t)length)};
    if (*at == '.')
        return wrong(start, "a dot is only for .x, .y and .z, and after board, forest and node");
    if (*at == '"' || strncmp(at, "\xE2\x80", 2) == 0)
        return wrong(start,
                     "this character has no meaning here; text goes in plain 'single quotes'");
    return wrong(start, "this character has no meaning here");
}

/* Returns whether a byte is a space or part of a sign, other than a dot. */
static inline bool is_between_operands(const char *at) {
    return *at && !letter_length(at) && !is_digit(*at) && *at != '@' && *at != '.' && *at != '\'' &&
           *at != '`' && *at != '"';
}

struct token bosk_scan_name(const char *text, size_t from, bool *is_signal) {
    for (*is_signal = false;;) {
        while (is_between_operands(text + from))
            from++;
        const size_t length = name_length(text + from);
        const struct token token = length ? scan_word(text, from, length) : bosk_scan(text, from);
        if (token.kind == TOKEN_END || token.kind == TOKEN_WRONG)
            return (struct token){TOKEN_END, token.start, token.start};
        if (*is_signal && token.kind == TOKEN_VALUE && token.value.type == BOSK_STRING)
            return token;
        for (from = token.end; text[from] && (unsigned char)text[from] <= ' ';)
            from++;
        /* The parser refuses these, and the word before them was not meant as a key. */
        if (*is_signal || (text[from] == '.' && symbol_length(text + from) == 0))
            return (struct token){TOKEN_END, token.start, token.start};
        const bool is_call = text[from] == '(';
        *is_signal = is_call && is_token(&token, TOKEN_NAME, "signalled");
        if (token.kind == TOKEN_NAME && !is_call)
            return token;
    }
}

void bosk_copy_token(const struct token *token, char *to) {
    const char *end = token->value.string + token->value.length;
    for (const char *from = token->value.string; from < end; from++) {
        *to++ = *from;
        from += *from == '\'' && token->kind == TOKEN_VALUE;
    }
    *to = '\0';
}
