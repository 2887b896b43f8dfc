/* The built-in types that the compiler turns into jumps. */
#include "types/registry.h"

static const bosk_param_def GUARD_PARAMS[] = {
    [GUARD_IF] = {"if", "The test. Without it, the first of two children is the test.",
                  .type = BOSK_EXPRESSION},
    [GUARD_INVERT] = {"invert", "Lets the child run when the test fails.", .type = BOSK_BOOLEAN,
                      .flags = BOSK_FIXED},
    [GUARD_ABORT] = {"abort",
                     "What to interrupt when the test's answer changes: its own child, when it "
                     "shuts; later children of the selectors above it, when it opens; or both.",
                     "none|self|lower|both", BOSK_CHOICE, BOSK_FIXED},
    [GUARD_SIGNAL] = {"signal", "Tests again when this signal arrives.", .type = BOSK_SIGNAL,
                      .flags = BOSK_FIXED | BOSK_WATCHED},
    [GUARD_POLL] = {"poll",
                    "Tests again at this interval, in seconds; 0 is every frame. That is also the "
                    "default for a test that could change with no key or signal to tell of it.",
                    .type = BOSK_NUMBER, .flags = BOSK_FIXED | BOSK_OPTIONAL | BOSK_NOT_NEGATIVE},
    [GUARD_ONLY_POLL] = {"only_poll",
                         "Waits for the next poll, even when a key that the test reads changes.",
                         .type = BOSK_BOOLEAN, .flags = BOSK_FIXED},
    [GUARD_RETRIGGER] = {"retrigger",
                         "Whenever it tests again, takes the test to have failed just before. So "
                         "one target in place of another aborts too.",
                         .type = BOSK_BOOLEAN, .flags = BOSK_FIXED},
    [GUARD_RESTART] = {"restart",
                       "An abort interrupts the whole tree, which starts again from its root. If "
                       "the tree's own turn set that off, the pass ends with failure first.",
                       .type = BOSK_BOOLEAN, .flags = BOSK_FIXED},
};

static const bosk_param_def SUBTREE_PARAMS[] = {
    [SUBTREE_TREE] = {"tree", "The tree's name. With a file, its main tree by default.",
                      .type = BOSK_STRING, .flags = BOSK_FIXED | BOSK_OPTIONAL},
    [SUBTREE_FILE] = {"file", "The file that it is in, relative to this one.", .type = BOSK_STRING,
                      .flags = BOSK_FIXED | BOSK_OPTIONAL},
    [SUBTREE_SHARE] = {"share",
                       "Lets it see all of this tree's keys, but for its own private ones.",
                       .type = BOSK_BOOLEAN, .flags = BOSK_FIXED},
    [SUBTREE_OVERRIDE] = {"override",
                          "Makes it a slot that the host can put another tree in. A slot without a "
                          "tree fails.",
                          .type = BOSK_STRING, .flags = BOSK_FIXED | BOSK_OPTIONAL},
    [SUBTREE_RESTART] =
        {"restart",
         "A change of override interrupts the whole tree, which starts again from its root.",
         .type = BOSK_BOOLEAN, .flags = BOSK_FIXED},
};

#define PARAMS(array) .params = (array), .param_count = COUNT_OF(array)

static const struct plain_type {
    bosk_type_def def;
    struct plain_flow plain;
} PLAIN_TYPES[] = {
    {{"sequence", "Runs its children in order until one fails.", .kind = BOSK_COMPOSITE},
     {FLOW_CHAIN, .carries_on = BOSK_SUCCESS}},
    {{"selector", "Runs its children in order until one succeeds.", .kind = BOSK_COMPOSITE},
     {FLOW_CHAIN, .carries_on = BOSK_FAILURE}},
    {{"inverter", "Swaps its child's success and failure.", .kind = BOSK_DECORATOR},
     {FLOW_MAP, .gives = {BOSK_SUCCESS, BOSK_FAILURE}}},
    {{"force_success", "Turns its child's failure into success.", .kind = BOSK_DECORATOR},
     {FLOW_MAP, .gives = {BOSK_SUCCESS, BOSK_SUCCESS}}},
    {{"force_failure", "Turns its child's success into failure.", .kind = BOSK_DECORATOR},
     {FLOW_MAP, .gives = {BOSK_FAILURE, BOSK_FAILURE}}},
    {{"guard", "Runs its child if a test passes, or else fails. It can keep watch on the test.",
      PARAMS(GUARD_PARAMS), .kind = BOSK_DECORATOR},
     {FLOW_GUARD}},
    {{"subtree", "Runs another tree, with state of its own. The node's `keys` are passed to it.",
      PARAMS(SUBTREE_PARAMS), .kind = BOSK_DECORATOR},
     {FLOW_SUBTREE, .gives = {BOSK_FAILURE, BOSK_SUCCESS}}},
    {{"succeed", "Succeeds at once.", .kind = BOSK_CONDITION},
     {FLOW_CONSTANT, .gives = {BOSK_SUCCESS}}},
    {{"fail", "Fails at once.", .kind = BOSK_CONDITION}, {FLOW_CONSTANT, .gives = {BOSK_FAILURE}}},
};

bosk_status bosk_add_plain_types(struct registry *registry) {
    const bosk_type_def root = {"root", "The root of a tree that names no other.",
                                .kind = BOSK_ROOT};
    bosk_status status = bosk_add_type(registry, &root, NULL);
    for (size_t i = 0; i < COUNT_OF(PLAIN_TYPES) && status == BOSK_OK; i++)
        status = bosk_add_type(registry, &PLAIN_TYPES[i].def, &PLAIN_TYPES[i].plain);
    return status;
}
