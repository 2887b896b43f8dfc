/* Goes through the names in the trees that are to be written. */
#include "formats/native/needs.h"

#include "draft/naming.h"
#include "keys/names.h"
#include "types/registry.h"

struct search {
    struct needs *needs;
    const struct draft_node *root;
    struct declaration_table *needed;
};

static bool visit_tree(struct draft_tree tree, name_visitor *visit, struct search *search) {
    const bosk_forest *forest = tree.draft->forest;
    for (bosk_draft_node index = tree.root; index; index = next_in_tree(tree.draft, index)) {
        const struct draft_node *node = draft_node(tree.draft, index);
        const bosk_type_def *def =
            bosk_get_type(forest, bosk_find_type(forest, node->labels[BOSK_LABEL_TYPE]));
        const struct draft_param *own = node->child_value;
        if (!bosk_visit_names(node->params, def, visit, search) ||
            (own && own->value.type != BOSK_STRING && !bosk_visit_names(own, NULL, visit, search)))
            return false;
    }
    return true;
}

static bool know(struct needs *needs, enum declared_kind kind, const char *name) {
    if (bosk_names_find(&needs->known[kind], name) != BOSK_NONE)
        return true;
    name = bosk_arena_string(&needs->arena, name);
    return name && bosk_names_put(needs->arena.environment, &needs->known[kind], name, 0);
}

static bool survey(void *user, const struct naming *naming) {
    struct needs *needs = ((struct search *)user)->needs;
    return naming->certainty == NAME_IS_POSSIBLE || know(needs, naming->kind, naming->name);
}

struct passed_key {
    const struct passed_key *next;
    const char *name;
};

static bool survey_passed_keys(struct needs *needs, bosk_draft *top, struct draft_tree tree,
                               bosk_draft_node node) {
    const bosk_draft *draft = tree.draft;
    for (const struct draft_param *param = draft_node(draft, node)->params; param;
         param = param->next) {
        struct draft_tree callee;
        if (param->is_key && !know(needs, DECLARES_KEY, param->name))
            return false;
        if (!param->is_key || draft_node(draft, tree.root)->is_strict ||
            bosk_draft_find_callee(top, draft, node, &callee) != BOSK_OK || !callee.draft)
            continue;
        const uint64_t root = node_address(callee.draft, callee.root);
        struct passed_key *passed = bosk_arena_take(&needs->arena, sizeof *passed);
        if (!passed)
            return false;
        *passed = (struct passed_key){bosk_map_find(&needs->passed, root), param->name};
        if (!bosk_map_put(needs->arena.environment, &needs->passed, root, passed))
            return false;
    }
    return true;
}

bool bosk_survey_names(struct needs *needs, bosk_draft *top, struct draft_tree tree) {
    const struct declaration_table *declared = draft_node(tree.draft, tree.root)->declared;
    for (const struct declaration *each = declared ? declared->first : NULL; each;
         each = each->next)
        if (!know(needs, each->kind, each->name))
            return false;
    for (bosk_draft_node node = tree.root; node; node = next_in_tree(tree.draft, node))
        if (!survey_passed_keys(needs, top, tree, node))
            return false;
    return visit_tree(tree, survey, &(struct search){needs});
}

static bool is_worth_declaring(const struct search *search, const struct naming *naming) {
    if (search->root->is_strict || naming->certainty == NAME_IS_DEFAULT ||
        !bosk_is_key_name(naming->name))
        return false;
    /* Text that starts with the prefix of a scope is hardly anything but a key. */
    return naming->certainty == NAME_IS_GIVEN ||
           bosk_names_find(&search->needs->known[naming->kind], naming->name) != BOSK_NONE ||
           (naming->kind == DECLARES_KEY && bosk_prefix_length(naming->name) > 1);
}

static bool need(void *user, const struct naming *naming) {
    const struct search *search = user;
    struct arena *arena = &search->needs->arena;
    if (bosk_find_declaration(search->root->declared, naming->kind, naming->name, false) ||
        bosk_find_declaration(search->needed, naming->kind, naming->name, false))
        return true;
    const struct declaration *shared =
        bosk_find_shared_declaration(search->root->shared, naming->kind, naming->name, NULL);
    if (!shared && !is_worth_declaring(search, naming))
        return true;
    struct declaration *added = bosk_arena_take(arena, sizeof *added);
    if (!added)
        return false;
    *added = shared ? *shared : (struct declaration){naming->kind};
    added->next = NULL;
    added->name = bosk_arena_string(arena, naming->name);
    added->scope = bosk_prefix_length(naming->name) > 0 ? BOSK_SCOPE_USUAL : added->scope;
    /* A name that means a property must not become a key. One that is passed has no parameter. */
    if (!shared && naming->param && naming->kind == DECLARES_KEY &&
        property_named(&arena->environment->registry->properties, naming->name))
        added->scope = BOSK_SCOPE_AGENT;
    return added->name && bosk_add_declaration(arena->environment, search->needed, added);
}

bool bosk_find_needs(struct needs *needs, struct draft_tree tree,
                     struct declaration_table *needed) {
    struct search search = {needs, draft_node(tree.draft, tree.root), needed};
    for (const struct passed_key *passed =
             bosk_map_find(&needs->passed, node_address(tree.draft, tree.root));
         passed; passed = passed->next)
        if (!need(&search, &(struct naming){passed->name, DECLARES_KEY, NAME_IS_GIVEN}))
            return false;
    return visit_tree(tree, need, &search);
}

void bosk_free_needs(struct needs *needs) {
    for (size_t kind = 0; kind < COUNT_OF(needs->known); kind++)
        bosk_names_free(needs->arena.environment, &needs->known[kind]);
    bosk_map_free(needs->arena.environment, &needs->passed);
    bosk_arena_free(&needs->arena);
}
