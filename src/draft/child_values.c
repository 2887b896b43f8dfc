/* Joins the values of children into their parent's list, and splits such a list again. */
#include "draft/child_values.h"

#include "base/values.h"
#include "expr/scanner.h"
#include "expr/spelling.h"
#include "types/parameter.h"

static const struct child_value_kind KINDS[] = {
    {"weight", "weights", LACK_MEANS_ONE},
    {"score", "scores", LACK_IS_WRONG},
    {"case", "cases", LACK_MEANS_DEFAULT},
};

const struct child_value_kind *bosk_child_value_kind(const char *name) {
    for (size_t i = 0; i < COUNT_OF(KINDS); i++)
        if (strcmp(KINDS[i].name, name) == 0)
            return &KINDS[i];
    return NULL;
}

static bool has_list(const bosk_type_def *def, const struct child_value_kind *kind) {
    const uint32_t index = bosk_find_param(def->params, def->param_count, kind->list);
    return index != BOSK_NONE && def->params[index].type == BOSK_LIST;
}

const struct child_value_kind *bosk_child_value_kind_of(const bosk_type_def *def) {
    for (size_t i = 0; i < COUNT_OF(KINDS) && def->kind == BOSK_COMPOSITE; i++)
        if (has_list(def, &KINDS[i]))
            return &KINDS[i];
    return NULL;
}

bool bosk_takes_child_values(const bosk_type_def *def, const struct child_value_kind *kind) {
    return def->kind != BOSK_ROOT && (def->flags & BOSK_ANY_PARAMS || has_list(def, kind));
}

bool bosk_join_child_values(struct arena *arena, const bosk_value *items, uint32_t count,
                            bosk_value *joined) {
    *joined = bosk_list(items, count);
    for (uint32_t i = 0; i < count; i++) {
        if (!is_bound(&items[i]))
            continue;
        const char *text = bosk_spell_as_expression(arena, joined);
        *joined = bosk_from_expression(text ? text : "");
        return text != NULL;
    }
    return true;
}

/* Returns an item of an expression as a person would write it on a child. */
static bosk_value plainest_form(const char *text) {
    const struct token token = bosk_scan(text, 0);
    const bool is_one_token = token.end == strlen(text);
    if (is_one_token && token.kind == TOKEN_NAME && *text != '`')
        return bosk_from_key(text);
    if (is_one_token && token.kind == TOKEN_VALUE && token.value.type == BOSK_INTEGER)
        return token.value;
    return bosk_from_expression(text);
}

/* Returns the comma or the bracket that ends the item at `from`, or else a token that is none. */
static struct token end_of_item(const char *text, size_t from) {
    for (uint32_t depth = 0;;) {
        const struct token token = bosk_scan(text, from);
        const char symbol = (char)(token.kind == TOKEN_SYMBOL ? *token.value.string : ' ');
        if (token.kind == TOKEN_END || token.kind == TOKEN_WRONG ||
            (depth == 0 && strchr(",])", symbol)))
            return token;
        depth += (uint32_t)((symbol == '[' || symbol == '(') - (symbol == ']' || symbol == ')'));
        from = token.end;
    }
}

bool bosk_split_child_values(struct arena *arena, const bosk_value *joined, bosk_value *items) {
    *items = joined->type == BOSK_LIST ? *joined : bosk_null();
    if (joined->type != BOSK_FROM_EXPRESSION || *joined->string != '[')
        return true;
    const char *text = joined->string;
    bosk_value *found = bosk_arena_take(arena, BOSK_MAX_NESTING * sizeof *found);
    uint32_t count = 0;
    for (size_t from = 1; found && count < BOSK_MAX_NESTING;) {
        const struct token end = end_of_item(text, from);
        const char *item = bosk_arena_bytes(arena, text + from, end.start - from);
        if (!item)
            return false;
        found[count++] = plainest_form(item + (*item == ' '));
        from = end.end;
        if (!is_token(&end, TOKEN_SYMBOL, ","))
            break;
    }
    bosk_value again;
    if (!found || !bosk_join_child_values(arena, found, count, &again))
        return false;
    if (again.type == BOSK_FROM_EXPRESSION && strcmp(again.string, text) == 0)
        *items = bosk_list(found, count);
    return true;
}
