/* Makes and frees a tree's extras. */
#include "tree/extras.h"

struct extras *bosk_need_extras(struct environment *environment, struct tree *tree) {
    if (!tree->extras)
        tree->extras = bosk_allocate(environment, sizeof *tree->extras);
    return tree->extras;
}

bool bosk_name_tree(struct environment *environment, char **to, const char *name) {
    bosk_release(environment, *to);
    *to = name ? bosk_allocate(environment, strlen(name) + 1) : NULL;
    if (*to)
        memcpy(*to, name, strlen(name) + 1);
    return *to || !name;
}

void bosk_empty_extras(struct environment *environment, struct extras *extras) {
    bosk_store_free(environment, &extras->keys);
    bosk_signal_queue_free(environment, &extras->signals);
    bosk_signal_queue_free(environment, &extras->latest);
    bosk_release(environment, extras->name);
    bosk_release(environment, extras->reported);
}

void bosk_free_extras(struct environment *environment, struct extras *extras) {
    if (extras)
        bosk_empty_extras(environment, extras);
    bosk_release(environment, extras);
}
