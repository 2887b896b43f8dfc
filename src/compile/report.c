/* Reports the compiler's findings, and decides whether it can go on after one. */
#include "compile/compiler.h"

enum {
    /* An error in a subtree is met in each use, though it is listed once. */
    MOST_ERRORS_MET = 100000,
    MOST_GUESSES = 200000
};

static bosk_status note_error(struct compiler *compiler, const char *message, bosk_status status) {
    bosk_fail(compiler->environment, status, "%s", message);
    compiler->error_count++;
    if (compiler->status == BOSK_OK) {
        compiler->status = status;
        compiler->error = compiler->environment->error;
    }
    return status;
}

bosk_status bosk_report_error(struct compiler *compiler, const bosk_finding *error,
                              bosk_status status) {
    return bosk_list_finding(&compiler->top->findings, error)
               ? note_error(compiler, error->message, status)
               : BOSK_OUT_OF_MEMORY;
}

bool bosk_report_warning(struct compiler *compiler, struct site site, const char *cause) {
    struct worded_finding worded;
    if (is_full_of(&compiler->top->findings, BOSK_SEVERITY_WARNING))
        return true;
    bosk_word_finding(&worded, site, BOSK_SEVERITY_WARNING, cause);
    return bosk_list_finding(&compiler->top->findings, &worded.finding);
}

PRINTF(4, 0)
static bosk_status blame(struct compiler *compiler, struct site site, bosk_status status,
                         const char *format, va_list values) {
    struct worded_finding worded;
    struct text cause = {0};
    if (status == BOSK_OUT_OF_MEMORY)
        return status;
    bosk_append_values(&cause, format, values);
    if (compiler->top) {
        bosk_word_finding(&worded, site, BOSK_SEVERITY_ERROR, cause.bytes);
        return bosk_report_error(compiler, &worded.finding, status);
    }
    const char *const *labels = compiler->lines.items[compiler->line].origin->labels;
    worded.message.length = 0;
    bosk_append(&worded.message, "tree %s with its overrides, node %s: %s",
                QUOTE(compiler->blueprint->base->nodes[0].facts->name),
                QUOTE(labels[*labels[BOSK_LABEL_NAME] ? BOSK_LABEL_NAME : BOSK_LABEL_TYPE]),
                cause.bytes);
    return note_error(compiler, worded.message.bytes, status);
}

bosk_status bosk_blame_site(struct compiler *compiler, struct site site, bosk_status status,
                            const char *format, ...) {
    va_list values;
    va_start(values, format);
    status = blame(compiler, site, status, format, values);
    va_end(values);
    return status;
}

bosk_status bosk_blame_line(struct compiler *compiler, uint32_t line, bosk_status status,
                            const char *format, ...) {
    va_list values;
    va_start(values, format);
    compiler->line = line;
    status = blame(compiler, site_of_line(compiler, line), status, format, values);
    va_end(values);
    return status;
}

bosk_status bosk_go_on(const struct compiler *compiler, bosk_status status) {
    if (status == BOSK_OK || status == BOSK_OUT_OF_MEMORY || status == BOSK_OVER_LIMIT ||
        !compiler->top)
        return status;
    /* A host that supplies subtrees compiles again for each, and wants no more than its name. */
    const bool awaits_supply = compiler->status == BOSK_MISSING && !compiler->is_only_checking;
    return awaits_supply || compiler->error_count > MOST_ERRORS_MET ||
                   is_full_of(&compiler->top->findings, BOSK_SEVERITY_ERROR)
               ? status
               : BOSK_OK;
}

struct site bosk_site_of_item(struct site node, const struct draft_param *param, uint32_t item) {
    if (!param || !param->items || !node.draft)
        return bosk_site_in_param(node, param, BOSK_NONE, 0);
    node.node = param->items[item].child;
    return bosk_site_in_param(node, draft_node(node.draft, node.node)->child_value, BOSK_NONE, 0);
}

struct site bosk_site_in_param(struct site node, const struct draft_param *param, size_t start,
                               size_t length) {
    if (param && param->items && node.draft && start != BOSK_NONE) {
        const struct item_source *item = param->items;
        while (item[1].child && item[1].start <= start)
            item++;
        node.node = item->child;
        param = draft_node(node.draft, node.node)->child_value;
        const bool is_inside = param && param->value.type == BOSK_FROM_EXPRESSION &&
                               start >= item->start &&
                               start - item->start + length <= param->value.length;
        start = is_inside ? start - item->start : BOSK_NONE;
    }
    if (param)
        node.spot = start == BOSK_NONE || (start == 0 && length == param->value.length)
                        ? param->spot
                        : spot_within(param->spot, param->value.string, start, length);
    return node;
}

bool bosk_may_guess(struct compiler *compiler, uint32_t count) {
    if (!compiler->top || count > MOST_GUESSES - compiler->top->guess_count)
        return false;
    compiler->top->guess_count += count;
    return true;
}
