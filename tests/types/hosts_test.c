/* The slips that a host's code can make, and what keeps them from passing unseen. */
#include "support/shell.h"
#include "support/world.h"

static bool has_third_flag(bosk_context *context) {
    return bosk_read(context, key("flags"))->integer & 4;
}

static bool has_flag(bosk_context *context) {
    return bosk_read(context, key("flags"))->integer & context->params[0].integer;
}

WORLD_TEST(a_predicate_is_true_for_any_bit) {
    static const bosk_param_def bit = {"bit", .type = BOSK_INTEGER};
    OK(bosk_register_predicate(world.forest, "Third", has_third_flag));
    OK(bosk_register_with_predicate(
        world.forest, &(bosk_type_def){"Has", NULL, &bit, 1, BOSK_CONDITION}, has_flag));
    grow("selector(sequence(inverter(inverter(Third)) Has{bit:256} A) B)");
    set_keys("{flags:260}");
    EXPECT("A:s");
    set_keys("{flags:256}");
    EXPECT("B:s");
    set_keys("{flags:4}");
    EXPECT("B:s");
}

WORLD_TEST(a_predicate_cannot_be_left_out) {
    EXPECT_ERROR(bosk_register_predicate(world.forest, "None", NULL), BOSK_BAD_ARGUMENT,
                 "it needs a predicate");
    OK(bosk_register_predicate(world.forest, "Third", has_third_flag));
    bosk_type_def copy = *bosk_get_type(world.forest, bosk_find_type(world.forest, "Third"));
    copy.name = "Copy";
    EXPECT_ERROR(bosk_register(world.forest, &copy), BOSK_BAD_ARGUMENT, "it needs a predicate");
}

static bosk_answer store(bosk_context *context) {
    return bosk_write_number(context, key("speed"), 1.5);
}

static bosk_answer give_a_status(bosk_context *context) {
    return (bosk_answer)bosk_set_number(context->forest, 0, key("speed"), 1.5);
}

WORLD_TEST(a_typed_write_is_an_answer_and_a_status_is_not) {
    OK(bosk_register_action(world.forest, "Store", store));
    OK(bosk_register_action(world.forest, "Slip", give_a_status));
    grow("sequence(Store A Slip)");
    EXPECT("A:s");
    EXPECT_KEYS("{'speed':1.5}");
    EXPECT_MESSAGE("gave -3, which is not an answer; is it a bosk_status?");
}

static bosk_search_def search;

static bosk_answer seek(bosk_context *context) {
    return bosk_search(context, &search);
}

static bosk_answer list_two(bosk_context *context) {
    const bosk_value far = bosk_integer(1);
    const bosk_value here = bosk_integer(2);
    bosk_offer(context, &far, 1e6);
    bosk_offer(context, &here, 0);
    return BOSK_DONE;
}

WORLD_TEST(a_zeroed_search_has_defaults) {
    OK(bosk_register_condition(world.forest, "Seek", seek));
    OK(bosk_register_source(world.forest, "two", list_two));
    grow("sequence(Seek A)");
    search = (bosk_search_def){0};
    EXPECT("A:s");
    search.key = key("foe");
    set_keys("{foe:2}");
    EXPECT("A:s");
    EXPECT_KEYS("{'foe':1}");
    search.flags = BOSK_SEARCH_EXACT_RANGES;
    EXPECT("A:s");
    EXPECT_KEYS("{'foe':2}");
    OK(bosk_register_source(world.forest, "more", list_two));
    EXPECT("-");
    EXPECT_MESSAGE("a search must name its source");
}

WORLD_TEST(a_status_as_an_answer_draws_a_warning) {
    open_scratch();
    write_scratch("slip.c", "#include <bosk/bosk.h>\n"
                            "bosk_answer hook(bosk_context *context) {\n"
                            "    return bosk_set_number(context->forest, 0, 0, 1);\n"
                            "}\n");
    EXPECT_RUN("cc -Wextra -Iinclude -fsyntax-only $T/slip.c", 0, "enum-conversion");
    close_scratch();
}

WORLD_SUITE(types_hosts, a_predicate_is_true_for_any_bit, a_predicate_cannot_be_left_out,
            a_typed_write_is_an_answer_and_a_status_is_not, a_zeroed_search_has_defaults,
            a_status_as_an_answer_draws_a_warning)
