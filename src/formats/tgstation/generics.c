/* Converts the decorators and leaves of /tg/station that every game has. */
#include "base/number.h"
#include "base/values.h"
#include "formats/tgstation/tgstation.h"

/* Keys hold moments in deciseconds, as the game's do. */
#define NOW "time() * 10"

#define ANYTHING "/datum/targeting_strategy/anything"

static const char *needed_text(const struct job *job, const char *var) {
    const char *text = bosk_text_var(job, var);
    if (!text)
        REFUSE(job, "var %s is missing", QUOTE(var));
    return text ? text : "";
}

static const char *key_name(const struct job *job, const char *var) {
    return bosk_unscoped_key(job->importer, job->node, needed_text(job, var));
}

static const char *key_var(const struct job *job, const char *var) {
    return bosk_key_in_script(job->importer, key_name(job, var));
}

static const char *numeral_var(const struct job *job, const char *var, double fallback) {
    return bosk_compose(job->importer, "%s",
                        bosk_print_number(bosk_number_var(job, var, fallback)).bytes);
}

static void give(const struct job *job, const char *param, bosk_value value) {
    bosk_give(job->importer, job->node, param, value);
}

static void give_key(const struct job *job, const char *param, const char *var) {
    give(job, param, bosk_string(key_name(job, var)));
}

static void become(const struct job *job, const char *type) {
    bosk_become(job->importer, job->node, type);
}

static const char *cooldown_script(const struct job *job) {
    return bosk_compose(job->importer, "%s = " NOW " + %s", key_var(job, "cooldown_key"),
                        numeral_var(job, "cooldown_duration", 0));
}

/* Decorators */

enum news {
    POLLED,
    SIGNALLED /* The game writes a key by clearing it and then setting it, and signals both. */
};

static void guard_with(const struct job *job, enum news news, const char *test) {
    give(job, "if", bosk_string(test));
    if (bosk_make_observer(job, news == SIGNALLED, 0))
        give(job, news == SIGNALLED ? "retrigger" : "only_poll", bosk_boolean(1));
}

static void make_key_set(struct job *job) {
    guard_with(job, SIGNALLED, key_var(job, "key"));
}

static void make_key_true(struct job *job) {
    const char *key = key_var(job, "key");
    guard_with(job, POLLED, bosk_compose(job->importer, "%s || %s == []", key, key));
}

static void make_key_equals(struct job *job) {
    const bosk_value value = bosk_var(job, "value");
    /* In the game text never equals a number. Where that cannot arise, == is quicker. */
    bosk_value number = value;
    const bool is_like_number =
        bosk_convert(&number, BOSK_BOOLEAN) || bosk_convert(&number, BOSK_NUMBER);
    guard_with(job, POLLED,
               bosk_compose(job->importer, is_like_number ? "same(%s, %s)" : "%s == %s",
                            key_var(job, "key"),
                            bosk_value_in_script(job->importer, job->node, &value)));
}

static void make_key_at_least(struct job *job) {
    guard_with(job, POLLED,
               bosk_compose(job->importer, "%s >= %s", key_var(job, "key"),
                            numeral_var(job, "minimum", 0)));
}

static void make_list_min_count(struct job *job) {
    guard_with(job, SIGNALLED,
               bosk_compose(job->importer, "count(%s) >= %s", key_var(job, "key"),
                            numeral_var(job, "min_count", 1)));
}

static void make_off_cooldown(struct job *job) {
    const char *key = key_var(job, "cooldown_key");
    /* The margin covers the rounding of seconds to deciseconds. */
    guard_with(job, POLLED,
               bosk_compose(job->importer, "%s == null || %s <= " NOW " + 1e-6", key, key));
}

static void make_cooldown(struct job *job) {
    make_off_cooldown(job);
    if (!bosk_has_tg_child(job))
        return;
    job->node = bosk_imply(job->importer, job->node, "afterwards");
    give(job, flag_var(job, "lock_on_succeed", true) ? "on_success" : "on_either",
         bosk_string(cooldown_script(job)));
}

static void make_chance(struct job *job) {
    guard_with(job, POLLED,
               bosk_compose(job->importer, "random() < %s", numeral_var(job, "chance", 0.5)));
}

static void make_chance_from_key(struct job *job) {
    guard_with(job, POLLED,
               bosk_compose(job->importer, "random() * 100 < %s", key_var(job, "chance_key")));
}

static void make_optional(struct job *job) {
    if (flag_var(job, "invert", false))
        guard_with(job, POLLED, "true");
    else
        become(job, bosk_has_tg_child(job) ? "force_success" : "sequence");
}

static void make_true_for_time(struct job *job) {
    const bosk_value seconds = bosk_number(seconds_var(job, "duration", 0));
    if (flag_var(job, "succeed_on_timeout", false) && !flag_var(job, "invert", false)) {
        become(job, "timeout");
        give(job, "seconds", seconds);
        give(job, "result", bosk_string("success"));
        return;
    }
    give(job, "if", bosk_string("true"));
    if (bosk_make_observer(job, true, 1)) {
        give(job, "poll", seconds);
        give(job, "retrigger", bosk_boolean(1));
    }
}

/* The guard need not keep watch, because a change of override restarts the tree. */
static void make_override_set(struct job *job) {
    const char *slot = needed_text(job, "override_id");
    become(job, "guard");
    give_flag(job->importer, job->node, "invert", flag_var(job, "invert", false));
    give_text(job->importer, bosk_imply(job->importer, job->node, "is_overridden"), "slot", slot);
}

/* Leaves */

static void make_succeed(struct job *job) {
    become(job, "succeed");
}

static void make_fail(struct job *job) {
    become(job, "fail");
}

static void make_cancel(struct job *job) {
    become(job, "give_up");
}

static void make_wait(struct job *job) {
    double seconds = seconds_var(job, "duration", 0);
    become(job, seconds > 0 ? "wait" : "run_forever");
    give(job, "seconds", seconds > 0 ? bosk_number(seconds) : bosk_null());
}

static void make_set(struct job *job) {
    const bosk_value value = bosk_var(job, "value");
    give_key(job, "key", "target_key");
    give(job, "value", value);
    become(job, value.type == BOSK_NULL ? "clear" : "set");
}

static void make_clear(struct job *job) {
    give_key(job, "key", "key");
    become(job, "clear");
}

static void make_copy(struct job *job) {
    give_key(job, "from", "source_key");
    give_key(job, "to", "dest_key");
    become(job, "copy");
}

static void make_set_cooldown(struct job *job) {
    give(job, "code", bosk_string(cooldown_script(job)));
    become(job, "script");
}

/* Targeting */

enum {
    REVALIDATE = 1,
    KEEP_IF_SET,
    ALWAYS_SEARCH
};

struct targeting {
    const char *source;
    double range, loss_distance;
    const char *pick;
};

static bosk_value read_strategy(const struct job *job) {
    const char *strategy = bosk_text_var(job, "targeting_strategy");
    strategy = strategy ? strategy : "BB_TARGETING_STRATEGY";
    bool is_hosts = bosk_host_type(job->importer, ANYTHING) != NULL;
    if (*strategy == '/')
        return is_hosts || strcmp(strategy, ANYTHING) != 0 ? bosk_string(strategy) : bosk_null();
    const char *key =
        bosk_key_in_script(job->importer, bosk_unscoped_key(job->importer, job->node, strategy));
    return is_hosts ? bosk_from_key(strategy)
                    : bosk_from_expression(bosk_compose(
                          job->importer, "%s == '" ANYTHING "' ? null : %s", key, key));
}

/* Reads a search's range, where 0 is no limit. */
static bosk_value read_range(const struct job *job, double fallback) {
    const bosk_value given = bosk_var(job, "vision_range");
    if (given.type == BOSK_STRING && strncmp(given.string, "BB_", 3) == 0) {
        const char *key = key_var(job, "vision_range");
        return bosk_from_expression(bosk_compose(job->importer, "%s ? %s : null", key, key));
    }
    double range = bosk_number_var(job, "vision_range", fallback);
    return range > 0 ? bosk_number(range) : bosk_null();
}

static void make_search(struct job *job, struct targeting defaults) {
    struct importer *importer = job->importer;
    int64_t mode = bosk_choice_var(job, "revalidation_mode", REVALIDATE, ALWAYS_SEARCH);
    const char *source = bosk_text_var(job, "target_source");
    if (flag_var(job, "must_be_reachable", false))
        REFUSE(job, "\"must_be_reachable\" needs the game's pathfinding, so the host must register "
                    "this type itself");
    if (mode == KEEP_IF_SET) {
        const char *key = needed_text(job, "target_key");
        become(job, "selector");
        give_text(importer, bosk_imply(importer, job->node, "key_condition"), "key", key);
        job->node = bosk_imply(importer, job->node, "find_target");
    }
    give_key(job, "key", "target_key");
    give(job, "source", bosk_string(source ? source : defaults.source));
    give(job, "strategy", read_strategy(job));
    give(job, "range", read_range(job, defaults.range));
    give(job, mode == REVALIDATE ? "keep" : "clear", bosk_boolean(mode == REVALIDATE));
    give(job, "fallback_range",
         bosk_number(bosk_number_var(job, "target_loss_distance", defaults.loss_distance)));
    give_text(importer, job->node, "pick", defaults.pick);
    if (bosk_text_var(job, "ignore_list_key"))
        give_key(job, "ignore", "ignore_list_key");
    become(job, "find_target");
}

static void make_acquire(struct job *job) {
    make_search(job, (struct targeting){"/datum/target_source/oview", 7, 12, "random"});
}

static void make_acquire_for_combat(struct job *job) {
    make_search(job, (struct targeting){"/datum/target_source/hearers", 9, 16, NULL});
}

#define DECORATOR(name) DECORATOR_PATH "/" name
#define LEAF(name) LEAF_PATH "/" name
#define SEARCH_VARS \
    WORDS("target_key", "target_source", "targeting_strategy", "vision_range", \
          "target_loss_distance", "ignore_list_key", "must_be_reachable", "reach_distance", \
          "minimum_distance", "revalidation_mode")

static const struct generic {
    const char *path;
    /* `make` leaves the job at the node that takes a decorator's child. */
    void (*make)(struct job *job);
    const char *const *vars;
    double cooldown;
} GENERICS[] = {
    {DECORATOR("bb_key_set"), make_key_set, WORDS("key")},
    {DECORATOR("bb_key_true"), make_key_true, WORDS("key")},
    {DECORATOR("bb_key_equals"), make_key_equals, WORDS("key", "value")},
    {DECORATOR("bb_key_at_least"), make_key_at_least, WORDS("key", "minimum")},
    {DECORATOR("bb_key_list_min_count"), make_list_min_count, WORDS("key", "min_count")},
    {DECORATOR("key_off_cooldown"), make_off_cooldown, WORDS("cooldown_key")},
    {DECORATOR("cooldown"), make_cooldown,
     WORDS("cooldown_key", "cooldown_duration", "lock_on_succeed")},
    {DECORATOR("random_chance"), make_chance, WORDS("chance")},
    {DECORATOR("random_chance_from_key"), make_chance_from_key, WORDS("chance_key")},
    {DECORATOR("optional"), make_optional, NO_WORDS},
    {DECORATOR("true_for_time"), make_true_for_time, WORDS("duration", "succeed_on_timeout")},
    {DECORATOR("override_id_set"), make_override_set, WORDS("override_id")},
    {LEAF("succeed"), make_succeed, NO_WORDS},
    {LEAF("fail"), make_fail, NO_WORDS},
    {LEAF("wait"), make_wait, WORDS("duration")},
    {LEAF("set_bb_key"), make_set, WORDS("target_key", "value")},
    {LEAF("clear_key"), make_clear, WORDS("key")},
    {LEAF("copy_bb_key"), make_copy, WORDS("source_key", "dest_key")},
    {LEAF("set_bb_cooldown"), make_set_cooldown, WORDS("cooldown_key", "cooldown_duration")},
    {LEAF("cancel_current_plan"), make_cancel, NO_WORDS},
    {LEAF("acquire_target"), make_acquire, SEARCH_VARS},
    {LEAF("acquire_target/update_interaction_target"), make_acquire, SEARCH_VARS, 20},
    {LEAF("acquire_target/update_combat_targets"), make_acquire_for_combat, SEARCH_VARS},
};

static const struct generic *find_generic(const char *path) {
    for (size_t i = 0; i < COUNT_OF(GENERICS); i++)
        if (strcmp(GENERICS[i].path, path) == 0)
            return &GENERICS[i];
    return NULL;
}

bool bosk_is_tg_generic(const char *path) {
    return find_generic(path) != NULL;
}

bool bosk_make_tg_generic(struct job *job, const char *path) {
    const struct generic *generic = find_generic(path);
    if (!generic)
        return false;
    bool is_leaf = strncmp(path, LEAF_PATH, strlen(LEAF_PATH)) == 0;
    bosk_pass_over_vars(job, generic->vars);
    if (is_leaf)
        bosk_cool_down(job, generic->cooldown);
    if (strcmp(path, job->path) != 0)
        bosk_label(job->importer, job->node, BOSK_LABEL_NAME, strrchr(job->path, '/') + 1);
    generic->make(job);
    if (!is_leaf)
        bosk_read_tg_child(job, job->node);
    return true;
}
