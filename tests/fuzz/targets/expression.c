/* The input is run as a script and as a test that is waited for, over keys of every type. */
#include "fuzz/harness.h"

static void declare_keys(bosk_draft *draft, bosk_draft_node root) {
    const bosk_value items[] = {bosk_integer(1), bosk_string("two"), bosk_list(NULL, 0)};
    const bosk_key_def keys[] = {
        {"i", .default_value = bosk_integer(INT64_MAX), .type = BOSK_INTEGER},
        {"n", .default_value = bosk_number(-2.5)},
        {"t", .default_value = bosk_boolean(1)},
        {"s", .default_value = bosk_string("12")},
        {"v", .default_value = bosk_vector(1, 2, 3e38F)},
        {"h", .default_value = bosk_handle(UINT64_MAX)},
        {"l", .default_value = bosk_list(items, 3)},
    };
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        bosk_draft_declare(draft, root, &keys[i]);
}

static void fuzz_param(bosk_forest *forest, const char *type, const char *param, bosk_value text) {
    bosk_draft *draft = bosk_draft_create(forest);
    bosk_draft_node root = bosk_draft_add_tree(draft, "main");
    bosk_blueprint blueprint;
    declare_keys(draft, root);
    bosk_draft_set(draft, bosk_draft_add(draft, root, type), param, &text);
    if (worked(forest, bosk_compile(draft, NULL, &blueprint)))
        play_briefly(forest, blueprint);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    bosk_forest *forest = open_forest();
    const bosk_value text = bosk_string_of((const char *)data, (uint32_t)size);
    fuzz_param(forest, "script", "code", text);
    fuzz_param(forest, "wait_until", "if", text);
    bosk_forest_destroy(forest);
    return 0;
}
