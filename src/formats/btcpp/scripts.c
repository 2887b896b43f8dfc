/* The library's scripts are Bosk's expressions, but for enums and for the truth of text. */
#include "expr/scanner.h"
#include "formats/btcpp/btcpp.h"

/* A walk over a script's tokens. Tokens that do not exist are TOKEN_END. */
struct walk {
    const struct job *job;
    const char *text;
    bool is_test;
    struct token token;
    /* The two tokens before this one, nearest first, and without opening brackets. */
    struct token before[2];
    uint32_t opened; /* How many opening brackets are just before the token. */
};

/* Returns whether the token is one of the symbols, each of which has a space on both sides. */
static bool is_one_of(const struct token *token, const char *symbols) {
    if (token->kind != TOKEN_SYMBOL)
        return false;
    char spaced[sizeof " && "] = " ";
    memcpy(spaced + 1, token->value.string, token->value.length);
    spaced[1 + token->value.length] = ' ';
    return strstr(symbols, spaced) != NULL;
}

static bool is_edge_or(const struct token *token, const char *symbols) {
    return token->kind == TOKEN_END || is_one_of(token, symbols);
}

/* Returns whether all that matters of the token is its truth. */
static bool is_tested(const struct walk *walk) {
    struct token after = bosk_scan(walk->text, walk->token.end);
    uint32_t open = walk->opened;
    for (; open > 0 && is_one_of(&after, " ) "); open--)
        after = bosk_scan(walk->text, after.end);
    const struct token *before = &walk->before[0];
    if (open > 0)
        return is_one_of(&after, " && || ");
    if (is_one_of(before, " ! "))
        return !is_one_of(&after, " ( [ .x .y .z ");
    if (is_one_of(before, " && || "))
        return is_edge_or(&after, " && || ) ; ? : ");
    if (is_one_of(&after, " && || "))
        return is_edge_or(before, " ; ? : := = += -= *= /= ");
    return walk->is_test && is_edge_or(before, " ; ") && is_edge_or(&after, " ; ");
}

static const bosk_value *find_enum(const struct job *job, const bosk_value *name) {
    return bosk_find_constant(job->importer, name->string, name->length);
}

const char *bosk_read_enum(const struct job *job, const char *key, const bosk_value *name,
                           const char *otherwise) {
    const bosk_value *constant = name->type == BOSK_STRING ? find_enum(job, name) : NULL;
    if (!constant)
        return otherwise;
    return bosk_compose(job->importer, "%s == %s ? %s : %s", key,
                        bosk_value_in_script(job->importer, job->node, name),
                        bosk_value_in_script(job->importer, job->node, constant), otherwise);
}

/* Returns the name of an enum that the token is compared with, or null. */
static bosk_value compared_enum(const struct walk *walk) {
    const struct token after = bosk_scan(walk->text, walk->token.end);
    struct token other = {TOKEN_END};
    if (is_one_of(&after, " == != "))
        other = bosk_scan(walk->text, after.end);
    else if (is_one_of(&walk->before[0], " == != ") && !is_one_of(&after, " ( "))
        other = walk->before[1];
    return other.kind == TOKEN_NAME && find_enum(walk->job, &other.value) ? other.value
                                                                          : bosk_null();
}

/* Returns what stands for the token, or NULL if it stays. */
static const char *translate_token(const struct walk *walk) {
    const struct token *token = &walk->token;
    struct importer *importer = walk->job->importer;
    /* In the library, null is a name like any other. */
    bool is_null = token->kind == TOKEN_VALUE && token->value.type == BOSK_NULL;
    if (token->kind != TOKEN_NAME && !is_null)
        return NULL;
    const bosk_value *constant = is_null ? NULL : find_enum(walk->job, &token->value);
    if (constant)
        return bosk_value_in_script(importer, walk->job->node, constant);
    const bosk_value name = compared_enum(walk);
    if (name.type == BOSK_NULL && !is_tested(walk))
        return is_null ? "`null`" : NULL;
    const char *key = is_null ? "`null`"
                              : bosk_compose(importer, "%.*s", (int)(token->end - token->start),
                                             walk->text + token->start);
    return name.type == BOSK_NULL
               ? bosk_compose(importer, "truth(%s)", key)
               : bosk_compose(importer, "(%s)", bosk_read_enum(walk->job, key, &name, key));
}

static void advance(struct walk *walk) {
    if (is_one_of(&walk->token, " ( ")) {
        walk->opened++;
    } else {
        walk->before[1] = walk->before[0];
        walk->before[0] = walk->token;
        walk->opened = 0;
    }
    walk->token = bosk_scan(walk->text, walk->token.end);
}

static bool is_test(const struct job *job, const char *attribute) {
    if (*attribute == '_')
        return strstr(attribute, "If") || is_name(attribute, "_while");
    return !is_name(job->type, "Script");
}

/* Returns a script whose start has been rewritten, up to `rest`. It frees the buffer. */
static const char *finish(const struct job *job, struct buffer *start, const char *text,
                          const char *rest) {
    if (rest > text && had_memory(job->importer, !start->failed))
        text = bosk_compose(job->importer, "%s%s", start->text.items, rest);
    bosk_release(start->environment, start->text.items);
    return text;
}

/* Releases 4.0 to 4.8 of the library take text in double quotes too. */
static const char *with_single_quotes(const struct job *job, const char *text) {
    struct buffer script = {job->importer->draft->arena.environment};
    const char *copied = text;
    const char *close;
    for (const char *open = text;
         (open = strpbrk(open, "'\"`")) && (close = strchr(open + 1, *open)); open = close + 1) {
        if (*open != '"')
            continue;
        bosk_put_bytes(&script, copied, (size_t)(open - copied));
        bosk_put(&script, in_script(job, bosk_string_of(open + 1, (uint32_t)(close - open - 1))));
        copied = close + 1;
    }
    return finish(job, &script, text, copied);
}

const char *bosk_script(const struct job *job, const char *attribute) {
    const char *text = bosk_attribute(job->element, attribute);
    if (!text)
        return NULL;
    text = with_single_quotes(job, text);
    struct walk walk = {
        job, text, is_test(job, attribute), bosk_scan(text, 0), {{TOKEN_END}, {TOKEN_END}}};
    if (walk.token.kind == TOKEN_END)
        return NULL;
    struct buffer script = {job->importer->draft->arena.environment};
    size_t copied = 0;
    for (; walk.token.kind != TOKEN_END && walk.token.kind != TOKEN_WRONG &&
           walk.token.end <= BOSK_MAX_EXPRESSION;
         advance(&walk)) {
        const char *translated = translate_token(&walk);
        if (!translated)
            continue;
        bosk_put_bytes(&script, text + copied, walk.token.start - copied);
        bosk_put(&script, translated);
        copied = walk.token.end;
    }
    return finish(job, &script, text, text + copied);
}

bool bosk_give_script(const struct job *job, bosk_draft_node node, const char *attribute,
                      const char *param) {
    const char *script = bosk_script(job, attribute);
    give_text(job->importer, node, param, script);
    if (script)
        bosk_know_param_as(job->importer, node, attribute);
    return script != NULL;
}
