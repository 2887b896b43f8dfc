/* Turns the weights, scores or cases that stand on children into a parameter of their parent. */
#include "draft/child_values.h"

#include "base/values.h"
#include "compile/outliner.h"
#include "expr/spelling.h"

struct gathering {
    struct compiler *compiler;
    struct site parent;
    const struct child_value_kind *kind;
    bosk_value *items;
    struct item_source *sources;
    uint32_t count;
};

/* Reports an error at a child, or at its value if it has one. */
static bosk_status refuse_child(const struct gathering *gathering, bosk_draft_node child,
                                const char *cause, const char *name) {
    struct site site = {gathering->parent.draft, child};
    const struct draft_param *own = draft_node(site.draft, child)->child_value;
    if (own)
        site.spot = own->name_spot;
    return bosk_blame_site(gathering->compiler, site, BOSK_BAD_FILE, "%s %s", cause, QUOTE(name));
}

static bosk_status add_child(struct gathering *gathering, bosk_draft_node child) {
    const struct child_value_kind *kind = gathering->kind;
    const struct draft_node *node = draft_node(gathering->parent.draft, child);
    const struct draft_param *own = node->child_value;
    bosk_value item = own ? own->value : bosk_integer(1);
    if (own && own->name != kind->name)
        return refuse_child(gathering, child, "under this parent a child can only have a",
                            kind->name);
    if (!own && kind->lack == LACK_MEANS_DEFAULT)
        return node->next_sibling && !node->is_flawed
                   ? refuse_child(gathering, child,
                                  "only the last child can be the default, so this needs a",
                                  kind->name)
               : node->next_sibling ? BOSK_BAD_FILE
                                    : BOSK_OK;
    if (node->is_disabled && kind->lack != LACK_MEANS_DEFAULT)
        item = bosk_null(); /* Such a child is never tried, and its value need not be sound. */
    else if (!own && kind->lack == LACK_IS_WRONG)
        return node->is_flawed ? BOSK_BAD_FILE
                               : refuse_child(gathering, child, "under this parent a child needs a",
                                              kind->name);
    else if (kind->lack != LACK_MEANS_DEFAULT && !is_bound(&item) && item.type > BOSK_NUMBER)
        return refuse_child(gathering, child,
                            "a number, {\"key\": ...} or {\"expr\": ...} must be given as the",
                            kind->name);
    gathering->sources[gathering->count].child = child;
    gathering->items[gathering->count++] = item;
    return BOSK_OK;
}

static bosk_status add_param(struct gathering *gathering, struct node_origin *origin) {
    struct compiler *compiler = gathering->compiler;
    struct arena *arena = &compiler->blueprint->arena;
    struct draft_param *param = bosk_arena_take(arena, sizeof *param);
    if (!param ||
        !bosk_join_child_values(&compiler->scratch, gathering->items, gathering->count,
                                &param->value) ||
        !bosk_keep_value(arena, &param->value))
        return BOSK_OUT_OF_MEMORY;
    if (is_bound(&param->value) && gathering->count >= BOSK_MAX_NESTING)
        return bosk_blame_site(compiler, gathering->parent, BOSK_BAD_FILE,
                               "if a %s comes from a key or an expression, there must be fewer "
                               "than %d children",
                               gathering->kind->name, BOSK_MAX_NESTING);
    size_t start = strlen("[");
    for (uint32_t i = 0; i < gathering->count && is_bound(&param->value); i++) {
        gathering->sources[i].start = (uint32_t)start;
        start += bosk_length_as_expression(&gathering->items[i]) + strlen(", ");
    }
    param->name = gathering->kind->list;
    param->items = gathering->sources;
    struct draft_param **link = &origin->params;
    while (*link)
        link = &(*link)->next;
    *link = param;
    return BOSK_OK;
}

static bosk_status gather(struct gathering *gathering, struct node_origin *origin) {
    struct compiler *compiler = gathering->compiler;
    const bosk_draft *draft = gathering->parent.draft;
    const struct draft_node *parent = draft_node(draft, gathering->parent.node);
    const size_t count = parent->child_count;
    gathering->items = bosk_arena_take(&compiler->scratch, count * sizeof *gathering->items);
    gathering->sources =
        bosk_arena_take(&compiler->blueprint->arena, (count + 1) * sizeof *gathering->sources);
    if (!gathering->items || !gathering->sources)
        return BOSK_OUT_OF_MEMORY;
    bosk_status first = BOSK_OK;
    for (bosk_draft_node child = parent->first_child; child;
         child = draft_node(draft, child)->next_sibling) {
        const bosk_status status = add_child(gathering, child);
        if (bosk_go_on(compiler, status) != BOSK_OK)
            return status;
        first = first == BOSK_OK ? status : first;
    }
    /* After an error the list is short, but the names in it can still be checked. */
    const bosk_status added = add_param(gathering, origin);
    return added == BOSK_OK ? first : added;
}

bosk_status bosk_gather_child_values(struct compiler *compiler, struct site site,
                                     struct node_origin *origin) {
    const bosk_type_def *def = &origin->type->def;
    const bool is_built_in = origin->type->index < compiler->environment->registry->built_in_count;
    bosk_draft_node child = draft_node(site.draft, site.node)->first_child;
    while (child && !draft_node(site.draft, child)->child_value)
        child = draft_node(site.draft, child)->next_sibling;
    const char *given = child ? draft_node(site.draft, child)->child_value->name : NULL;
    struct gathering gathering = {compiler, site};
    if (given || (origin->is_strict && is_built_in))
        gathering.kind = bosk_child_value_kind_of(def);
    if (given && bosk_takes_child_values(def, bosk_child_value_kind(given)))
        gathering.kind = bosk_child_value_kind(given);
    if (!gathering.kind)
        return given ? refuse_child(&gathering, child, "its parent has no use for a", given)
                     : BOSK_OK;
    const struct draft_param *list = param_named(origin->params, gathering.kind->list);
    if (!list)
        return gather(&gathering, origin);
    site.spot = list->name_spot;
    if (given)
        return bosk_blame_site(compiler, site, BOSK_BAD_FILE,
                               "it has %s, so its children cannot have a %s too", QUOTE(list->name),
                               QUOTE(given));
    return is_bound(&list->value)
               ? BOSK_OK
               : bosk_blame_site(compiler, site, BOSK_BAD_FILE,
                                 "in place of the list %s, each child has its own %s",
                                 QUOTE(list->name), QUOTE(gathering.kind->name));
}
