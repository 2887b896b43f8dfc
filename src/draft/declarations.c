/* Keeps tables of declarations, and finds the one that a name means. */
#include "draft/draft_data.h"
#include "keys/names.h"

const char *bosk_declared_kind_name(enum declared_kind kind) {
    return kind == DECLARES_KEY ? "key" : kind == DECLARES_SIGNAL ? "signal" : "enum";
}

struct declaration_table *bosk_make_declaration_table(bosk_draft *draft) {
    struct declaration_table *table = bosk_arena_take(&draft->arena, sizeof *table);
    if (!table)
        return NULL;
    table->next = draft->tables;
    return draft->tables = table;
}

void bosk_free_declaration_table(struct environment *environment, struct declaration_table *table) {
    bosk_release(environment, (void *)table->items.items);
    bosk_release(environment, (void *)table->visible.items);
    for (int kind = 0; kind < DECLARED_KIND_COUNT; kind++)
        bosk_names_free(environment, &table->by_name[kind]);
}

bool bosk_add_declaration(struct environment *environment, struct declaration_table *table,
                          struct declaration *declaration) {
    struct names *by_name = &table->by_name[declaration->kind];
    const uint32_t count = table->items.count;
    declaration->is_repeated = bosk_names_find(by_name, declaration->name) != BOSK_NONE;
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers. */
    if (!RESERVE(environment, table->items, count + 1) ||
        (!declaration->is_repeated &&
         !bosk_names_put(environment, by_name, declaration->name, count)))
        return false;
    *(count > 0 ? &table->items.items[count - 1]->next : &table->first) = declaration;
    table->items.items[table->items.count++] = declaration;
    return true;
}

static const struct declaration *find_exactly(const struct declaration_table *table,
                                              enum declared_kind kind, const char *name) {
    const uint32_t index = table ? bosk_names_find(&table->by_name[kind], name) : BOSK_NONE;
    return index == BOSK_NONE ? NULL : table->items.items[index];
}

const struct declaration *bosk_find_declaration(const struct declaration_table *table,
                                                enum declared_kind kind, const char *name,
                                                bool is_outermost) {
    const struct declaration *found = find_exactly(table, kind, name);
    const size_t prefix = found || kind != DECLARES_KEY ? 0 : bosk_prefix_length(name);
    if (prefix == 0)
        return found;
    found = find_exactly(table, kind, name + prefix);
    if (!found)
        return NULL;
    const char first = (char)(found->scope == BOSK_SCOPE_BOARD                  ? 'b'
                              : found->scope == BOSK_SCOPE_FOREST               ? 'f'
                              : found->scope == BOSK_SCOPE_TREE || is_outermost ? '@'
                                                                                : '\0');
    return *name == first ? found : NULL;
}

const struct declaration *bosk_find_shared_declaration(const struct declaration_table *file,
                                                       enum declared_kind kind, const char *name,
                                                       struct text *problem) {
    const struct declaration *found = NULL;
    const char *found_in = "";
    for (uint32_t i = 0; file && i < file->visible.count; i++) {
        const struct declaration_table *table = file->visible.items[i];
        const struct declaration *other = bosk_find_declaration(table, kind, name, false);
        if (other && found) {
            if (problem)
                bosk_append(problem, "the %s %s is declared both in %s and in %s",
                            bosk_declared_kind_name(kind), QUOTE(name),
                            *found_in ? QUOTE(found_in) : "this file", QUOTE(table->file));
            break;
        }
        if (other) {
            found = other;
            found_in = table->file;
        }
    }
    return found;
}
