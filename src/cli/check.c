/* bosk check: compiles every tree of every file. */
#include "cli/stand_in.h"
#include "draft/draft_data.h"

enum {
    MOST_NODES =
        50000000 /* Each tree is compiled with all its subtrees, however many share them. */
};

struct findings {
    cJSON *errors;
    const bosk_draft *draft;
    struct names seen;
    uint32_t trees;
    uint64_t nodes;
};

static void note_error(struct findings *findings, bosk_forest *forest) {
    /* A broken subtree would otherwise be reported for each tree that uses it. */
    const char *error = bosk_last_error(forest);
    if (bosk_names_find(&findings->seen, error) != BOSK_NONE)
        return;
    cJSON *item = need(cJSON_CreateString(error));
    cJSON_AddItemToArray(findings->errors, item);
    bosk_names_put(environment_of(forest), &findings->seen, item->valuestring, 0);
}

static void check_tree(bosk_forest *forest, bosk_draft *draft, const char *name,
                       struct findings *findings) {
    bosk_blueprint blueprint;
    bosk_blueprint_info info;
    findings->trees++;
    if (bosk_compile(draft, name, &blueprint) != BOSK_OK) {
        note_error(findings, forest);
        return;
    }
    bosk_inspect_blueprint(forest, blueprint, &info);
    findings->nodes += info.node_count - 1;
    bosk_blueprint_destroy(forest, blueprint);
}

static void check_file(const char *path, struct stand_ins *stand_ins, struct findings *findings) {
    bosk_draft *draft;
    bosk_status status = read_draft(stand_ins, path, &draft);
    findings->draft = draft;
    if (status != BOSK_OK || add_stand_ins(stand_ins, draft) != BOSK_OK) {
        note_error(findings, stand_ins->forest);
        return;
    }
    /* Several trees need no main one, but a main one that is named must be there. */
    bosk_draft_node main_root;
    if ((draft->main || draft->trees.count == 0) &&
        bosk_draft_find_tree(draft, NULL, &main_root) != BOSK_OK)
        note_error(findings, stand_ins->forest);
    if (bosk_draft_count_written_out(draft) > MOST_NODES) {
        bosk_draft_blame(draft, 0, BOSK_OVER_LIMIT,
                         "with their subtrees its trees have more than %d nodes in all, which is "
                         "too many to check",
                         MOST_NODES);
        note_error(findings, stand_ins->forest);
        return;
    }
    bosk_draft_node_info node;
    for (bosk_draft_node i = 1; bosk_draft_inspect(draft, i, &node); i++)
        if (!node.parent)
            check_tree(stand_ins->forest, draft, node.labels[BOSK_LABEL_NAME], findings);
}

static void print_json(const char *path, const struct stand_ins *stand_ins,
                       const struct findings *findings) {
    cJSON *object = need(cJSON_CreateObject());
    cJSON_AddStringToObject(object, "file", path);
    cJSON_AddBoolToObject(object, "ok", !findings->errors->child);
    cJSON_AddNumberToObject(object, "trees", findings->trees);
    cJSON_AddNumberToObject(object, "nodes", (double)findings->nodes);
    cJSON_AddItemToObject(object, "stand_ins", list_stand_ins(stand_ins));
    cJSON_AddItemReferenceToObject(object, "errors", findings->errors);
    cJSON *remarks = need(cJSON_AddArrayToObject(object, "remarks"));
    for (uint32_t i = 0; bosk_draft_remark(findings->draft, i); i++)
        cJSON_AddItemToArray(remarks,
                             need(cJSON_CreateString(bosk_draft_remark(findings->draft, i))));
    print_json_line(object);
}

static void print_plainly(const char *path, const struct stand_ins *stand_ins,
                          const struct findings *findings) {
    print_remarks(findings->draft);
    for (const cJSON *error = findings->errors->child; error; error = error->next)
        complain(error->valuestring);
    if (findings->errors->child)
        return;
    print_safely(stdout, path);
    printf(": ok, %u %s, %llu %s\n", findings->trees, plural(findings->trees, "tree", "trees"),
           (unsigned long long)findings->nodes, plural((size_t)findings->nodes, "node", "nodes"));
    if (stand_ins->first) {
        fputs("  Stand-ins: ", stdout);
        print_stand_ins(stdout, stand_ins);
        putchar('\n');
    }
}

enum exit_code check_command(const struct options *options) {
    enum exit_code code = EXIT_FINE;
    if (options->against && options->file_count > 1)
        return misuse("--against compares one file with its older version");
    for (int i = 0; i < options->file_count; i++) {
        struct stand_ins stand_ins = {.forest = need(bosk_forest_create(NULL)), .options = options};
        struct findings findings = {.errors = need(cJSON_CreateArray())};
        check_file(options->files[i], &stand_ins, &findings);
        (options->json ? print_json : print_plainly)(options->files[i], &stand_ins, &findings);
        if (findings.errors->child)
            code = EXIT_BAD_INPUT;
        cJSON_Delete(findings.errors);
        bosk_names_free(environment_of(stand_ins.forest), &findings.seen);
        bosk_arena_free(&stand_ins.arena);
        bosk_forest_discard(stand_ins.forest);
    }
    return code == EXIT_FINE && options->against ? check_against(options, options->files[0]) : code;
}
