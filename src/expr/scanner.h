/* Splits an expression into tokens. */
#ifndef BOSK_SCANNER_H
#define BOSK_SCANNER_H

#include "base/portable.h"
#include "bosk/value.h"

enum token_kind {
    TOKEN_END,
    TOKEN_VALUE,
    TOKEN_NAME,
    TOKEN_SYMBOL,
    TOKEN_WRONG
};

struct token {
    enum token_kind kind;
    size_t start, end;
    /* The token's constant, its spelling as a string that points into the text, or for TOKEN_WRONG
     * the cause. */
    bosk_value value;
};

/* Returns the first token at or after `from`. */
struct token bosk_scan(const char *text, size_t from);

/* Returns the next name of a key, or the next string that `signalled` is given; or the end, also in
 * place of a token that is wrong. */
struct token bosk_scan_name(const char *text, size_t from, bool *is_signal);

/* Copies a name or a string, with a NUL after it. A string's doubled apostrophes become single. */
void bosk_copy_token(const struct token *token, char *to);

static inline bool is_token(const struct token *token, enum token_kind kind, const char *spelling) {
    return token->kind == kind && *token->value.string == *spelling &&
           token->value.length == strlen(spelling) &&
           memcmp(token->value.string, spelling, token->value.length) == 0;
}

#endif
