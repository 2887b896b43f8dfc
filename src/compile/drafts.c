/* Compiles one tree of a draft for its blueprint, or all of them for their findings. */
#include "base/values.h"
#include "compile/compiler.h"

enum {
    MOST_CHECKED_NODES = 50000000 /* Each tree is compiled with all its subtrees. */
};

/* The checking of all the trees of a draft. */
struct survey {
    struct compile_target target;
    bosk_draft *draft;
    bosk_status status; /* The status of the first error. */
    struct text error;  /* The message of the first error. */
    /* For each key of the forest's board, a word for the type that an earlier tree gave it. */
    struct map forest_types;
};

/* Lists the last error, which is about the draft as a whole. */
static NOINLINE bosk_status list_error(bosk_draft *draft, bosk_status status) {
    struct worded_finding worded;
    if (status == BOSK_OK || status == BOSK_OUT_OF_MEMORY)
        return status;
    bosk_word_last_error(&worded, (struct site){draft});
    return bosk_list_finding(&draft->findings, &worded.finding) ? status : BOSK_OUT_OF_MEMORY;
}

/* An error that spoils or flaws the draft is among the findings of reading already. */
static bosk_status begin(bosk_draft *draft) {
    bosk_clear_findings(&draft->findings);
    draft->guess_count = 0;
    bosk_status status = bosk_draft_complete(draft);
    return status == BOSK_MISSING && draft->status == BOSK_OK ? list_error(draft, status) : status;
}

bosk_status bosk_compile_draft(struct compile_target target, bosk_draft *draft, const char *name,
                               struct blueprint **blueprint) {
    bosk_draft_node root = 0;
    bosk_status status = begin(draft);
    if (status == BOSK_OK)
        status = list_error(draft, bosk_draft_find_tree(draft, name, &root));
    if (status == BOSK_OK)
        status = bosk_compile_tree(target, (struct draft_tree){draft, root}, blueprint, false);
    bosk_sort_findings(&draft->findings);
    return status;
}

static void note(struct survey *survey, bosk_status status) {
    if (status == BOSK_OK || (survey->status != BOSK_OK && status != BOSK_OUT_OF_MEMORY))
        return;
    survey->status = status;
    survey->error = survey->draft->arena.environment->error;
}

/* Two trees that disagree on the type of a key of the forest's board cannot both be loaded. */
static bosk_status compare_forest_keys(struct survey *survey, const struct blueprint *blueprint,
                                       bosk_draft_node root) {
    struct environment *environment = survey->draft->arena.environment;
    for (const struct slot *slot = blueprint->slots; slot; slot = slot->next) {
        if (scope_of(slot->key) != SCOPE_FOREST || !slot->type)
            continue;
        const char *type = bosk_a_value_type(slot->type);
        const char *earlier = bosk_map_find(&survey->forest_types, slot->key);
        if (earlier && earlier != type)
            return bosk_draft_blame(survey->draft, root, BOSK_WRONG_TYPE,
                                    "the shared key %s is declared as %s, but is already %s",
                                    QUOTE(slot->name), type, earlier);
        if (!bosk_map_put(environment, &survey->forest_types, slot->key, (void *)type))
            return BOSK_OUT_OF_MEMORY;
    }
    return BOSK_OK;
}

static bosk_status check_tree(struct survey *survey, bosk_draft_node root) {
    bosk_draft *draft = survey->draft;
    struct blueprint *blueprint;
    bosk_status status =
        bosk_compile_tree(survey->target, (struct draft_tree){draft, root}, &blueprint, true);
    if (status != BOSK_OK)
        return status;
    draft->checked_nodes += blueprint->node_count - 1;
    status = compare_forest_keys(survey, blueprint, root);
    bosk_blueprint_free(blueprint);
    if (status == BOSK_OK || status == BOSK_OUT_OF_MEMORY)
        return status;
    struct worded_finding worded;
    bosk_word_last_error(&worded, (struct site){draft, root});
    return bosk_list_finding(&draft->findings, &worded.finding) ? status : BOSK_OUT_OF_MEMORY;
}

static bool has_shared_declarations(const bosk_draft *draft) {
    const struct declaration_table *table = draft->tables;
    return table && (table->first || table->uses);
}

static void check_trees(struct survey *survey) {
    bosk_draft *draft = survey->draft;
    struct environment *environment = draft->arena.environment;
    bosk_draft_node root;
    /* Several trees need no main one, but a main one that is named must be there. */
    if (draft->main ||
        (draft->trees.count == 0 && !draft->is_flawed && !has_shared_declarations(draft)))
        note(survey, list_error(draft, bosk_draft_find_tree(draft, NULL, &root)));
    /* Counting also marks the trees that are subtrees of others. */
    environment->error_status = BOSK_OK;
    const uint64_t count = bosk_draft_count_written_out(draft);
    draft->missing.name = NULL;
    if (environment->error_status == BOSK_OUT_OF_MEMORY)
        note(survey, bosk_run_out_of_memory(environment));
    if (count > MOST_CHECKED_NODES) {
        note(survey, list_error(draft, bosk_draft_blame(
                                           draft, 0, BOSK_OVER_LIMIT,
                                           "with their subtrees its trees have more than %d nodes "
                                           "in all, which is too many to check",
                                           MOST_CHECKED_NODES)));
        return;
    }
    for (root = 1; root <= draft->nodes.count && survey->status != BOSK_OUT_OF_MEMORY &&
                   !is_full_of(&draft->findings, BOSK_SEVERITY_ERROR);
         root++)
        if (!draft_node(draft, root)->parent)
            note(survey, check_tree(survey, root));
}

bosk_status bosk_check_draft(struct compile_target target, bosk_draft *draft) {
    struct environment *environment = draft->arena.environment;
    struct survey survey = {target, draft};
    const bosk_status status = begin(draft);
    draft->checked_nodes = 0;
    if (draft->status != BOSK_OK || status == BOSK_MISSING || status == BOSK_OUT_OF_MEMORY)
        return status;
    note(&survey, status);
    check_trees(&survey);
    bosk_map_free(environment, &survey.forest_types);
    bosk_sort_findings(&draft->findings);
    if (survey.status == BOSK_OK)
        return BOSK_OK;
    const bool awaits_supply = draft->missing.name && survey.status != BOSK_OUT_OF_MEMORY;
    return bosk_fail(environment, awaits_supply ? BOSK_MISSING : survey.status, "%s",
                     survey.error.bytes);
}
