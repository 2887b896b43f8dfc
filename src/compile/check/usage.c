/* Finds keys and signals whose uses do not meet, as when one is written and never read. In a tree
 * that need not declare its names, that is all that shows a slip. */
#include "compile/check/checker.h"

#include "draft/naming.h"

enum {
    SHORTEST_SLIP = 4,  /* Shorter names that differ by one letter are mostly both meant. */
    TRIES_FOR_EACH = 32 /* For each slot, so many pairs of names may be compared. */
};

struct review {
    struct checker *checker;
    struct compiler *compiler;
    struct map vague_names; /* The numbers of the names in text of unknown meaning. */
    uint64_t tries_left;
    bool declares_keys; /* The outermost tree declares keys, by its author's hand. */
};

static bool note_vague_name(void *user, const struct naming *naming) {
    struct review *review = user;
    const uint32_t name = (uint32_t)bosk_find_key(review->compiler->target.key_names, naming->name);
    return !name || bosk_map_put(review->compiler->environment, &review->vague_names, name, review);
}

/* Text for a parameter of unknown type may name anything, and so may a node that has an error. */
static bool find_vague_names(struct review *review) {
    const struct compiler *compiler = review->compiler;
    for (const struct ignored_param *each = compiler->ignored; each; each = each->next)
        if (!each->expression &&
            !note_vague_name(review, &(struct naming){.name = each->param->value.string}))
            return false;
    for (uint32_t i = 0; i < compiler->lines.count && compiler->status != BOSK_OK; i++) {
        const struct line *line = &compiler->lines.items[i];
        const struct node_origin *origin = line->origin;
        review->checker->hides_names |=
            is_placeholder(origin) || (origin->type->plain.flow == FLOW_SUBTREE && line->is_flawed);
        if (line->is_flawed &&
            !bosk_visit_names(origin->params, &origin->type->def, note_vague_name, review))
            return false;
    }
    return true;
}

static struct usage *usage_of(const struct review *review, const struct slot *slot) {
    return &review->checker->usages[slot->index];
}

static const struct declaration *declaration_of(const struct review *review,
                                                const struct slot *slot) {
    return review->compiler->slot_declarations.items[slot->index];
}

static const struct node_origin *origin_at(const struct review *review, struct occurrence at) {
    return review->compiler->lines.items[at.node].origin;
}

static char lower(char letter) {
    return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

static bool is_alike(const char *left, const char *right) {
    while (*left && lower(*left) == lower(*right))
        left++, right++;
    return *left == *right;
}

/* Returns whether the letter only tells apart names of one series, as in goal2, pos_x or pointB. */
static bool counts_a_series(const char *name, size_t at) {
    const bool is_alone =
        (at == 0 || name[at - 1] == '_' || lower(name[at]) != name[at]) &&
        (!name[at + 1] || name[at + 1] == '_' || lower(name[at + 1]) != name[at + 1]);
    return (name[at] >= '0' && name[at] <= '9') || is_alone;
}

/* Returns whether two names differ only as a slip of the fingers would make them: by case, by one
 * letter, or by two neighbours that are swapped. */
static bool is_slip(const char *left, const char *right) {
    const size_t lengths[] = {strlen(left), strlen(right)};
    const char *longer = lengths[0] >= lengths[1] ? left : right;
    const char *shorter = longer == left ? right : left;
    if (lengths[0] + 1 < lengths[1] || lengths[1] + 1 < lengths[0] ||
        lengths[longer != left] < SHORTEST_SLIP || strcmp(left, right) == 0)
        return false;
    size_t at = 0;
    while (longer[at] && lower(longer[at]) == lower(shorter[at]))
        at++;
    if (!longer[at])
        return true;
    if (counts_a_series(longer, at))
        return false;
    if (lengths[0] != lengths[1])
        return is_alike(longer + at + 1, shorter + at);
    return is_alike(left + at + 1, right + at + 1) ||
           (left[at] == right[at + 1] && left[at + 1] == right[at] &&
            is_alike(left + at + 2, right + at + 2));
}

/* A tree may well use both a name and its plural. */
static bool is_plural(const char *name, const char *singular) {
    const size_t length = strlen(singular);
    return strncmp(name, singular, length) == 0 && strcmp(name + length, "s") == 0;
}

static const char *bare_name(const struct slot *slot) {
    return slot->name + bosk_prefix_length(slot->name);
}

/* Returns whether the tree gives a key its values, or takes a signal. */
static bool is_provided(const struct review *review, const struct slot *slot) {
    const struct usage *usage = usage_of(review, slot);
    return declaration_of(review, slot) || usage->writes > 0 || usage->is_given ||
           usage->is_vague || usage->is_taken || slot->is_passed;
}

/* Returns the slot that a name which is used in only one way is probably a slip of, or NULL. */
static const struct slot *find_meant(struct review *review, const struct slot *slot) {
    const struct usage *usage = usage_of(review, slot);
    const bool is_signal = scope_of(slot->key) == SCOPE_SIGNAL;
    for (const struct slot *other = review->compiler->blueprint->slots; other && review->tries_left;
         other = other->next, review->tries_left--) {
        struct usage *others = usage_of(review, other);
        const bool completes = usage->reads > 0
                                   ? is_provided(review, other) || others->reads > usage->reads
                                   : others->reads > 0 || declaration_of(review, other);
        if (!completes || (scope_of(other->key) == SCOPE_SIGNAL) != is_signal ||
            !is_slip(slot->name, other->name) || is_plural(slot->name, other->name) ||
            is_plural(other->name, slot->name))
            continue;
        others->is_suspect = true;
        return other;
    }
    return NULL;
}

/* Returns the name of the property that a key which is only read is probably a slip of, or NULL. */
static const char *find_meant_property(struct review *review, const struct slot *slot) {
    const struct property_table *table = properties_of(review->compiler);
    if (!slot->is_own || usage_of(review, slot)->reads == 0 ||
        !bosk_may_guess(review->compiler, table->list.count))
        return NULL;
    for (uint32_t i = 0; i < table->list.count; i++)
        if (is_slip(slot->name, table->list.items[i]->def.name))
            return table->list.items[i]->def.name;
    return NULL;
}

/* Returns whether it warned of an undeclared name that is read or written, but not both. */
static bool warn_of_slip(struct review *review, const struct slot *slot) {
    const struct usage *usage = usage_of(review, slot);
    const struct occurrence at = usage->reads > 0 ? usage->first_read : usage->first_write;
    const bool is_lone = usage->reads > 0 ? !is_provided(review, slot) : usage->writes > 0;
    if (!is_lone || declaration_of(review, slot) || origin_at(review, at)->is_strict)
        return false;
    const struct slot *other = find_meant(review, slot);
    const char *meant = other ? other->name : find_meant_property(review, slot);
    if (meant)
        bosk_warn_at(review->checker, at, "unknown %s %s; did you mean %s?",
                     scope_of(slot->key) == SCOPE_SIGNAL ? "signal" : "key", QUOTE(slot->name),
                     QUOTE(meant));
    return meant != NULL;
}

static void review_signal(struct review *review, const struct slot *slot) {
    const struct usage *usage = usage_of(review, slot);
    if (slot->is_tested && !usage->is_taken && !slot->lifetime && !review->checker->has_slots &&
        (declaration_of(review, slot) || !origin_at(review, usage->first_read)->is_strict))
        bosk_warn_at(review->checker, usage->first_read,
                     "the signal %s is tested but never taken, so once it has come the test stays "
                     "true; take it with \"wait_signal\", or let it expire",
                     QUOTE(slot->name));
}

/* The host can neither read nor write such a key. */
static bool is_private(const struct slot *slot) {
    return scope_of(slot->key) >= SCOPE_PRIVATE;
}

static void review_read_key(struct review *review, const struct slot *slot) {
    const struct usage *usage = usage_of(review, slot);
    const struct node_origin *origin = origin_at(review, usage->first_read);
    if (usage->writes > 0 || usage->is_given || slot->is_passed)
        return;
    if (slot->is_own && property_named(properties_of(review->compiler), slot->name)) {
        bosk_warn_at(review->checker, usage->first_read,
                     "the key %s hides the property of that name; to read the property, declare "
                     "it with \"scope\": \"agent\"",
                     QUOTE(slot->name));
        return;
    }
    if (slot->first_value.type || (origin->is_strict && !declaration_of(review, slot)))
        return;
    /* A subtree may declare a key that it need not be passed. */
    const bool has_namesake =
        bosk_map_find(&review->compiler->blueprint->keys, in_scope(slot->key, SCOPE_TREE));
    if (is_private(slot) && (has_namesake || !declaration_of(review, slot)) && !origin->is_imported)
        bosk_warn_at(review->checker, usage->first_read, "the key %s is read but never set%s",
                     QUOTE(slot->name),
                     has_namesake ? "; it is private here, so pass or share the tree's key" : "");
    else if (scope_of(slot->key) == SCOPE_TREE && review->declares_keys && usage->reads == 1 &&
             !declaration_of(review, slot))
        bosk_warn_at(review->checker, usage->first_read,
                     "unknown key %s, which is neither declared nor used elsewhere; text goes in "
                     "'single quotes'",
                     QUOTE(slot->name));
}

static void review_written_key(struct review *review, const struct slot *slot) {
    const struct usage *usage = usage_of(review, slot);
    const struct declaration *declared = declaration_of(review, slot);
    const struct node_origin *origin = origin_at(review, usage->first_write);
    if (!slot->is_own || review->checker->has_slots || origin->is_imported)
        return;
    /* Only a strict tree can tell a key that is for its host from one that is for nothing. */
    if (origin->is_strict ? declared && !declared->is_output : is_private(slot) && !declared)
        bosk_warn_at(review->checker, usage->first_write, "the key %s is written but never read%s",
                     QUOTE(slot->name),
                     origin->is_strict ? "; if it is for the game, declare it with \"output\": true"
                                       : "");
}

static bool is_vague(const struct review *review, const struct slot *slot) {
    return usage_of(review, slot)->is_vague ||
           (review->vague_names.count > 0 &&
            bosk_map_find(&review->vague_names, (uint32_t)slot->key));
}

static bool is_used(const struct review *review, const struct slot *slot) {
    return usage_of(review, slot)->reads + usage_of(review, slot)->writes > 0 ||
           is_vague(review, slot);
}

/* A key that no node names may be the game's, so it is a slip only if a near name is used. */
static void review_declaration(struct review *review, const struct declaration *declared) {
    struct compiler *compiler = review->compiler;
    const bosk_key key =
        outside_subtrees(bosk_find_key(compiler->target.key_names, declared->name));
    const struct slot *slot = bosk_map_find(&compiler->blueprint->keys, key);
    if (declared->kind != DECLARES_KEY || !slot || is_used(review, slot) || declared->is_output)
        return;
    for (const struct slot *other = compiler->blueprint->slots; other && review->tries_left;
         other = other->next, review->tries_left--) {
        if (scope_of(other->key) == SCOPE_SIGNAL || !is_used(review, other) ||
            !is_slip(bare_name(slot), bare_name(other)))
            continue;
        struct site site = site_of_line(compiler, 0);
        struct text cause = {0};
        site.spot = declared->spot;
        bosk_append(&cause, "the key %s is declared but never used; did you mean %s?",
                    QUOTE(declared->name), QUOTE(bare_name(other)));
        if (!bosk_report_warning(compiler, site, cause.bytes))
            run_out_of_memory(review->checker);
        return;
    }
}

static void review_passed_key(struct review *review, const struct slot *slot) {
    const struct declaration *declared = declaration_of(review, slot);
    const struct occurrence at = {slot->name, owner_of_key(slot->key), BOSK_NONE, BOSK_NONE, true};
    if (declared && (declared->scope == BOSK_SCOPE_BOARD || declared->scope == BOSK_SCOPE_FOREST))
        bosk_warn_at(review->checker, at,
                     "passing a value for %s cuts the subtree off from the shared key of that name",
                     QUOTE(slot->name));
}

static void review_slot(struct review *review, const struct slot *slot) {
    const struct usage *usage = usage_of(review, slot);
    if (slot->is_passed || usage->is_given)
        review_passed_key(review, slot);
    if (is_vague(review, slot) || usage->is_suspect || warn_of_slip(review, slot) ||
        review->checker->hides_names)
        return;
    if (scope_of(slot->key) == SCOPE_SIGNAL)
        review_signal(review, slot);
    else if (usage->reads > 0)
        review_read_key(review, slot);
    else if (usage->writes > 0)
        review_written_key(review, slot);
}

void bosk_check_usage(struct checker *checker) {
    struct compiler *compiler = checker->compiler;
    const struct line *root = compiler->lines.items;
    /* A subtree is reviewed in the trees that use it, where its keys meet theirs. */
    if (compiler->is_part || !compiler->blueprint->slots)
        return;
    struct review review = {checker, compiler};
    review.tries_left = TRIES_FOR_EACH * (uint64_t)compiler->slot_declarations.count;
    review.declares_keys =
        root->origin->declarations && compiler->lines.count > 1 && !root[1].origin->is_imported;
    if (!find_vague_names(&review))
        run_out_of_memory(checker);
    /* Of two names that are slips of each other, the one that is read is the one to report. */
    for (int reads = 1; reads >= 0; reads--)
        for (const struct slot *slot = compiler->blueprint->slots;
             slot && checker->status == BOSK_OK; slot = slot->next)
            if ((usage_of(&review, slot)->reads > 0) == reads)
                review_slot(&review, slot);
    for (const struct declaration *each = root->origin->declarations;
         each && root->origin->is_strict && compiler->status == BOSK_OK &&
         checker->status == BOSK_OK;
         each = each->next)
        review_declaration(&review, each);
    bosk_map_free(compiler->environment, &review.vague_names);
}
