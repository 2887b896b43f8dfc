/* Gives each key's name a number, and reads the prefix that chooses its scope. */
#include "keys/names.h"

#include "base/hash.h"

static const char *const PREFIXES[SCOPE_SIGNAL] = {"", "@", "board.", "forest.", "node."};

static uint32_t prefix_of(const char *spelling) {
    for (uint32_t scope = SCOPE_TREE; scope < SCOPE_SIGNAL; scope++)
        if (*spelling == *PREFIXES[scope] &&
            strncmp(spelling, PREFIXES[scope], strlen(PREFIXES[scope])) == 0)
            return scope;
    return SCOPE_NEAREST;
}

size_t bosk_prefix_length(const char *spelling) {
    return strlen(PREFIXES[prefix_of(spelling)]);
}

bosk_key bosk_find_key(const struct key_names *names, const char *spelling) {
    uint32_t scope = prefix_of(spelling);
    uint32_t number = bosk_names_find(&names->by_spelling, spelling + strlen(PREFIXES[scope]));
    return number == BOSK_NONE ? 0 : in_scope(number, scope);
}

bool bosk_is_key_name(const char *spelling) {
    const char *bare = spelling + bosk_prefix_length(spelling);
    return *bare && prefix_of(bare) == SCOPE_NEAREST &&
           bosk_valid_utf8(bare, strlen(bare)) == strlen(bare);
}

bool bosk_is_bare_key_name(const char *spelling) {
    return prefix_of(spelling) == SCOPE_NEAREST && bosk_is_key_name(spelling);
}

static bosk_key add_name(struct key_names *names, const char *spelling) {
    struct environment *environment = names->arena.environment;
    uint32_t scope = prefix_of(spelling);
    const char *bare = spelling + strlen(PREFIXES[scope]);
    if (!bosk_is_key_name(spelling)) {
        bosk_fail(environment, BOSK_BAD_ARGUMENT, "%s is not a name for a key", QUOTE(spelling));
        return 0;
    }
    const char *copy = bosk_arena_string(&names->arena, bare);
    uint32_t number = names->names.count + 1;
    if (!copy || !RESERVE(environment, names->names, number) ||
        !bosk_names_put(environment, &names->by_spelling, copy, number))
        return 0;
    names->names.items[names->names.count++] = (struct key_name){{copy}, bosk_mix_string(0, copy)};
    return in_scope(number, scope);
}

bosk_key bosk_intern_key(struct key_names *names, const char *spelling) {
    bosk_key key = bosk_find_key(names, spelling);
    if (!key)
        key = add_name(names, spelling);
    if (!key)
        return 0;
    const char **known = &name_of_key(names, key)->spellings[scope_of(key)];
    if (!*known)
        *known = bosk_arena_string(&names->arena, spelling);
    return *known ? key : 0;
}

const char *bosk_spell_key(const struct key_names *names, bosk_key key) {
    if (!is_key(names, key))
        return "";
    const char *const *spellings = name_of_key(names, key)->spellings;
    bool prefixed = scope_of(key) > SCOPE_TREE && scope_of(key) < SCOPE_SIGNAL;
    return spellings[prefixed && spellings[scope_of(key)] ? scope_of(key) : SCOPE_NEAREST];
}

void bosk_key_names_free(struct key_names *names) {
    bosk_names_free(names->arena.environment, &names->by_spelling);
    bosk_release(names->arena.environment, names->names.items);
    bosk_arena_free(&names->arena);
}
