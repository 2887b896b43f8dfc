/* What hooks are given, and what the host can see. */
#include "support/world.h"

#include <stdio.h>

static char seen[256];

static void identify(bosk_context *context) {
    bosk_identity who;
    bosk_identify(context, &who);
    size_t length = strlen(seen);
    snprintf(seen + length, sizeof seen - length, "[%s/%d %s/%d %s/%d %s %s]", who.forest_name,
             who.forest_index, who.tree_name, who.tree_index, who.node_name, who.node_index,
             who.type_name, (const char *)context->user);
}

static bosk_answer identify_and_repeat(bosk_context *context) {
    identify(context);
    ck_assert_double_eq(bosk_delta(context), 0.25);
    ck_assert_int_eq(bosk_now(context), BOSK_SECOND / 4);
    return BOSK_REPEAT;
}

START_TEST(hooks_know_their_forest_tree_and_node) {
    char forest_user[] = "F";
    char tree_user[] = "T";
    bosk_forest *forest = bosk_forest_create(&(bosk_forest_def){
        "arena", forest_user, .index = 3, .on_construct = identify, .on_destruct = identify});
    bosk_register_action(forest, "Look", identify_and_repeat);
    bosk_draft *draft = bosk_draft_create(forest);
    bosk_draft_node top = bosk_draft_add(draft, bosk_draft_add_tree(draft, "guard"), "inverter");
    bosk_draft_set_label(draft, bosk_draft_add(draft, top, "Look"), BOSK_LABEL_NAME, "north");
    bosk_blueprint blueprint;
    ck_assert_int_eq(bosk_compile(draft, NULL, &blueprint), BOSK_OK);
    bosk_update(forest, 10);
    bosk_spawn(forest, blueprint, &(bosk_tree_def){tree_user}, NULL);
    bosk_spawn(forest, blueprint, &(bosk_tree_def){tree_user, "Ada"}, NULL);
    bosk_update(forest, 0.25);
    ck_assert_int_eq(bosk_forest_destroy(forest), BOSK_FOREST_GONE);
    ck_assert_str_eq(seen, "[arena/3 /-1 /-1  F][arena/3 guard/0 north/2 Look T]"
                           "[arena/3 Ada/1 north/2 Look T][arena/3 /-1 /-1  F]");
}

struct counts {
    _Alignas(16) int steps;
};

static int steps_seen_when_interrupted;

static bosk_answer count_steps(bosk_context *context) {
    struct counts *run = bosk_run_state(context);
    struct counts *life = bosk_lasting_state(context);
    ck_assert_uint_eq(((uintptr_t)run | (uintptr_t)life) % 16, 0);
    ck_assert_int_eq(context->call->starting, run->steps == 0);
    life->steps++;
    return ++run->steps < 2 ? BOSK_REPEAT : BOSK_DONE;
}

static void note_steps(bosk_context *context) {
    steps_seen_when_interrupted = ((struct counts *)bosk_lasting_state(context))->steps;
}

static void own_nothing(bosk_context *context) {
    ck_assert_ptr_null(bosk_run_state(context));
}

static int lasting_steps(uint32_t node) {
    bosk_node_state state;
    OK(bosk_inspect_node(world.forest, world.tree, node, &state));
    return ((const struct counts *)state.lasting_state)->steps;
}

WORLD_TEST(run_state_starts_afresh_and_lasting_state_lasts_until_a_reset) {
    bosk_type_def def = {"Count", .run_state_size = sizeof(struct counts),
                         .lasting_state_size = sizeof(struct counts), .on_step = count_steps,
                         .on_notify = note_steps};
    OK(bosk_register(world.forest, &def));
    def.name = "Owner";
    def.on_destruct = own_nothing;
    OK(bosk_register(world.forest, &def));
    grow("sequence(Count parallel(Owner Count))");
    frames(4);
    ck_assert_int_eq(lasting_steps(2), 3);
    ck_assert_int_eq(lasting_steps(4), 2);
    ck_assert_int_eq(lasting_steps(5), 2);
    EXPECT_COMMAND(bosk_reset, "");
    ck_assert_int_eq(steps_seen_when_interrupted, 3);
    ck_assert_int_eq(lasting_steps(2), 0);
    ck_assert_int_eq(lasting_steps(4), 2);
    frames(1);
}

static const char *activities(uint32_t count) {
    static char letters[16];
    for (uint32_t node = 0; node < count; node++)
        letters[node] = ".osz"[activity(node)];
    letters[count] = '\0';
    return letters;
}

static void look_from_inside(bosk_context *context) {
    (void)context;
    snprintf(seen, sizeof seen, "%s", activities(9));
}

WORLD_TEST(the_host_can_read_what_each_node_is_doing) {
    script("B", "r");
    script("C", "z");
    grow("sequence(A parallel(G(B) C D) E)");
    ck_assert_str_eq(activities(9), ".........");
    react("D:s", look_from_inside);
    frames(1);
    ck_assert_str_eq(seen, "oo.ooszo.");
    ck_assert_str_eq(activities(9), "oo.oosz..");
    bosk_node_state state;
    EXPECT_ERROR(bosk_inspect_node(world.forest, world.tree, 9, &state), BOSK_BAD_ARGUMENT,
                 "has no node 9");
}

static bosk_answer complain(bosk_context *context) {
    return bosk_fault(context, "no path to the door");
}

static void keep_message(void *user, const bosk_message *message) {
    snprintf(user, sizeof seen, "%u %u %s", message->is_fault, message->node, message->text);
}

START_TEST(a_fault_goes_to_the_sink_if_there_is_one) {
    static const char file[] = "{\"bosk\":1,\"trees\":{\"t\":{\"root\":{\"type\":\"Go\"}}}}";
    bosk_forest *forest = bosk_forest_create(&(bosk_forest_def){.user = seen, .log = keep_message});
    bosk_register_action(forest, "Go", complain);
    bosk_blueprint blueprint;
    bosk_load(forest, file, sizeof file, NULL, &blueprint);
    bosk_spawn(forest, blueprint, NULL, NULL);
    ck_assert_int_eq(bosk_update(forest, 1), BOSK_FAULT);
    ck_assert_str_eq(seen, "1 1 tree 0 \"t\", node 1 \"Go\": no path to the door");
    ck_assert_int_eq(bosk_update(forest, 1), BOSK_OK);
    bosk_message message;
    ck_assert_uint_eq(bosk_next_message(forest, &message), 0);
    bosk_forest_destroy(forest);
}

START_TEST(a_binding_can_check_the_abi) {
    ck_assert_uint_eq(bosk_abi_version(), BOSK_ABI_VERSION);
    ck_assert_uint_eq(bosk_abi_size("bosk_call"), sizeof(bosk_call));
    ck_assert_uint_eq(bosk_abi_size("bosk_nothing"), 0);
}

WORLD_SUITE(vm_context, hooks_know_their_forest_tree_and_node,
            run_state_starts_afresh_and_lasting_state_lasts_until_a_reset,
            the_host_can_read_what_each_node_is_doing, a_fault_goes_to_the_sink_if_there_is_one,
            a_binding_can_check_the_abi)
