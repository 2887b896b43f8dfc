/* The trees come from a grammar. In a rule's text, $ and a letter stand for one of the rules that
 * RULES lists under that letter, chosen by weight. */
#include "support/steady_trees.h"

#include "base/hash.h"

#include <stdio.h>
#include <stdlib.h>

struct rule {
    uint32_t weight; /* 0 ends a list. */
    const char *text;
};

enum {
    EDIT_ODDS = 25
};

/* The weights add up to 100. */
static const struct rule USUAL_BRANCHES[] = {
    {5, "parallel$P($b $B)"},
    {4, "parallel$P($b $a)"},
    {3, "parallel$P($a $b $a)"},
    {4, "quorum$Q($b $B)"},
    {9, "reactive_sequence$I($T $b)"},
    {2, "reactive_sequence$I($T $b $b)"},
    {6, "reactive_selector$I($F $b)"},
    {9, "reactive_selector$I($O $b)"},
    {2, "reactive_selector$I($b $B)"},
    {7, "selector($O $b)"},
    {6, "$G"},
    {7, "timeout{seconds:$s$M}($b)"},
    {4, "service{interval:$i, code:'$c'}($b)"},
    {3, "service{interval:$i}($w $b)"},
    {5, "$u"},
    {6, "sequence($B $a)"},
    {3, "sequence($t $b)"},
    {2, "selector($f $B)"},
    {3, "$d($b)"},
    {10, "$a"},
    {0},
};

static const struct rule RARE_BRANCHES[] = {
    {3, "Gate($b)"},
    {9, "state_machine(sequence@a($b) sequence@b($b) sequence@c($a) transition{from:'a', to:'b', "
        "when:'$e'} "
        "transition{to:'c', signal:'pong', code:'$c'} transition{from:'b', to:'a', after:$s} "
        "transition{from:'c', to:'a', on:'either', if:'$e'} transition{except:'a', to:'a'}(No))"},
    {3, "Wrap{amount:$v}($b)"},
    {3, "Steps($B)"},
    {3, "Boss($b $B)"},
    {3, "Minder($b)"},
    {2, "restarting_parallel$P($b $B)"},
    {1, "yielding_sequence($t $B)"},
    {1, "yielding_selector($f $B)"},
    {1, "memory_sequence($B $a)"},
    {1, "if_else{if:'$e'}($b $b)"},
    {1, "if_else($t $b $b)"},
    {2, "reactive_if_else($t $b $b)"},
    {1, "switch{value:{key:'n'}, cases:[1, 2]}($b $a $b)"},
    {2, "reactive_switch{value:{key:'$k'}, cases:[1, 2]}($b $a $b)"},
    {1, "random_selector($b $B)"},
    {1, "shuffled_sequence($b $B)"},
    {1, "round_robin($b $B)"},
    {3, "reactive_utility{scores:{expr:'[x, y, 0.5]'}, bonus:0.2, dwell:2}($b $b $b)"},
    {2, "reactive_utility{scores:{expr:'[($e) ? 2 : 0, 1]'}}($b $b)"},
    {1, "reactive_utility{scores:{expr:'[x, y]'}, interval:2}($b $b)"},
    {1, "weighted_selector{weights:[1, 2.5]}($b $b)"},
    {1, "utility_selector{scores:{expr:'[x, y]'}}($b $b)"},
    {1, "reactive_repeat{times:{key:'n'}}($b)"},
    {1, "reactive_retry{times:3}($b)"},
    {2, "repeat{times:3}($b)"},
    {2, "retry{times:2}($b)"},
    {2, "repeat{pace:'same_frame'}($t)"},
    {2, "retry{pace:'same_frame'}($f)"},
    {1, "repeat{pace:'same_frame', times:30, ignore:'failure'}($b)"},
    {1, "repeat_until{if:'$e', times:4}($b)"},
    {1, "for_each{items:[1, 'two', 3], into:'s'}($b)"},
    {1, "subplan{delay:$s}($b)"},
    {1, "limit{times:5}($b)"},
    {1, "once($b)"},
    {2, "cooldown{seconds:$s}($b)"},
    {1, "chance{probability:0.8}($b)"},
    {1, "claim{key:'board.tokens', tokens:3, wait:true}($b)"},
    {1, "precondition{if:'$e', else:'$r'}($b)"},
    {2, "run_while{if:'$e', else:'$r'}($b)"},
    {2, "afterwards{on_interrupt:'$c', on_either:'$c'}($b)"},
    {1, "delay{seconds:$s}($b)"},
    {1, "throttle{seconds:$s}($b)"},
    {12, "$L"},
    {0},
};

static const struct rule RARE_LEAVES[] = {
    {4, "skip"},
    {1, "error"},
    {1, "error{message:'broken'}"},
    {1, "give_up"},
    {1, "was_written{key:'$k'}"},
    {1, "is_overridden{slot:'slot'}"},
    {1, "find_target{key:'foe', source:'Foes', pick:'random'}"},
    {1, "find_best{key:'foe', source:'Foes', budget:2, near:0.5}(score_by{value:'x'})"},
    {1, "key_action{key:'a'}"},
    {1, "clear{key:'s'}"},
    {1, "copy{from:'$k', to:'s'}"},
    {2, "log{message:{key:'$k'}}"},
    {1, "wait_signal{signal:'ping', into:'s'}"},
    {1, "wait_fresh_signal{signal:'pong'}"},
    {1, "send_signal{signal:'ping', to:'board', value:{key:'n'}}"},
    {1, "run_forever"},
    {0},
};

static const struct rule ACTIONS[] = {
    {10, "Act"},
    {1, "Act{policy:'failure'}"},
    {1, "Act{policy:{expr:'$e ? `success` : `failure`'}}"},
    {4, "Work{amount:2.5}"},
    {7, "Work{amount:$v}"},
    {2, "Work{amount:$v, count:{key:'n'}, what:{key:'$k'}}"},
    {2, "Work{what:{expr:'$e'}, first:$v}"},
    {1, "Work{what:{expr:'$x'}}"},
    {1, "Watch{key:'$k'}"},
    {3, "wait{seconds:$s}"},
    {1, "wait_until{if:'$e'}"},
    {0},
};

static const struct rule PASSING_TESTS[] = {
    {10, "Yes"},
    {4, "Near{amount:$v}"},
    {2, "Near{amount:3}"},
    {2, "inverter(No)"},
    {4, "condition{if:'$e || $e'}"},
    {2, "condition{if:'$e'}"},
    {1, "key_condition{key:'$k'}"},
    {1, "succeed"},
    {1, "sequence($t $t)"},
    {1, "selector($f $t)"},
    {1, "reactive_sequence($t $t)"},
    {1, "force_success($f)"},
    {1, "guard{if:'$e'$g}($t)"},
    {3, "$w"},
    {1, "$z"},
    {0},
};

static const struct rule FAILING_TESTS[] = {
    {12, "No"},
    {3, "Far{amount:$v}"},
    {2, "inverter(Yes)"},
    {4, "condition{if:'$e && $e'}"},
    {2, "condition{if:'$e'}"},
    {1, "fail"},
    {2, "sequence($t $f)"},
    {1, "selector($f $f)"},
    {1, "reactive_selector($f $f)"},
    {1, "force_failure($w)"},
    {1, "$z"},
    {0},
};

/* The alternatives of a selector, which mostly fail at their test. */
static const struct rule ALTERNATIVES[] = {
    {5, "reactive_sequence$I($f $b)"},
    {2, "reactive_sequence$I($t $b)"},
    {3, "sequence($f $b)"},
    {5, "guard{if:'$e'$g}($b)"},
    {2, "guard{if:'$e && $e'$g}($b)"},
    {3, "guard{invert:false$g}($H $b)"},
    {1, "cooldown{seconds:$s}(sequence($f $b))"},
    {1, "timeout{seconds:$s}(sequence($f $b))"},
    {0},
};

static const struct rule GUARDS[] = {
    {4, "guard{if:'$e || $e'$g}($b)"},        {2, "guard{if:'$e'$g}($b)"},
    {1, "guard{if:'$e', invert:true$g}($b)"}, {3, "guard{invert:false$g}($h $b)"},
    {1, "guard{invert:true$g}($H $b)"},       {0},
};

static const struct rule GUARD_OPTIONS[] = {
    {3, ""},
    {12, ", abort:'$A'"},
    {3, ", abort:'$A', poll:0"},
    {3, ", abort:'$A', poll:0.3"},
    {1, ", abort:'$A', poll:0.5, only_poll:true"},
    {1, ", abort:'$A', signal:'pong'"},
    {1, ", abort:'$A', retrigger:true"},
    {1, ", abort:'$A', restart:true"},
    {0},
};

static const struct rule TEST_EXPRESSIONS[] = {
    {14, "$k $o $n"}, {2, "$n $o $k"},   {4, "$k $o $k"},   {3, "$j"},       {3, "!$j"}, {1, "$k"},
    {1, "!($e)"},     {2, "($e && $e)"}, {2, "($e || $e)"}, {1, "$x $o $n"}, {1, "$E"},  {0},
};

static const struct rule RARE_EXPRESSIONS[] = {
    {1, "s == `two`"},        {1, "$k != null"},       {1, "$k == true"},
    {1, "1 < $k < 6"},        {1, "time() % 2 < 1.5"}, {1, "random() < 0.95"},
    {1, "signalled(`ping`)"}, {1, "$k < `4`"},         {0},
};

static const struct rule SCRIPTS[] = {
    {6, "m += 1"},
    {2, "n += 1"},
    {1, "n -= 1"},
    {1, "y += 0.25"},
    {1, "$k += 1"},
    {1, "y *= 1.5"},
    {2, "n = (n + 1) % 8"},
    {1, "a = !a"},
    {2, "b := $e"},
    {1, "s := $k"},
    {1, "y = $x"},
    {1, "x = 3"},
    {1, "m += 1; a = m % 16 < 8"},
    {0},
};

static const struct rule PARALLEL_OPTIONS[] = {
    {5, ""},
    {5, "{primary:true}"},
    {2, "{success:1}"},
    {1, "{success:1, failure:2}"},
    {1, "{failure:{key:'n'}}"},
    {2, "{primary:true, repeat_secondaries:true}"},
    {1, "{primary:true, repeat_secondaries:true, delay:$s}"},
    {1, "{primary_result:'success'}"},
    {0},
};

static const struct rule QUORUM_OPTIONS[] = {
    {3, ""},
    {2, "{success:1, failure:-1}"},
    {1, "{success:2, failure:2}"},
    {1, "{success:{expr:'a ? 1 : 2'}}"},
    {1, "{decide:'in_order'}"},
    {1, "{decide:'at_end'}"},
    {0},
};

static const struct rule SUBTREES[] = {
    {3, "subtree{tree:'part', share:true}"},
    {2, "subtree{tree:'part'}{x:{key:'y'}, n:{key:'n'}, a:{key:'b'}}"},
    {1, "subtree{tree:'part'}{x:{expr:'$x'}, n:4, y:{key:'board.p'}}"},
    {2, "subtree{tree:'part', override:'slot', share:true}"},
    {0},
};

#define LIST(...) ((const struct rule[]){__VA_ARGS__, {0}})

static const struct rule *const RULES[128] = {
    ['a'] = ACTIONS,
    ['A'] = LIST({4, "both"}, {2, "self"}, {2, "lower"}),
    ['b'] = USUAL_BRANCHES,
    ['B'] = LIST({3, "$b"}, {2, "$a"}, {1, "$b $b"}, {1, "$t $b"}),
    ['c'] = SCRIPTS,
    ['d'] = LIST({1, "inverter"}, {1, "force_success"}, {1, "force_failure"}, {1, "repeat"}),
    ['e'] = TEST_EXPRESSIONS,
    ['E'] = RARE_EXPRESSIONS,
    ['f'] = FAILING_TESTS,
    ['F'] = LIST({3, "$f"}, {2, "$f $F"}),
    ['g'] = GUARD_OPTIONS,
    ['G'] = GUARDS,
    ['h'] = LIST({4, "Yes"}, {2, "Near{amount:$v}"}, {1, "Sense{key:'$k'}"},
                 {1, "key_condition{key:'$j'}"}),
    ['H'] = LIST({8, "No"}, {3, "Far{amount:$v}"}, {1, "was_written{key:'$k'}"}),
    ['i'] = LIST({2, "0"}, {3, "$s"}),
    ['I'] = LIST({5, ""}, {1, "{interrupt:'after'}"}),
    ['j'] = LIST({3, "a"}, {3, "b"}, {1, "board.q"}, {1, "forest.g"}),
    ['k'] = LIST({5, "x"}, {3, "y"}, {4, "n"}, {1, "m"}, {1, "@x"}, {2, "board.p"}, {2, "forest.f"},
                 {1, "$K"}),
    ['K'] = LIST({1, "s"}, {1, "$j"}),
    ['L'] = RARE_LEAVES,
    ['M'] = LIST({4, ""}, {2, ", result:'success'"}, {1, ", late:true"}),
    ['n'] = LIST({1, "0"}, {1, "1"}, {2, "3"}, {1, "3.0"}, {1, "2.5"}, {1, "5"}, {1, "6.5"}),
    ['N'] = LIST({4, "$b"}, {2, "parallel$P($b $b)"}, {1, "reactive_selector$I($O $b)"},
                 {1, "selector($O $b)"}),
    ['o'] = LIST({4, "<"}, {3, ">"}, {2, "<="}, {2, ">="}, {1, "=="}, {2, "!="}),
    ['O'] = LIST({3, "$p"}, {2, "$p $p"}, {1, "$p $f $p"}),
    ['p'] = ALTERNATIVES,
    ['P'] = PARALLEL_OPTIONS,
    ['Q'] = QUORUM_OPTIONS,
    ['r'] = LIST({1, "failure"}, {1, "success"}, {1, "skipped"}, {1, "repeat"}),
    ['R'] = RARE_BRANCHES,
    ['s'] = LIST({1, "0.125"}, {2, "0.3"}, {3, "1"}, {2, "2.5"}, {1, "{key:'y'}"},
                 {1, "{expr:'n * 0.25'}"}),
    ['t'] = PASSING_TESTS,
    ['T'] = LIST({3, "$t"}, {1, "$t $T"}),
    ['u'] = SUBTREES,
    ['v'] = LIST({4, "{key:'$k'}"}, {4, "{expr:'$x'}"}, {1, "4"}),
    ['w'] = LIST({3, "Tap"}, {1, "Pulse"}, {3, "script{code:'$c'}"}, {1, "set{key:'$k', value:$n}"},
                 {1, "set{key:'s', value:{key:'$k'}}"}),
    ['x'] = LIST({5, "$k * $n"}, {1, "$n * $k"}, {1, "$k + $n"}, {1, "$k - $k"}, {1, "$k / 2"},
                 {1, "-$k"}),
    ['z'] = LIST({2, "skip"}, {1, "$L"}, {1, "Sense{key:'$k'}"}, {1, "Gate($t)"}, {1, "$a"}),
};

struct writer {
    FILE *out;
    struct steady_tree_def def;
};

static const char *choose_rule(const struct rule *rules, uint64_t luck) {
    uint32_t total = rules->weight;
    for (const struct rule *rule = rules + 1; rule->weight > 0; rule++)
        total += rule->weight;
    for (luck %= total; luck >= rules->weight; rules++)
        luck -= rules->weight;
    return rules->text;
}

/* The letter whose rules are used for `letter`, given how deep the branch may still go. */
static char substitute(const struct writer *writer, char letter, uint64_t seed, uint32_t depth) {
    if ((letter == 'b' && depth == 0) || (letter == 'u' && !writer->def.has_subtrees))
        return 'a';
    const bool is_rare = mix(seed, 1) % (100 + writer->def.rare_weight) >= 100;
    return letter == 'b' && is_rare ? 'R' : letter;
}

/* Each choice follows from a seed of its own, so an edit leaves the other parts as they were. */
static void write_text(const struct writer *writer, const char *text, uint64_t seed,
                       uint32_t depth) {
    for (uint64_t position = 100; *text; text++) {
        if (*text != '$') {
            fputc(*text, writer->out);
            continue;
        }
        uint64_t own_seed = mix(seed, position++);
        if (writer->def.edit && mix(own_seed, writer->def.edit) % EDIT_ODDS == 0)
            own_seed = mix(own_seed, ~writer->def.edit);
        const char letter = substitute(writer, *++text, own_seed, depth);
        write_text(writer, choose_rule(RULES[(uint8_t)letter], mix(own_seed, 2)), own_seed,
                   depth - (*text == 'b' && depth > 0));
    }
}

static void write_keys(FILE *out, bool are_typed) {
    static const char *const keys[][3] = {
        {"a", "boolean", "true"}, {"b", "boolean", "false"}, {"n", "integer", "2"},
        {"m", "integer", "0"},    {"x", "number", "3.5"},    {"y", "number", "1.5"},
    };
    fputs("{keys:{", out);
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        fprintf(out, "%s:{default:%s", keys[i][0], keys[i][2]);
        if (are_typed)
            fprintf(out, ", type:'%s'", keys[i][1]);
        fputs("}, ", out);
    }
    fputs("s:{default:'two'}, p:{scope:'board', default:4}}}\n", out);
}

char *write_steady_tree(struct steady_tree_def def) {
    char *text = NULL;
    size_t size = 0;
    struct writer writer = {open_memstream(&text, &size), def};
    if (!writer.out)
        abort();
    write_keys(writer.out, def.has_typed_keys);
    write_text(&writer, "$N", def.seed, def.depth);
    if (def.has_subtrees) {
        writer.def.has_subtrees = false;
        fputs("\n; part = ", writer.out);
        write_keys(writer.out, def.has_typed_keys);
        write_text(&writer, "$b", ~def.seed, 2);
    }
    fclose(writer.out);
    return text;
}
