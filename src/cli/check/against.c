/* bosk check --against: says what saved games would lose if one file were patched into another. */
#include "cli/stand_in.h"
#include "draft/draft_data.h"

static const char *const KINDS[] = {[BOSK_RUN_RESTARTS] = "run_restarts",
                                    [BOSK_RUN_ENDS] = "run_ends",
                                    [BOSK_STATE_DROPPED] = "state_dropped",
                                    [BOSK_KEY_DROPPED] = "key_dropped",
                                    [BOSK_KEY_REFUSED] = "key_refused"};

/* One of the two files, in a forest of its own, since they may declare a shared key differently. */
struct edition {
    struct stand_ins stand_ins;
    bosk_draft *draft;
};

struct report {
    cJSON *losses;
    bool loses_data; /* Something is lost that would not come back by itself, as a run does. */
};

static bool read_edition(struct edition *edition, const struct options *options, const char *path) {
    edition->stand_ins =
        (struct stand_ins){need(bosk_forest_create(NULL)), .options = options, .leaves_act = true};
    if (read_draft(&edition->stand_ins, path, &edition->draft) == BOSK_OK &&
        add_stand_ins(&edition->stand_ins, edition->draft) == BOSK_OK)
        return true;
    explain_failure(edition->stand_ins.forest, edition->draft);
    return false;
}

static void free_edition(struct edition *edition) {
    bosk_arena_free(&edition->stand_ins.arena);
    bosk_forest_discard(edition->stand_ins.forest);
}

static void add_loss(struct report *report, const char *kind, const char *tree,
                     const bosk_loss *loss) {
    cJSON *object = need(cJSON_CreateObject());
    cJSON_AddItemToArray(report->losses, object);
    cJSON_AddStringToObject(object, "kind", kind);
    cJSON_AddStringToObject(object, "tree", tree);
    if (loss->node != BOSK_NONE)
        cJSON_AddNumberToObject(object, "node", loss->node);
    cJSON_AddStringToObject(object, "name", loss->name);
    cJSON_AddStringToObject(object, "message", loss->message);
    report->loses_data |= loss->kind > BOSK_RUN_ENDS;
}

static void add_missing_tree(struct report *report, const char *tree) {
    struct text message = {0};
    bosk_append(&message,
                "tree %s is gone, so a save that holds one is refused unless the game chooses "
                "another blueprint for it",
                QUOTE(tree));
    add_loss(report, "tree_missing", tree,
             &(bosk_loss){tree, message.bytes, .node = BOSK_NONE, BOSK_STATE_DROPPED});
}

static bool is_used_as_subtree(const bosk_draft *draft, const char *tree) {
    for (bosk_draft_node i = 1; i <= draft->nodes.count; i++) {
        const struct draft_node *node = draft_node(draft, i);
        const char *callee = string_param(node->params, "tree");
        if (callee && strcmp(callee, tree) == 0 &&
            strcmp(node->labels[BOSK_LABEL_TYPE], "subtree") == 0)
            return true;
    }
    return false;
}

static bool compare_tree(struct report *report, const struct edition *old,
                         const struct edition *fresh, const char *tree) {
    bosk_forest *forests[] = {old->stand_ins.forest, fresh->stand_ins.forest};
    bosk_blueprint blueprints[2];
    if (bosk_draft_root_named(fresh->draft, tree) == BOSK_NONE) {
        if (!is_used_as_subtree(old->draft, tree))
            add_missing_tree(report, tree);
        return true;
    }
    const bool has_old = bosk_compile(old->draft, tree, &blueprints[0]) == BOSK_OK;
    if (!has_old || bosk_compile(fresh->draft, tree, &blueprints[1]) != BOSK_OK ||
        bosk_account_for_edit(forests[0], blueprints[0], forests[1], blueprints[1]) != BOSK_OK) {
        complain(bosk_last_error(forests[has_old]));
        return false;
    }
    uint32_t count;
    const bosk_loss *losses = bosk_get_account(forests[1], &count);
    for (uint32_t i = 0; i < count; i++)
        add_loss(report, KINDS[losses[i].kind], tree, &losses[i]);
    bosk_blueprint_destroy(forests[0], blueprints[0]);
    bosk_blueprint_destroy(forests[1], blueprints[1]);
    return true;
}

static void print_report(const struct report *report, const struct options *options,
                         const char *path) {
    if (options->json) {
        cJSON *object = need(cJSON_CreateObject());
        cJSON_AddStringToObject(object, "file", path);
        cJSON_AddStringToObject(object, "against", options->against);
        cJSON_AddBoolToObject(object, "ok", !report->loses_data);
        cJSON_AddItemReferenceToObject(object, "losses", report->losses);
        print_json_line(object);
        return;
    }
    fputs("Saves made with ", stdout);
    print_safely(stdout, options->against);
    puts(report->losses->child ? " can lose these. The nodes' numbers are those of that file."
                               : " lose nothing.");
    for (const cJSON *loss = report->losses->child; loss; loss = loss->next) {
        fputs("  ", stdout);
        print_safely(stdout, json_text(loss, "message"));
        putchar('\n');
    }
}

enum exit_code check_against(const struct options *options, const char *path) {
    struct edition old;
    struct edition fresh;
    struct report report = {need(cJSON_CreateArray())};
    bool is_sound = read_edition(&old, options, options->against);
    is_sound &= read_edition(&fresh, options, path);
    bosk_draft_node_info node;
    for (bosk_draft_node i = 1; is_sound && bosk_draft_inspect(old.draft, i, &node); i++)
        if (!node.parent)
            is_sound = compare_tree(&report, &old, &fresh, node.labels[BOSK_LABEL_NAME]);
    if (is_sound)
        print_report(&report, options, path);
    cJSON_Delete(report.losses);
    free_edition(&old);
    free_edition(&fresh);
    return is_sound && !report.loses_data ? EXIT_FINE : EXIT_BAD_INPUT;
}
