/* Loads, runs and converts a fuzzer's input, and crashes if the result is unsound. */
#include "fuzz/harness.h"

#include "base/environment.h"

#include <stdio.h>
#include <stdlib.h>

void give_up(const bosk_forest *forest, const char *condition) {
    fprintf(stderr, "Not true: %s\nLast error: %s\n", condition, bosk_last_error(forest));
    abort();
}

bosk_forest *open_forest(void) {
    bosk_forest *forest = bosk_forest_create(&(bosk_forest_def){.step_limit = 20});
    REQUIRE(forest, host_seeds(forest));
    environment_of(forest)->splits_arenas = true;
    return forest;
}

bool worked(const bosk_forest *forest, bosk_status status) {
    const char *error = bosk_last_error(forest);
    REQUIRE(forest, status != BOSK_OUT_OF_MEMORY);
    REQUIRE(forest, status == BOSK_OK || *error);
    REQUIRE(forest, bosk_valid_utf8(error, strlen(error)) == strlen(error));
    return status == BOSK_OK;
}

struct input {
    const char *text;
    uint32_t length;
    const char *folder;
};

static bosk_status resolve(void *user, const bosk_wanted *wanted, bosk_draft *draft) {
    const struct input *input = user;
    return strstr(wanted->name, "self")
               ? bosk_draft_read(draft, input->text, input->length, NULL)
               : bosk_resolve_in_folder((void *)input->folder, wanted, draft);
}

/* Returns the draft as a Bosk file for the caller to free, or NULL if it cannot be written. */
static char *write_draft(bosk_forest *forest, bosk_draft *draft) {
    uint32_t length;
    if (!worked(forest, bosk_draft_write(draft, NULL, NULL, 0, &length)))
        return NULL;
    char *text = malloc(length + (size_t)1);
    REQUIRE(forest, bosk_draft_write(draft, NULL, text, length + 1, &length) == BOSK_OK);
    return text;
}

static void require_same_run(const char *written, uint64_t run) {
    bosk_forest *forest = open_forest();
    bosk_blueprint blueprint;
    bosk_draft *draft = bosk_draft_create(forest);
    bosk_draft_read(draft, written, (uint32_t)strlen(written), NULL);
    bosk_draft_skip_checks(draft); /* What was a warning can be an error in version 2. */
    REQUIRE(forest, bosk_compile(draft, NULL, &blueprint) == BOSK_OK);
    REQUIRE(forest, play_briefly(forest, blueprint) == run);
    bosk_forest_destroy(forest);
}

void fuzz_tree_file(const uint8_t *data, size_t size, const char *folder) {
    struct input input = {(const char *)data, (uint32_t)size, folder};
    bosk_forest *forest = open_forest();
    bosk_set_resolver(forest, resolve, &input);
    bosk_draft *draft = bosk_draft_create(forest);
    bosk_blueprint blueprint;
    worked(forest, bosk_draft_read(draft, input.text, input.length, "input"));
    bool compiled = worked(forest, bosk_compile(draft, NULL, &blueprint));
    worked(forest, bosk_draft_check(draft));
    char *written = write_draft(forest, draft);
    if (compiled) {
        REQUIRE(forest, written || strstr(bosk_last_error(forest), "would be larger"));
        uint64_t run = play_briefly(forest, blueprint);
        if (written)
            require_same_run(written, run);
    }
    free(written);
    bosk_forest_destroy(forest);
}
