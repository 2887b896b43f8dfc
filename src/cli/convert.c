/* bosk convert: any file as one Bosk file. */
#include "cli/stand_in.h"
#include "draft/draft_data.h"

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

enum exit_code convert_command(const struct options *options) {
    struct stand_ins stand_ins = {.forest = need(bosk_forest_create(NULL)), .options = options};
    bosk_draft *draft;
    char *text = NULL;
    bosk_status status = read_draft(&stand_ins, options->files[0], &draft);
    if (status == BOSK_OK)
        status = convert(&stand_ins, draft, &text);
    if (status == BOSK_OK && text) {
        print_remarks(draft);
        fputs(text, stdout);
    } else {
        complain(bosk_last_error(stand_ins.forest));
    }
    free(text);
    bosk_arena_free(&stand_ins.arena);
    bosk_forest_discard(stand_ins.forest);
    return status == BOSK_OK ? EXIT_FINE : EXIT_BAD_INPUT;
}
