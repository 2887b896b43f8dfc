/* Compiles an expression by recursive descent, which BOSK_MAX_NESTING bounds. */
#include "base/values.h"
#include "expr/quick.h"
#include "expr/scanner.h"

struct parser {
    const struct parse_request *request;
    struct text *problem;
    struct token token;
    ARRAY(struct instruction) code;
    uint32_t nesting;
    int height; /* The height of the evaluator's stack after the code so far. */
    uint32_t stores;
    bool drifts;
    bool failed; /* After a failure the token is the end, so that every rule returns at once. */
};

PRINTF(3, 4)
static NOINLINE void refuse(struct parser *parser, size_t position, const char *format, ...) {
    if (!parser->failed) {
        struct text cause = {0};
        va_list values;
        va_start(values, format);
        bosk_append_values(&cause, format, values);
        va_end(values);
        bosk_locate_problem(parser->problem, parser->request->text, position, cause.bytes);
        *parser->request->problem_position = position;
    }
    parser->failed = true;
    parser->token.kind = TOKEN_END;
}

static void run_out_of_memory(struct parser *parser) {
    parser->failed = true;
    parser->token.kind = TOKEN_END;
}

static struct token advance(struct parser *parser) {
    struct token passed = parser->token;
    if (!parser->failed)
        parser->token = bosk_scan(parser->request->text, passed.end);
    if (parser->token.kind == TOKEN_WRONG)
        refuse(parser, parser->token.start, "%s", parser->token.value.string);
    return passed;
}

static bool at_symbol(const struct parser *parser, const char *symbol) {
    return is_token(&parser->token, TOKEN_SYMBOL, symbol);
}

static bool accept(struct parser *parser, const char *symbol) {
    bool found = at_symbol(parser, symbol);
    if (found)
        advance(parser);
    return found;
}

static void refuse_token(struct parser *parser, const char *expected) {
    const struct token *token = &parser->token;
    if (token->kind == TOKEN_END)
        refuse(parser, token->start, "expected %s, but the expression ends", expected);
    else
        refuse(parser, token->start, "expected %s, not %s", expected,
               bosk_quote_bytes(parser->request->text + token->start, token->end - token->start)
                   .bytes);
}

static void expect(struct parser *parser, const char *symbol) {
    if (!accept(parser, symbol))
        refuse_token(parser, QUOTE(symbol));
}

/* Adds an instruction, and returns its index. `growth` is what it does to the stack's height. */
static uint32_t emit(struct parser *parser, size_t position, struct instruction instruction,
                     int growth) {
    parser->height += growth;
    if (parser->height > BOSK_MAX_NESTING)
        refuse(parser, position, "more than %d values are in play at once", BOSK_MAX_NESTING);
    if (!parser->failed &&
        !RESERVE(parser->request->arena->environment, parser->code, parser->code.count + 1))
        run_out_of_memory(parser);
    if (parser->failed)
        return 0;
    instruction.position = (uint16_t)position;
    parser->code.items[parser->code.count] = instruction;
    return parser->code.count++;
}

/* Makes a jump lead to the next instruction. */
static void land(struct parser *parser, uint32_t jump) {
    if (!parser->failed)
        parser->code.items[jump].target = parser->code.count;
}

static const struct function *find_function(const struct function *list, const bosk_value *name) {
    for (; list->name; list++)
        if (strlen(list->name) == name->length &&
            memcmp(list->name, name->string, name->length) == 0)
            return list;
    return NULL;
}

static void emit_call(struct parser *parser, size_t position, const struct function *function,
                      uint32_t count) {
    emit(parser, position,
         (struct instruction){CODE_CALL, .operand = (uint8_t)count, .function = function},
         1 - (int)count);
}

static void emit_operator(struct parser *parser, size_t position, bosk_value name, uint32_t count) {
    emit_call(parser, position, find_function(bosk_operators, &name), count);
}

/* Returns a copy of a name or a string, or NULL without memory. */
static const char *keep_text(struct parser *parser, const struct token *token) {
    char *text = bosk_arena_take(parser->request->arena, token->value.length + (size_t)1);
    if (text)
        bosk_copy_token(token, text);
    return text;
}

static NOINLINE struct slot *find_slot(struct parser *parser, const struct token *token,
                                       bool is_signal) {
    const struct parse_request *request = parser->request;
    const char *name = keep_text(parser, token);
    struct text cause = {0};
    struct slot *slot = name ? request->find_slot(request->user, name, is_signal, &cause) : NULL;
    if (cause.length > 0)
        refuse(parser, token->start, "%s", cause.bytes);
    else if (!slot)
        run_out_of_memory(parser);
    return slot;
}

static void emit_constant(struct parser *parser, const struct token *token) {
    bosk_value *constant = bosk_arena_take(parser->request->arena, sizeof *constant);
    bool is_text = token->value.type == BOSK_STRING;
    const char *text = is_text ? keep_text(parser, token) : "";
    if (constant && text)
        *constant = is_text ? bosk_string(text) : token->value;
    else
        run_out_of_memory(parser);
    emit(parser, token->start, (struct instruction){CODE_CONSTANT, .constant = constant}, 1);
}

static bool parse_assignment(struct parser *parser);

/* Parses arguments up to `close`, and returns their count. */
static uint32_t parse_arguments(struct parser *parser, const char *close) {
    uint32_t count = 0;
    if (accept(parser, close))
        return 0;
    do {
        parse_assignment(parser);
        count++;
    } while (accept(parser, ","));
    expect(parser, close);
    return count;
}

static void parse_signalled(struct parser *parser, size_t position) {
    if (parser->token.kind != TOKEN_VALUE || parser->token.value.type != BOSK_STRING) {
        refuse_token(parser, "a signal's name in single quotes");
        return;
    }
    struct token name = advance(parser);
    struct slot *slot = find_slot(parser, &name, true);
    if (slot)
        slot->is_queued = slot->is_tested = true;
    emit(parser, position, (struct instruction){CODE_SIGNALLED, .slot = slot}, 1);
    expect(parser, ")");
}

static NOINLINE void refuse_function(struct parser *parser, const struct token *name) {
    struct text wanted = {0};
    bosk_spell(&wanted, &name->value);
    struct suggestion suggestion = {.wanted = wanted.bytes};
    bosk_consider_name(&suggestion, "signalled");
    for (const struct function *function = bosk_functions; function->name; function++)
        bosk_consider_name(&suggestion, function->name);
    refuse(parser, name->start, "there is no function %s%s", QUOTE(wanted.bytes),
           suggestion.phrase);
}

static void parse_call(struct parser *parser, const struct token *name) {
    const struct function *function = find_function(bosk_functions, &name->value);
    if (is_token(name, TOKEN_NAME, "signalled")) {
        parse_signalled(parser, name->start);
    } else if (!function) {
        refuse_function(parser, name);
    } else {
        uint32_t count = parse_arguments(parser, ")");
        uint32_t bound = count < function->least ? function->least : function->most;
        if (count < function->least || count > function->most)
            refuse(parser, name->start, "%s takes %s%u %s, not %u", function->name,
                   function->least == function->most ? ""
                   : count < bound                   ? "at least "
                                                     : "at most ",
                   bound, plural(bound, "argument", "arguments"), count);
        parser->drifts |= function->drifts;
        emit_call(parser, name->start, function, count);
    }
}

static void parse_atom(struct parser *parser) {
    const struct token token = parser->token;
    if (token.kind == TOKEN_VALUE) {
        advance(parser);
        emit_constant(parser, &token);
    } else if (token.kind == TOKEN_NAME) {
        advance(parser);
        if (accept(parser, "("))
            parse_call(parser, &token);
        else
            emit(parser, token.start,
                 (struct instruction){CODE_LOAD, .slot = find_slot(parser, &token, false)}, 1);
    } else if (accept(parser, "(")) {
        parse_assignment(parser);
        expect(parser, ")");
    } else if (accept(parser, "[")) {
        emit_operator(parser, token.start, bosk_string("[list]"), parse_arguments(parser, "]"));
    } else {
        refuse_token(parser, "a value");
    }
}

static void parse_postfix(struct parser *parser) {
    parse_atom(parser);
    for (;;) {
        const struct token token = parser->token;
        if (accept(parser, ".x") || accept(parser, ".y") || accept(parser, ".z")) {
            emit_operator(parser, token.start, token.value, 1);
        } else if (accept(parser, "[")) {
            parse_assignment(parser);
            expect(parser, "]");
            emit_operator(parser, token.start, bosk_string("[index]"), 2);
        } else {
            return;
        }
    }
}

static void descend(struct parser *parser) {
    if (++parser->nesting > BOSK_MAX_NESTING)
        refuse(parser, parser->token.start, "it is nested more than %d deep", BOSK_MAX_NESTING);
}

static void parse_prefix(struct parser *parser) {
    const struct token token = parser->token;
    if (!accept(parser, "-") && !accept(parser, "!") && !accept(parser, "~")) {
        parse_postfix(parser);
        return;
    }
    descend(parser);
    parse_prefix(parser);
    parser->nesting--;
    if (*token.value.string == '!')
        emit(parser, token.start, (struct instruction){CODE_TRUTH, .operand = 1}, 0);
    else
        emit_operator(parser, token.start, token.value, 1);
}

enum level {
    LEVEL_OR = 1,
    LEVEL_AND,
    LEVEL_COMPARE,
    LEVEL_BIT_OR,
    LEVEL_BIT_AND,
    LEVEL_SUM,
    LEVEL_PRODUCT
};

static const struct infix {
    const char *symbol;
    uint8_t level;
    uint8_t comparison;
} INFIXES[] = {
    {"||", LEVEL_OR},
    {"&&", LEVEL_AND},
    {"==", LEVEL_COMPARE, COMPARE_EQUAL},
    {"!=", LEVEL_COMPARE, COMPARE_UNEQUAL},
    {"<", LEVEL_COMPARE, 1 << IS_LESS},
    {">", LEVEL_COMPARE, 1 << IS_GREATER},
    {"<=", LEVEL_COMPARE, 1 << IS_LESS | 1 << IS_SAME},
    {">=", LEVEL_COMPARE, 1 << IS_GREATER | 1 << IS_SAME},
    {"|", LEVEL_BIT_OR},
    {"^", LEVEL_BIT_OR},
    {"&", LEVEL_BIT_AND},
    {"+", LEVEL_SUM},
    {"-", LEVEL_SUM},
    {"..", LEVEL_SUM},
    {"*", LEVEL_PRODUCT},
    {"/", LEVEL_PRODUCT},
    {"%", LEVEL_PRODUCT},
    {0},
};

/* Returns the infix operator at the present token, or an entry of level 0 if there is none. */
static const struct infix *infix_at(const struct parser *parser) {
    const struct infix *infix = INFIXES;
    while (infix->symbol && !at_symbol(parser, infix->symbol))
        infix++;
    return infix;
}

static void parse_infix(struct parser *parser, int least_level);

/* Parses a run of comparisons such as a < b < c. Until the jumps land, each one's target is the
 * index of the one before it, plus 1. */
static void parse_comparisons(struct parser *parser) {
    uint32_t links = 0;
    for (bool last = false; !last;) {
        struct instruction compare = {.operand = infix_at(parser)->comparison, .target = links};
        size_t position = advance(parser).start;
        parse_infix(parser, LEVEL_COMPARE + 1);
        last = infix_at(parser)->level != LEVEL_COMPARE;
        compare.opcode = last ? CODE_COMPARE : CODE_CHAIN;
        links = emit(parser, position, compare, -1) + 1;
    }
    while (links > 0 && !parser->failed) {
        uint32_t link = links - 1;
        links = parser->code.items[link].target;
        land(parser, link);
    }
}

/* Parses && or ||. The right side is passed over if the left decides, unless it assigns:
 * BehaviorTree.CPP's scripts always run both sides, and only an assignment could tell. */
static void parse_logic(struct parser *parser, int level) {
    const struct token token = advance(parser);
    uint32_t stores = parser->stores;
    uint32_t jump =
        emit(parser, token.start, (struct instruction){level == LEVEL_OR ? CODE_OR : CODE_AND}, 0);
    parse_infix(parser, level + 1);
    if (parser->stores == stores) {
        emit(parser, token.start, (struct instruction){CODE_TRUTH}, -1);
        land(parser, jump);
    } else if (!parser->failed) {
        parser->code.items[jump] = (struct instruction){CODE_JUMP, .target = jump + 1};
        emit_operator(parser, token.start, token.value, 2);
    }
}

static void parse_infix(struct parser *parser, int least_level) {
    parse_prefix(parser);
    for (int level; (level = infix_at(parser)->level) >= least_level;) {
        if (level == LEVEL_COMPARE) {
            parse_comparisons(parser);
        } else if (level <= LEVEL_AND) {
            parse_logic(parser, level);
        } else {
            const struct token token = advance(parser);
            parse_infix(parser, level + 1);
            emit_operator(parser, token.start, token.value, 2);
        }
    }
}

static void parse_choice(struct parser *parser) {
    parse_infix(parser, LEVEL_OR);
    size_t position = parser->token.start;
    if (!accept(parser, "?"))
        return;
    uint32_t to_otherwise = emit(parser, position, (struct instruction){CODE_JUMP_UNLESS}, -1);
    parse_assignment(parser);
    uint32_t to_end = emit(parser, position, (struct instruction){CODE_JUMP}, -1);
    expect(parser, ":");
    land(parser, to_otherwise);
    parse_assignment(parser);
    land(parser, to_end);
}

static bool is_assigner(const struct token *token) {
    static const char *const symbols[] = {":=", "=", "+=", "-=", "*=", "/="};
    for (size_t i = 0; i < COUNT_OF(symbols); i++)
        if (is_token(token, TOKEN_SYMBOL, symbols[i]))
            return true;
    return false;
}

static void parse_store(struct parser *parser) {
    const struct token name = advance(parser);
    const struct token sign = advance(parser);
    if (!parser->request->may_assign)
        refuse(parser, sign.start, "this expression may not assign; to compare, write ==");
    if (parser->failed)
        return;
    struct slot *slot = find_slot(parser, &name, false);
    bool combines = *sign.value.string != ':' && *sign.value.string != '=';
    if (slot && slot->property)
        refuse(parser, name.start, PROPERTY_IS_READ_ONLY, QUOTE(slot->name));
    if (combines)
        emit(parser, name.start, (struct instruction){CODE_LOAD, .slot = slot}, 1);
    parse_assignment(parser);
    if (combines)
        emit_operator(parser, sign.start, bosk_string_of(sign.value.string, 1), 2);
    emit(parser, sign.start, (struct instruction){CODE_STORE, .slot = slot}, 0);
    parser->stores++;
}

/* Parses one whole expression, and returns whether anything in it assigns. */
static bool parse_assignment(struct parser *parser) {
    uint32_t stores = parser->stores;
    descend(parser);
    const struct token second = bosk_scan(parser->request->text, parser->token.end);
    if (parser->token.kind == TOKEN_NAME && is_assigner(&second))
        parse_store(parser);
    else
        parse_choice(parser);
    parser->nesting--;
    return parser->stores != stores;
}

/* Parses expressions that semicolons separate. The semicolon may be left out after an assignment.
 * Anywhere else that would hide a slip. */
static void parse_script(struct parser *parser) {
    for (;;) {
        bool separated = parse_assignment(parser);
        while (accept(parser, ";"))
            separated = true;
        if (parser->token.kind == TOKEN_END)
            return;
        if (!separated)
            refuse_token(parser, "an operator");
        emit(parser, parser->token.start, (struct instruction){CODE_DROP}, -1);
    }
}

static struct bosk_expression *make_expression(struct arena *arena, const char *text,
                                               const struct instruction *code, uint32_t count) {
    struct bosk_expression *made = bosk_arena_take(arena, sizeof *made + count * sizeof *code);
    if (made) {
        made->text = text;
        made->count = count;
        memcpy(made->code, code, count * sizeof *code);
    }
    return made;
}

const struct bosk_expression *bosk_wrap_instruction(struct arena *arena, const char *text,
                                                    struct instruction instruction) {
    struct bosk_expression *made = make_expression(arena, text, &instruction, 1);
    return made && bosk_find_quick_forms(arena, made) ? made : NULL;
}

const struct bosk_expression *bosk_parse_expression(const struct parse_request *request,
                                                    struct text *problem) {
    struct parser parser = {.request = request, .problem = problem};
    if (strlen(request->text) > BOSK_MAX_EXPRESSION)
        refuse(&parser, 0, "it is longer than %d bytes", BOSK_MAX_EXPRESSION);
    advance(&parser);
    parse_script(&parser);
    struct bosk_expression *expression =
        parser.failed || !parser.code.items
            ? NULL
            : make_expression(request->arena, request->text, parser.code.items, parser.code.count);
    bosk_release(request->arena->environment, parser.code.items);
    if (expression) {
        expression->assigns = parser.stores > 0;
        expression->drifts = parser.drifts;
    }
    return expression && bosk_find_quick_forms(request->arena, expression) ? expression : NULL;
}
