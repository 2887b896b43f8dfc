/* The types of expressions, parameters, outputs and mappings. */
#include "support/checking.h"

#include <stdio.h>

static const char SHARED[] =
    "keys:{b:{type:'boolean', output:true}, i:{type:'integer', output:true}, n:{type:'number', "
    "output:true},"
    "s:{type:'string', output:true}, v:{type:'vector', output:true}, h:{type:'handle', "
    "output:true},"
    "l:{type:'list', output:true}, x:{output:true}, y:{}, e:{type:['same_frame', 'next_frame']}},"
    "signals:{at:{type:'vector'}, bare:{}}";

static const char *script_of(const char *code) {
    char notation[300];
    snprintf(notation, sizeof notation, "script{code:'%s'}", code);
    return version_2(SHARED, notation);
}

WORLD_TEST(sound_expressions_have_no_findings) {
    static const char *const sound[] = {
        "n := i / 2 + b * abs(n) - random(1, 2) % time()",
        "v := -v * n + 2 * vector(i, n, 1) / 3; v := [1, n, 3]; n := v.x + length(v) + distance(v, "
        "l)",
        "s := s + `a` .. v .. n; s := text(h); i := length(s) + count(x) + integer(s)",
        "b := h == 0 || v != null || s < `b` || 1 < n <= i || v == [1, 2, 3] || n == `2`",
        "v := x * 2; s := x + y; v := x / y; h := l[i]; v := l[0]; s := x[y]",
        "v := number(x, v); v := parse(s, `vector`, v); s := b ? s : null; v := b ? x : v",
        "b := !s && (x := 1) || contains(l, v) && signalled(`bare`) == x; h := 7; i := `3`; x := "
        "null",
        "n := clamp(x, n, 0) + min(x, 1, 2); e == `same_frame` ? n : v",
    };
    for (size_t i = 0; i < sizeof sound / sizeof *sound; i++) {
        const char *found = findings_in(script_of(sound[i]));
        ck_assert_msg(!strstr(found, "parameter"), "%s: %s", sound[i], found);
    }
}

WORLD_TEST(an_expression_that_must_fault_is_refused) {
    static const char *const wrong[][2] = {
        {"n + v",
         "E <+> parameter 'code': '+' cannot take the number in 'n' and the vector in 'v'"},
        {"x * `a`", "E <*> parameter 'code': '*' cannot take any value and the string 'a'"},
        {"n.x", "E <.x> parameter 'code': '.x' cannot take"},
        {"v[0]", "E <[> parameter 'code': '[]' cannot take"},
        {"sqrt(v - v)", "E <sqrt> parameter 'code': 'sqrt' cannot take a vector"},
        {"distance(v, h)", "E <distance>"},
        {"clamp(1, 3, 2)", "E <clamp> parameter 'code': clamp's low end is above its high end"},
        {"v < 1", "E <<> parameter 'code': the vector in 'v' and 1 have no order"},
        {"x > h", "E <>> parameter 'code': any value and the handle in 'h' have no order"},
        {"0 < n < v", "E <<>"},
        {"n == `full`",
         "E <==> parameter 'code': the number in 'n' and the string 'full' are never"},
        {"h != s", "E <!=>"},
        {"n := v", "E <v> parameter 'code': the key 'n' must be a number, not the vector in 'v'"},
        {"i := 1.5", "E <1.5> parameter 'code': the key 'i' must be an integer, not 1.5"},
        {"n := i > 2",
         "E <n := i > 2> parameter 'code': the key 'n' must be a number, not a boolean"},
        {"v := [n, n]", "E <v := [n, n]>"},
        {"v += 1", "E <+=>"},
        {"s := b ? s : v", "E <v>"},
    };
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        EXPECT_FINDING(script_of(wrong[i][0]), wrong[i][1]);
}

WORLD_TEST(what_works_for_some_values_only_is_a_warning) {
    EXPECT_FINDING(script_of("n := s"), "W <s> parameter 'code': the key 'n' must be a number");
    EXPECT_FINDING(script_of("h := i"), "W <i>");
    EXPECT_FINDING(script_of("s > 1"),
                   "W <>> parameter 'code': the string in 's' and 1 are of diff");
}

WORLD_TEST(parameters_take_their_own_type) {
    static const char *const wrong[][2] = {
        {"wait{seconds:{key:'v'}}",
         "E <v> parameter 'seconds': it must be a number, not the vector"},
        {"wait{seconds:{expr:'2 - 3'}}",
         "E <2 - 3> parameter 'seconds': it must be a number of 0 or"},
        {"repeat{pace:{key:'n'}}(A)", "E <n> parameter 'pace': it must be a string"},
        {"repeat{pace:{expr:'b ? `same_frame` : `next`'}}(A)", "E <'next'>"},
        {"repeat{ignore:{key:'e'}}(A)",
         "E <e> parameter 'ignore': it must be one of nothing, failure"},
        {"set{key:'n', value:[1]}",
         "E <[> parameter 'value': the key 'n' must be a number, not a list"},
        {"copy{from:'h', to:'v'}", "E <h> parameter 'from': the key 'v' must be a vector"},
        {"wait_signal{signal:'at', into:'n'}",
         "E <n> parameter 'into': the key 'n' must be a number, not the vector of the signal 'at'"},
        {"send_signal{signal:'at', value:1}",
         "E <1> parameter 'value': the value of the signal 'at'"},
        {"send_signal{signal:'at'}",
         "E <at> parameter 'signal': 'at' carries a vector, but there is"},
        {"send_signal{signal:'bare', tree:'v'}", "E <v> parameter 'tree': it must be a handle"},
        {"for_each{items:[1, 'two'], into:'n'}(A)", "E <[> parameter 'items': the key 'n' must be"},
        {"for_each{queue:'n'}(A)", "E <n> parameter 'queue': it must be a list"},
        {"claim{key:'v'}(A)", "E <v> parameter 'key': it must be an integer"},
        {"key_action{key:'v'}", "E <v> parameter 'key': it must be a boolean"},
        {"guard{if:'v + 1'}(A)", "E <+> parameter 'if'"},
        {"utility_selector{scores:{expr:'[n]'}}(A B)",
         "E <[n]> parameter 'scores': the list has 1 item"},
        {"weighted_selector{weights:{expr:'[n, v]'}}(A B)",
         "E <v> parameter 'weights': it must be a n"},
        {"switch{value:{key:'n'}, cases:{expr:'[i, v]'}}(A B)",
         "E <v> parameter 'cases': the number"},
    };
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        EXPECT_FINDING(version_2(SHARED, wrong[i][0]), wrong[i][1]);
    EXPECT_FINDINGS(version_2(SHARED, "repeat{pace:{key:'e'}, times:{key:'n'}}(A)"), "");
}

WORLD_TEST(a_hosts_parameter_can_say_what_its_key_holds) {
    static const bosk_param_def params[] = {
        {"found", .type = BOSK_KEY, .flags = BOSK_OUTPUT, .holds = BOSK_VECTOR},
        {"foe", .type = BOSK_KEY, .holds = BOSK_HANDLE},
        {"on", .type = BOSK_SIGNAL, .flags = BOSK_WATCHED, .holds = BOSK_NUMBER}};
    bosk_type_def def = {"Find", .params = params, .param_count = 3, .on_step = bosk_give_up};
    OK(bosk_register(world.forest, &def));
    EXPECT_FINDINGS(version_2(SHARED, "Find{found:'v', foe:'h', on:'bare'}"), "");
    EXPECT_FINDINGS(
        version_2(SHARED, "Find{found:'n', foe:'v', on:'at'}"),
        "E <n> parameter 'found': the key 'n' must be a number, not a vector\n"
        "E <v> parameter 'foe': it must be a handle, not the vector in 'v'\n"
        "E <at> parameter 'on': it must be a number, not the vector of the signal 'at'\n");
    def.name = "Wrong";
    def.params = &(bosk_param_def){"p", .type = BOSK_NUMBER, .holds = BOSK_NUMBER};
    def.param_count = 1;
    EXPECT_ERROR(bosk_register(world.forest, &def), BOSK_BAD_ARGUMENT, "`holds`");
}

#define CALLEE "; s = {keys:{pace:{type:'number'}}} wait{seconds:{key:'pace'}}"

WORLD_TEST(a_subtree_is_passed_the_types_that_it_declares) {
    EXPECT_FINDING(version_2(SHARED, "subtree{tree:'s'}{pace:{expr:'v * 2'}}" CALLEE),
                   "E <v * 2> key 'pace': it must be a number, not a vector");
    EXPECT_FINDING(version_2(SHARED, "subtree{tree:'s'}{pace:'fast'}" CALLEE),
                   "E <fast> key 'pace': it must be a number, not the string 'fast'");
    ASSERT_CONTAINS(findings_in(version_2(SHARED, "subtree{tree:'s'}{pace:{key:'h'}}" CALLEE)),
                    "E <h> key 'pace': it is declared as a number, but stands for 'h'");
    EXPECT_FINDING(version_2(SHARED, "sequence(wait_signal{signal:'at'} subtree{tree:'s'});"
                                     "s = {signals:{at:{type:'handle'}}} A"),
                   "E <subtree> signal 'at': it is declared as a handle, but stands for 'at'");
    EXPECT_FINDING(version_2("", "{keys:{k:{scope:'forest', type:'list'}}} A;"
                                 "other = {keys:{k:{scope:'forest', type:'vector'}}} A"),
                   "E <other> the shared key 'k' is declared as a vector, but is already a list");
}

WORLD_SUITE(check_types, sound_expressions_have_no_findings,
            an_expression_that_must_fault_is_refused, what_works_for_some_values_only_is_a_warning,
            parameters_take_their_own_type, a_hosts_parameter_can_say_what_its_key_holds,
            a_subtree_is_passed_the_types_that_it_declares)
