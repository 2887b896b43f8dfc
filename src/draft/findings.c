/* Keeps lists of findings, and hands a draft's out. */
#include "draft/draft_data.h"

#include <stdlib.h>

const char *bosk_severity_name(uint32_t severity) {
    static const char *const names[] = {"error", "warning", "note"};
    return severity < COUNT_OF(names) ? names[severity] : "unknown";
}

bosk_finding *bosk_copy_finding(struct arena *arena, const bosk_finding *finding) {
    bosk_finding *copy = bosk_arena_take(arena, sizeof *copy);
    if (!copy)
        return NULL;
    *copy = *finding;
    const char **texts[] = {&copy->message, &copy->cause, &copy->file, &copy->tree,
                            &copy->node,    &copy->id,    &copy->path};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        /* A name can be as long as its file, and many findings may quote it. */
        struct text bounded;
        bounded.length = 0;
        bosk_append(&bounded, "%.*s", (int)sizeof bounded.bytes, *texts[i] ? *texts[i] : "");
        *texts[i] = bosk_arena_string(arena, bounded.bytes);
        if (!*texts[i])
            return NULL;
    }
    return copy;
}

bool bosk_list_finding(struct findings *findings, const bosk_finding *finding) {
    static const char *const too_many[] = {"there are too many errors, so the rest are left out",
                                           "there are too many warnings, so the rest are left out",
                                           "there are too many remarks, so the rest are left out"};
    struct environment *environment = findings->arena.environment;
    const uint32_t severity = finding->severity;
    if (is_full_of(findings, severity) ||
        bosk_names_find(&findings->messages, finding->message) != BOSK_NONE)
        return true;
    findings->counts[severity]++;
    const bosk_finding last = {too_many[severity], too_many[severity], .severity = severity};
    const bosk_finding *copy =
        bosk_copy_finding(&findings->arena, is_full_of(findings, severity) ? &last : finding);
    const uint32_t count = findings->list.count;
    if (!copy || !RESERVE(environment, findings->list, count + 1) ||
        !bosk_names_put(environment, &findings->messages, copy->message, count))
        return false;
    findings->list.items[findings->list.count++] = (struct listed_finding){copy, count};
    return true;
}

static int compare_numbers(uint32_t left, uint32_t right) {
    return (left > right) - (left < right);
}

/* A finding that has no line comes after those that have one. */
static int compare_findings(const void *left_item, const void *right_item) {
    const struct listed_finding *listed[] = {left_item, right_item};
    const bosk_finding *left = listed[0]->finding;
    const bosk_finding *right = listed[1]->finding;
    int order = compare_numbers(!left->line, !right->line);
    if (!order && left->line)
        order = strcmp(left->file, right->file);
    if (!order)
        order = compare_numbers(left->line, right->line);
    if (!order)
        order = compare_numbers(left->column, right->column);
    return order ? order : compare_numbers(listed[0]->order, listed[1]->order);
}

void bosk_sort_findings(struct findings *findings) {
    if (findings->list.count > 1)
        qsort(findings->list.items, findings->list.count, sizeof *findings->list.items,
              compare_findings);
}

void bosk_clear_findings(struct findings *findings) {
    struct environment *environment = findings->arena.environment;
    bosk_release(environment, findings->list.items);
    bosk_names_free(environment, &findings->messages);
    bosk_arena_free(&findings->arena);
    *findings = (struct findings){{environment}};
}

const bosk_finding *bosk_draft_finding(const bosk_draft *draft, uint32_t index) {
    if (!draft)
        return NULL;
    const uint32_t read_count = draft->read_findings.list.count;
    if (index < read_count)
        return draft->read_findings.list.items[index].finding;
    return index - read_count < draft->findings.list.count
               ? draft->findings.list.items[index - read_count].finding
               : NULL;
}

void bosk_draft_skip_checks(bosk_draft *draft) {
    if (draft)
        draft->skips_checks = true;
}

void bosk_draft_flaw(bosk_draft *draft, struct site site, const char *format, ...) {
    if (draft->status != BOSK_OK)
        return;
    struct findings *findings = &top_draft(draft)->read_findings;
    struct worded_finding worded;
    struct text cause = {0};
    va_list values;
    va_start(values, format);
    bosk_append_values(&cause, format, values);
    va_end(values);
    bosk_word_finding(&worded, site, BOSK_SEVERITY_ERROR, cause.bytes);
    if (!draft->is_flawed)
        draft->error = worded.message;
    draft->is_flawed = true;
    if (!bosk_list_finding(findings, &worded.finding))
        bosk_draft_spoil(draft, BOSK_OUT_OF_MEMORY);
    else if (is_full_of(findings, BOSK_SEVERITY_ERROR))
        draft->status = BOSK_BAD_FILE;
}
