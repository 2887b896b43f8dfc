/* bosk convert: any file as one Bosk file. */
#include "cli/stand_in.h"
#include "draft/draft_data.h"
#include "expr/scanner.h"

#include <stdlib.h>

/* The text is written first, because stand-ins may rename the types that they stand in for. */
static bosk_status convert(struct stand_ins *stand_ins, bosk_draft *draft, char **text) {
    const char *tree = stand_ins->options->tree;
    uint32_t length;
    bosk_status status = bosk_draft_write(draft, tree, NULL, 0, &length);
    if (status != BOSK_OK)
        return status;
    *text = need(malloc(length + (size_t)1));
    status = bosk_draft_write(draft, tree, *text, length + 1, &length);
    if (status == BOSK_OK)
        status = add_stand_ins(stand_ins, draft);
    bosk_blueprint blueprint;
    bool has_main = tree || draft->main || draft->trees.count == 1;
    return status == BOSK_OK && has_main ? bosk_compile(draft, tree, &blueprint) : status;
}

/* Without the host's types, text that one of them takes as a name cannot be told from other text.
 */
static void warn_of_unseen_names(const struct stand_ins *stand_ins, const bosk_draft *draft) {
    for (bosk_draft_node i = 1; i <= draft->nodes.count && stand_ins->first; i++) {
        const struct draft_node *node = draft_node(draft, i);
        const bosk_type_def *def = bosk_get_type(
            stand_ins->forest, bosk_find_type(stand_ins->forest, node->labels[BOSK_LABEL_TYPE]));
        for (const struct draft_param *param = def && def->data ? node->params : NULL; param;
             param = param->next) {
            if (param->value.type != BOSK_STRING ||
                bosk_scan(param->value.string, 0).kind != TOKEN_NAME)
                continue;
            complain(
                "note: if a parameter of the game's own types names a key or a signal, convert "
                "with --types, so that this is declared too");
            return;
        }
    }
}

/* A value of the wrong type is only a warning in the files that are converted. */
static void warn_of_refusal(struct stand_ins *stand_ins, const char *text) {
    bosk_draft *converted = need(bosk_draft_create(stand_ins->forest));
    if (bosk_draft_read(converted, text, (uint32_t)strlen(text), NULL) == BOSK_OK &&
        add_stand_ins(stand_ins, converted) == BOSK_OK && bosk_draft_check(converted) != BOSK_OK)
        complain(
            "note: the new file has errors in version 2; run `bosk check` on it, and mend them");
}

enum exit_code convert_command(const struct options *options) {
    struct stand_ins stand_ins = {.forest = need(bosk_forest_create(NULL)), .options = options};
    bosk_draft *draft;
    char *text = NULL;
    bosk_status status = read_draft(&stand_ins, options->files[0], &draft);
    if (status == BOSK_OK)
        status = convert(&stand_ins, draft, &text);
    if (status == BOSK_OK && text) {
        print_findings(draft);
        warn_of_unseen_names(&stand_ins, draft);
        warn_of_refusal(&stand_ins, text);
        fputs(text, stdout);
    } else {
        explain_failure(stand_ins.forest, draft);
    }
    free(text);
    bosk_arena_free(&stand_ins.arena);
    bosk_forest_discard(stand_ins.forest);
    return status == BOSK_OK ? EXIT_FINE : EXIT_BAD_INPUT;
}
