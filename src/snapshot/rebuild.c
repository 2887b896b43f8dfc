/* A run that a patch ends must be interrupted as it would be by a reload, with the parameters and
 * the keys that it had. So a snapshot holds the parameters and declarations of each blueprint whose
 * nodes hear of interrupts, and a restore that ends such a run compiles that blueprint again. The
 * tree comes back on it, and then moves to the present one as in any reload. */
#include "base/values.h"
#include "catalog/catalog.h"
#include "compile/outline.h"
#include "forest/blueprints.h"
#include "snapshot/decode.h"
#include "snapshot/encode.h"
#include "types/parameter.h"

/* The forms of a parameter. */
enum {
    PARAM_IS_PASSED = 1 << 0,
    PARAM_FROM_KEY = 1 << 1,
    PARAM_FROM_EXPRESSION = 1 << 2,
    PARAM_ALL = (1 << 3) - 1
};

/* The outline has a guard's test and a subtree's tree written out, so they need no parameter. */
static bool is_needed(const struct line *line, const struct draft_param *param) {
    const struct node_type *type = line->origin->type;
    if (param->is_key)
        return line->callee;
    return type->plain.flow == FLOW_SUBTREE
               ? strcmp(param->name, "share") == 0
               : !implies_test(type) || strcmp(param->name, type->def.params->name) != 0;
}

static void put_params(struct writer *out, const struct line *line) {
    for (const struct draft_param *param = line->origin->params; param; param = param->next) {
        if (!is_needed(line, param) || !*param->name)
            continue;
        put_text(out, param->name);
        bosk_put_number(
            out, (param->is_key ? PARAM_IS_PASSED : 0U) |
                     (param->value.type == BOSK_FROM_KEY ? PARAM_FROM_KEY : 0U) |
                     (param->value.type == BOSK_FROM_EXPRESSION ? PARAM_FROM_EXPRESSION : 0U));
        if (is_bound(&param->value))
            put_text(out, param->value.string);
        else
            bosk_put_value(out, &param->value);
    }
    put_text(out, "");
}

/* Declarations are saved without their types, since the values will have the new types already. */
static void put_declarations(struct writer *out, const struct node_origin *root) {
    for (const struct declaration *key = root ? root->declarations : NULL; key; key = key->next) {
        if (key->kind != DECLARES_KEY)
            continue;
        put_text(out, key->name);
        bosk_put_number(out, key->scope);
        bosk_put_value(out, &key->default_value);
    }
    put_text(out, "");
}

void bosk_put_outline(struct writer *out, const struct blueprint *blueprint) {
    struct writer outline = {out->environment};
    for (uint32_t i = 0; blueprint->hooks & ENDING_HOOKS && i < blueprint->node_count; i++) {
        const struct line *line = &blueprint->outline[i];
        if (i == 0 || line->origin->type->plain.flow == FLOW_SUBTREE)
            put_declarations(&outline, i == 0 ? line->origin : line->callee);
        put_params(&outline, line);
    }
    fail_to_write(out, outline.status);
    bosk_put_sized(out, outline.bytes.items, outline.bytes.count);
    bosk_release(out->environment, outline.bytes.items);
}

const struct node_type *bosk_saved_type(const bosk_forest *forest, const struct digest *digest) {
    const struct registry *registry = forest->environment.registry;
    if (digest->is_built_in)
        return bosk_built_in_type(registry, digest->type);
    const uint32_t index = bosk_names_find(&registry->by_name, digest->type);
    return index == BOSK_NONE ? NULL : registry->types.items[index];
}

struct rebuilder {
    bosk_draft *draft;
    struct reader reader;
    const char *name;       /* The name of the saved blueprint. */
    bosk_draft_node *heads; /* For each saved node, the draft's node that takes its children. */
    uint32_t *counterparts; /* Each saved node's own index, or BOSK_NONE if its type is gone. */
};

static void read_declarations(struct rebuilder *rebuilder, bosk_draft_node root) {
    struct reader *reader = &rebuilder->reader;
    for (const char *name; *(name = bosk_get_text(reader));) {
        bosk_key_def def = {name, .scope = get_32(reader, BOSK_SCOPE_AGENT, "a key's scope")};
        def.default_value = bosk_get_value(reader);
        bosk_draft_declare(rebuilder->draft, root, &def);
    }
}

/* Gives a node those of its saved parameters that its type still has. */
static void read_params(struct rebuilder *rebuilder, bosk_draft_node node,
                        const struct node_type *type) {
    struct reader *reader = &rebuilder->reader;
    for (const char *name; *(name = bosk_get_text(reader));) {
        const uint32_t form = get_32(reader, PARAM_ALL, "a parameter");
        const bosk_value value = form & PARAM_FROM_KEY ? bosk_from_key(bosk_get_text(reader))
                                 : form & PARAM_FROM_EXPRESSION
                                     ? bosk_from_expression(bosk_get_text(reader))
                                     : bosk_get_value(reader);
        if (form & PARAM_IS_PASSED)
            bosk_draft_pass(rebuilder->draft, node, name, &value);
        else if (type &&
                 bosk_find_param(type->def.params, type->def.param_count, name) != BOSK_NONE)
            bosk_draft_set(rebuilder->draft, node, name, &value);
    }
}

/* Plain flow stands in for a type that the game no longer has. */
static const char *stand_in_for(const struct digest *digest, uint32_t index) {
    return index == 0 ? "root" : digest->child_count > 0 ? "sequence" : "condition";
}

static void rebuild_node(struct rebuilder *rebuilder, const struct digest *digest, uint32_t index) {
    bosk_draft *draft = rebuilder->draft;
    const struct node_type *type = bosk_saved_type(draft->forest, digest);
    const char *type_name = type ? digest->type : stand_in_for(digest, index);
    const bosk_draft_node node =
        index == 0 ? bosk_draft_add_tree(draft, rebuilder->name)
                   : bosk_draft_add(draft, rebuilder->heads[digest->parent], type_name);
    if (!node)
        return;
    rebuilder->heads[index] = node;
    rebuilder->counterparts[index] = type ? index : BOSK_NONE;
    bosk_draft_set_label(draft, node, BOSK_LABEL_TYPE, type_name);
    draft_node(draft, node)->is_built_in = digest->is_built_in || !type;
    if (index > 0) {
        bosk_draft_set_label(draft, node, BOSK_LABEL_NAME, digest->name);
        bosk_draft_set_label(draft, node, BOSK_LABEL_ID, digest->id);
    }
    if (!type && digest->child_count == 0)
        bosk_draft_set_string(draft, node, "if", "false");
    if (digest->is_subtree) {
        struct text name = {0};
        bosk_append(&name, "%u in %s", index, QUOTE(rebuilder->name));
        bosk_draft_set_string(draft, node, "tree", name.bytes);
        rebuilder->heads[index] = bosk_draft_add_tree(draft, name.bytes);
    }
    if (index == 0 || digest->is_subtree)
        read_declarations(rebuilder, rebuilder->heads[index]);
    read_params(rebuilder, node, type);
}

/* Makes the rebuilt blueprint an older version of the one that its trees are to run. */
static bosk_status adopt(bosk_forest *forest, struct layout *layout, struct blueprint *rebuilt,
                         const uint32_t *counterparts) {
    const struct matching *matching = &layout->move.matching;
    const uint32_t count = layout->summary.node_count;
    if (rebuilt->node_count != count)
        return bosk_fail(&forest->environment, BOSK_BAD_FILE,
                         "its nodes do not form the same tree");
    rebuilt->counterparts = bosk_arena_take(&rebuilt->arena, count * sizeof(uint32_t));
    if (!rebuilt->counterparts || !bosk_match_summary(forest, &layout->rebuilding.matching,
                                                      &layout->summary, rebuilt, counterparts))
        return BOSK_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < count; i++) {
        const struct node *fresh = counterpart(matching, i);
        const bool is_same = fresh && fresh->type == rebuilt->nodes[i].type;
        rebuilt->counterparts[i] = is_same ? fresh->index : BOSK_NONE;
    }
    rebuilt->is_preview = true;
    rebuilt->successor = pool_of(forest, matching->to)->blueprint;
    layout->rebuilding.matching.is_edit = true;
    layout->rebuilding.old_loops = layout->move.old_loops;
    layout->rebuilt = rebuilt;
    return BOSK_OK;
}

bosk_status bosk_rebuild_layout(struct decoder *decoder, struct layout *layout) {
    bosk_forest *forest = decoder->forest;
    const struct summary *summary = &layout->summary;
    const size_t size = summary->node_count * sizeof(uint32_t);
    struct rebuilder rebuilder = {bosk_draft_create(forest),
                                  {decoder->reader.start, layout->outline,
                                   layout->outline + layout->outline_size, &decoder->arena},
                                  decoder->contents.shown.blueprints[layout->base].name,
                                  bosk_arena_take(&decoder->arena, size),
                                  bosk_arena_take(&decoder->arena, size)};
    bosk_draft *draft = rebuilder.draft;
    bosk_status status =
        draft && rebuilder.heads && rebuilder.counterparts ? BOSK_OK : BOSK_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < summary->node_count && status == BOSK_OK; i++) {
        rebuild_node(&rebuilder, &summary->digests[i], i);
        status = is_ok(&rebuilder.reader) ? bosk_draft_status(draft) : rebuilder.reader.status;
    }
    bosk_blueprint handle = 0;
    if (status == BOSK_OK) {
        bosk_draft_skip_checks(draft);
        bosk_draft_set_loops(draft, rebuilder.heads[0], layout->move.old_loops);
        status = bosk_compile_quietly(draft, rebuilder.name, &handle);
    }
    bosk_draft_destroy(draft);
    if (status == BOSK_OK)
        status = adopt(forest, layout, bosk_find_version(forest, handle)->blueprint,
                       rebuilder.counterparts);
    if (status != BOSK_OK && handle) {
        bosk_find_version(forest, handle)->is_to_be_freed = true;
        bosk_free_marked_pools(forest);
    }
    return status;
}

void bosk_free_rebuilt(bosk_forest *forest) {
    for (uint32_t i = 0; i < forest->catalog->pools.count; i++) {
        struct tree_pool *pool = &forest->catalog->pools.items[i];
        pool->is_to_be_freed =
            pool->blueprint && is_rebuilt(pool->blueprint) && pool->tree_count == 0;
    }
    bosk_free_marked_pools(forest);
}
