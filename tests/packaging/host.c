/* Shows that a packaged build runs, with both of its parsers. */
#include <bosk/bosk.h>
#include <stdio.h>

static const char *const DOCUMENTS[] = {
    "{\"bosk\": 1, \"trees\": {\"main\": {\"root\": {\"type\": \"sequence\", \"children\": ["
    "{\"type\": \"wait\", \"params\": {\"seconds\": 1.5}}, {\"type\": \"Count\"}]}}}}",
    "<root BTCPP_format=\"4\"><BehaviorTree ID=\"main\"><Count/></BehaviorTree></root>",
};

static bosk_answer count(bosk_context *context) {
    ++*(int *)context->user;
    return BOSK_DONE;
}

int main(void) {
    int counts[2] = {0};
    bosk_forest *forest = bosk_forest_create(NULL);
    bosk_register_action(forest, "Count", count);
    for (int i = 0; i < 2; i++) {
        bosk_blueprint blueprint = 0;
        if (bosk_load(forest, DOCUMENTS[i], (uint32_t)strlen(DOCUMENTS[i]), NULL, &blueprint) < 0)
            puts(bosk_last_error(forest));
        bosk_spawn(forest, blueprint, &(bosk_tree_def){.user = &counts[i]}, NULL);
    }
    for (int frame = 0; frame < 8; frame++)
        bosk_update(forest, 0.5);
    bosk_forest_destroy(forest);
    printf("counted %d and %d\n", counts[0], counts[1]);
    return counts[0] == 2 && counts[1] == 8 ? 0 : 1;
}
