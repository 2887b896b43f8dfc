/* Holds each name in a strict tree against the declarations of that tree and its file. This does
 * not depend on where the tree is used, so it is done once for each drafted node. */
#include "compile/outliner.h"
#include "draft/naming.h"
#include "keys/enums.h"

struct lookup {
    struct compiler *compiler;
    struct use *use;
    const struct draft_node *root;
    struct site site;
    bosk_status status;
};

/* What an unknown name may have been meant to be. */
struct guess {
    struct suggestion suggestion;
    const struct declaration *namesake; /* A declaration of the same name with another prefix. */
    bool is_member;                     /* The name is a member of some declared enum. */
};

static void guess_in(struct compiler *compiler, const struct declaration_table *table,
                     const struct naming *naming, struct guess *guess) {
    const char *bare = naming->name + bosk_prefix_length(naming->name);
    const bosk_value word = bosk_string(naming->name);
    if (!table || !bosk_may_guess(compiler, table->items.count))
        return;
    for (const struct declaration *each = table->first; each; each = each->next) {
        if (each->choices && bosk_may_guess(compiler, (uint32_t)strlen(each->choices) / 64))
            guess->is_member |= bosk_is_member(each->choices, &word);
        if (each->kind != naming->kind)
            continue;
        if (strcmp(each->name + bosk_prefix_length(each->name), bare) == 0)
            guess->namesake = each;
        /* A name with a prefix may be a slip of one that is declared with a scope. */
        struct text spelled = {0};
        const int prefix = bosk_prefix_length(each->name) > 0 ? 0 : (int)(bare - naming->name);
        bosk_append(&spelled, "%.*s%s", prefix, naming->name, each->name);
        bosk_consider_name(&guess->suggestion,
                           bosk_find_declaration(table, each->kind, spelled.bytes, true)
                               ? spelled.bytes
                               : each->name);
    }
}

static NOINLINE void explain_unknown(const struct lookup *lookup, const struct naming *naming,
                                     struct text *problem) {
    const struct declaration_table *shared = lookup->root->shared;
    const char *kind = bosk_declared_kind_name(naming->kind);
    struct guess guess = {{.wanted = naming->name}};
    guess_in(lookup->compiler, lookup->root->declared, naming, &guess);
    for (uint32_t i = 0; shared && i < shared->visible.count; i++)
        guess_in(lookup->compiler, shared->visible.items[i], naming, &guess);
    const struct property_table *properties = properties_of(lookup->compiler);
    if (naming->kind == DECLARES_KEY && bosk_may_guess(lookup->compiler, properties->list.count))
        bosk_consider_all(&guess.suggestion, &properties->by_name);
    bosk_append(problem, "unknown %s %s", kind, QUOTE(naming->name));
    if (guess.namesake)
        bosk_append(problem, "; %s is declared, but in another scope", QUOTE(guess.namesake->name));
    else if (guess.is_member && naming->kind == DECLARES_KEY)
        bosk_append(problem, "; a member of an enum is text, so write '%s'", naming->name);
    else if (is_among(naming->name, (const char *const[]){"and", "or", "not", NULL}))
        bosk_append(problem, "; the operators are &&, || and !");
    else if (guess.suggestion.phrase[0])
        bosk_append(problem, "%s", guess.suggestion.phrase);
    else
        bosk_append(problem, "; declare it in \"%ss\", or add its file to \"uses\"", kind);
}

static NOINLINE bosk_status refuse(const struct lookup *lookup, const struct naming *naming,
                                   const struct text *problem) {
    const struct draft_param *param = naming->param;
    return bosk_go_on(
        lookup->compiler,
        bosk_blame_site(lookup->compiler,
                        bosk_site_in_param(lookup->site, param, naming->start, naming->length),
                        BOSK_BAD_FILE, "%s %s: %s", param->is_key ? "key" : "parameter",
                        QUOTE(param->name), problem->bytes));
}

static bosk_status adopt(const struct lookup *lookup, const struct naming *naming,
                         const struct declaration *shared) {
    struct declaration *kept =
        bosk_keep_declaration(lookup->compiler, lookup->use, shared, naming->name);
    if (!kept)
        return BOSK_OUT_OF_MEMORY;
    /* It is not in the tree's own text, nor perhaps in its file. */
    kept->spot = kept->default_spot = (struct spot){0};
    return bosk_names_put(lookup->compiler->environment, &lookup->use->adopted[naming->kind],
                          kept->name, 0)
               ? BOSK_OK
               : BOSK_OUT_OF_MEMORY;
}

static bool look_up(void *user, const struct naming *naming) {
    struct lookup *lookup = user;
    if (bosk_find_declaration(lookup->root->declared, naming->kind, naming->name,
                              !lookup->use->outer) ||
        bosk_names_find(&lookup->use->adopted[naming->kind], naming->name) != BOSK_NONE)
        return true;
    struct text problem;
    problem.length = 0;
    const struct declaration *shared =
        bosk_find_shared_declaration(lookup->root->shared, naming->kind, naming->name, &problem);
    if (!shared && problem.length == 0 && naming->kind == DECLARES_KEY &&
        property_named(properties_of(lookup->compiler), naming->name))
        return true;
    /* The compiler refuses text that cannot be a name. */
    if (!shared && naming->certainty == NAME_IS_GIVEN && bosk_is_key_name(naming->name) &&
        !lookup->compiler->top->skips_checks)
        explain_unknown(lookup, naming, &problem);
    if (problem.length > 0 && naming->certainty != NAME_IS_POSSIBLE)
        lookup->status = refuse(lookup, naming, &problem);
    if (shared && lookup->status == BOSK_OK)
        lookup->status = adopt(lookup, naming, shared);
    return lookup->status == BOSK_OK;
}

bosk_status bosk_check_names(struct compiler *compiler, struct use *use, struct site site,
                             const struct node_origin *origin) {
    struct lookup lookup = {compiler, use, draft_node(site.draft, use->tree.root), site};
    const struct declaration_table *shared = lookup.root->shared;
    if (!compiler->top->skips_checks || (shared && shared->visible.count > 0))
        bosk_visit_names(origin->params, origin->type ? &origin->type->def : NULL, look_up,
                         &lookup);
    return lookup.status;
}
