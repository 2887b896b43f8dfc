/* Saves a miner in the middle of digging, loads it in another forest, and then rolls that back. */
#include <bosk/bosk.h>

#include <stdio.h>

static bosk_answer dig(bosk_context *context) {
    uint32_t *depth = bosk_run_state(context);
    printf("%s is at depth %u.\n", (const char *)context->user, ++*depth);
    return BOSK_REPEAT;
}

static void describe_depth(bosk_state *state) {
    bosk_field(state, BOSK_FIELD_32, state->data);
}

static bosk_forest *start_game(bosk_blueprint *miner) {
    static const char file[] =
        "{\"bosk\": 1, \"trees\": {\"miner\": {\"root\": {\"type\": \"Dig\"}}}}";
    bosk_forest *forest = bosk_forest_create(NULL);
    bosk_register(forest, &(bosk_type_def){"Dig", .run_state_size = sizeof(uint32_t),
                                           .describe_run = describe_depth, .on_step = dig});
    bosk_load(forest, file, sizeof file - 1, NULL, miner);
    return forest;
}

int main(void) {
    bosk_blueprint miner;
    bosk_forest *first = start_game(&miner);
    bosk_spawn(first, miner, &(bosk_tree_def){.user = "Ada"}, NULL);
    bosk_update(first, 1);

    uint32_t size;
    bosk_save(first, BOSK_ALL_TREES);
    const void *bytes = bosk_saved_bytes(first, &size); /* For a file, say. */

    bosk_forest *second = start_game(&miner);
    bosk_snapshot *snapshot;
    if (bosk_snapshot_open(second, bytes, size, &snapshot) != BOSK_OK) {
        puts(bosk_last_error(second));
        return 1;
    }
    snapshot->trees[0].user = "Loaded Ada";
    bosk_restore(snapshot);
    bosk_snapshot_close(snapshot);

    bosk_checkpoint *checkpoint;
    bosk_checkpoint_create(second, &checkpoint);
    bosk_checkpoint_save(checkpoint);
    bosk_update(second, 1);
    bosk_update(second, 1);
    bosk_roll_back(checkpoint);

    uint64_t hashes[2];
    bosk_hash(first, BOSK_ALL_TREES, &hashes[0]);
    bosk_hash(second, BOSK_ALL_TREES, &hashes[1]);
    printf("After a rollback the forests are %s.\n", hashes[0] == hashes[1] ? "alike" : "apart");
    bosk_update(second, 1);

    bosk_forest_destroy(first);
    bosk_forest_destroy(second);
    return 0;
}
