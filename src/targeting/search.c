/* Finds a target. The source and the strategy are called as steps, so either may be pulled. */
#include "targeting/search.h"

#include "base/number.h"
#include "base/values.h"
#include "bosk/blackboard.h"
#include "log/log.h"

#include <math.h>

static void free_search(struct owned_object *owned) {
    struct search *search = (struct search *)owned;
    bosk_disown(owned);
    bosk_release(search->environment, search->candidates.items);
    bosk_release(search->environment, search);
}

static struct search *need_search(struct executor *executor) {
    struct environment *environment = &forest_of(executor)->environment;
    if (executor->follow_up.search)
        return executor->follow_up.search;
    struct search *search = bosk_allocate(environment, sizeof *search);
    if (!search)
        return NULL;
    search->environment = environment;
    search->owned.destroy = free_search;
    bosk_own(environment, &search->owned);
    return executor->follow_up.search = search;
}

bool bosk_can_consult(const bosk_forest *forest, uint32_t index, bosk_kind kind) {
    const bosk_type_def *def = bosk_get_type(forest, index);
    return def && def->kind == kind &&
           (!is_worker(forest) ||
            (def->flags & BOSK_THREAD_SAFE && (!def->pulled || forest->executor.can_pull)));
}

const bosk_query *bosk_get_query(const bosk_context *context) {
    const struct executor *executor = executor_of(context);
    return is_searching(executor) ? &executor->follow_up.search->query : NULL;
}

static bool is_ignored(const bosk_context *context, bosk_key key, const bosk_value *candidate) {
    const bosk_value *list = key ? bosk_read(context, key) : NULL;
    for (uint32_t i = 0; list && list->type == BOSK_LIST && i < list->length; i++)
        if (bosk_identical(&list->items[i], candidate))
            return true;
    return false;
}

static NOINLINE bosk_status offer_with_care(bosk_context *context, const bosk_value *candidate,
                                            double distance) {
    struct executor *executor = executor_of(context);
    struct search *search = executor->follow_up.search;
    struct environment *environment = &context->forest->environment;
    if (!is_searching(executor) || search->consulted != BOSK_SOURCE)
        return bosk_fail(environment, BOSK_BAD_ARGUMENT, "only a source can offer a candidate");
    if (bosk_value_problem(candidate) || candidate->type == BOSK_NULL || isnan(distance))
        return bosk_fail(environment, BOSK_BAD_ARGUMENT,
                         "a candidate needs a value and a distance");
    bool is_kept = search->kept == BOSK_NONE && distance <= search->def.keep_range &&
                   bosk_identical(candidate, &search->query.candidate);
    if (is_ignored(context, search->def.ignore, candidate))
        return BOSK_OK;
    if (!is_kept && distance > search->def.range) {
        if (distance <= search->def.fallback_range &&
            bosk_identical(candidate, &search->query.candidate))
            search->fallback = (bosk_candidate){search->query.candidate, distance};
        return BOSK_OK;
    }
    bosk_candidate offered = {*candidate, distance};
    if (!RESERVE(environment, search->candidates, search->candidates.count + 1) ||
        !bosk_keep_value(&executor->evaluation.scratch, &offered.value))
        return BOSK_OUT_OF_MEMORY;
    if (is_kept)
        search->kept = search->candidates.count;
    search->candidates.items[search->candidates.count++] = offered;
    return BOSK_OK;
}

bosk_status bosk_offer(bosk_context *context, const bosk_value *candidate, double distance) {
    struct search *search = executor_of(context)->follow_up.search;
    if (UNLIKELY(!search || search->candidates.count >= search->plain_room || !candidate ||
                 !(distance <= search->def.range) ||
                 (candidate->type != BOSK_HANDLE && candidate->type != BOSK_VECTOR &&
                  candidate->type != BOSK_INTEGER)))
        return offer_with_care(context, candidate, distance);
    bosk_candidate *offered = &search->candidates.items[search->candidates.count++];
    /* Copying a value whole stalls the processor if its parts have just been written. */
    offered->value.type = candidate->type;
    offered->value.length = 0;
    if (candidate->type == BOSK_VECTOR) {
        for (int axis = 0; axis < 3; axis++)
            offered->value.vector[axis] = candidate->vector[axis];
    } else {
        offered->value.integer = candidate->integer;
    }
    offered->distance = distance;
    return BOSK_OK;
}

/* Adds as many handles as need no care, from the first on, and returns how many that took. */
static uint32_t offer_plain_handles(struct search *search, const uint64_t *handles,
                                    const double *distances, uint32_t count) {
    const double range = search->def.range;
    bosk_candidate *next = search->candidates.items + search->candidates.count;
    uint32_t taken = 0;
    for (; taken < count; taken++) {
        const double distance = distances[taken];
        if (UNLIKELY(!(distance <= range)))
            break;
        next[taken].value.type = BOSK_HANDLE;
        next[taken].value.length = 0;
        next[taken].value.handle = handles[taken];
        next[taken].distance = distance;
    }
    search->candidates.count += taken;
    return taken;
}

bosk_status bosk_offer_handles(bosk_context *context, const uint64_t *handles,
                               const double *distances, uint32_t count) {
    struct search *search = executor_of(context)->follow_up.search;
    if (count > 0 && !handles)
        return bosk_fail(&context->forest->environment, BOSK_BAD_ARGUMENT, "the handles are NULL");
    bosk_status status = BOSK_OK;
    for (uint32_t i = 0; i < count && status == BOSK_OK; i++) {
        if (distances && search && search->candidates.count < search->plain_room) {
            const uint32_t room = search->plain_room - search->candidates.count;
            i += offer_plain_handles(search, handles + i, distances + i,
                                     count - i < room ? count - i : room);
            if (i == count)
                break;
        }
        const bosk_value candidate = bosk_handle(handles[i]);
        status = bosk_offer(context, &candidate, distances ? distances[i] : 0);
    }
    return status;
}

bosk_answer bosk_consult(struct executor *executor, uint32_t type, uint8_t hook) {
    struct search *search = executor->follow_up.search;
    const bosk_call *asker = &executor->follow_up.asker->call;
    const bosk_type_def *def = bosk_get_type(forest_of(executor), type);
    search->consulted = def->kind;
    search->step = (struct step){
        .call = {asker->params, asker->blueprint, asker->node, type, BOSK_NONE, BOSK_NONE,
                 .hook = hook, .starting = 1},
        .function = bosk_deciding_hook_of(def, hook),
        .links = {.run_state = bosk_links_of(asker)->run_state,
                  .lasting_state = bosk_links_of(asker)->lasting_state},
        .node = executor->follow_up.asker->node,
        .branch = executor->follow_up.asker->branch,
        .inside = asker->node,
        .operation = OP_FOLLOW_UP,
        .flags = executor->follow_up.asker->flags & STEP_IS_SERVICE_WORK,
    };
    return ANSWER_FOLLOW_UP;
}

bosk_answer bosk_end_search(struct executor *executor, const bosk_value *target) {
    const bosk_search_def *def = &executor->follow_up.search->def;
    const bool is_found = target->type != BOSK_NULL;
    const bool writes = def->key && (is_found || !(def->flags & BOSK_SEARCH_LEAVES_KEY));
    return writes && bosk_write(as_asker(executor), def->key, target) == BOSK_ERROR ? BOSK_ERROR
                                                                                    : is_found;
}

bosk_answer bosk_ask_source(struct executor *executor) {
    struct search *search = executor->follow_up.search;
    const bosk_search_def *def = &search->def;
    bosk_value present = *bosk_read(as_asker(executor), def->key);
    if (!bosk_keep_value(&executor->evaluation.scratch, &present))
        return bosk_fault(&executor->context, "out of memory");
    double furthest = fmax(def->range, fmax(def->keep_range, def->fallback_range));
    search->query = (bosk_query){present.type != BOSK_NULL ? furthest : def->range, 0, present};
    search->fallback.value = bosk_null();
    search->candidates.count = search->next = 0;
    search->kept = BOSK_NONE;
    search->plain_room = def->ignore || def->keep_range >= 0 ? 0 : search->candidates.capacity;
    return bosk_consult(executor, def->source, BOSK_ON_STEP);
}

/* The present target goes first. The others keep their order, or are shuffled as they are taken. */
static bosk_candidate take_candidate(struct executor *executor) {
    struct search *search = executor->follow_up.search;
    bosk_candidate *rest = search->candidates.items + search->next;
    uint32_t left = search->candidates.count - search->next;
    bool is_first = search->next++ == 0;
    if (is_first && search->kept != BOSK_NONE) {
        const bosk_candidate kept = rest[search->kept];
        memmove(rest + 1, rest, search->kept * sizeof *rest);
        return kept;
    }
    if (!(search->def.flags & BOSK_SEARCH_AT_RANDOM))
        return *rest;
    bosk_candidate *drawn = &rest[(uint32_t)(next_fraction(&executor->tree->random) * left)];
    const bosk_candidate taken = *drawn;
    *drawn = *rest;
    return taken;
}

static bosk_answer ask_strategy(struct executor *executor) {
    struct search *search = executor->follow_up.search;
    bosk_candidate candidate = {bosk_null()};
    if (search->next < search->candidates.count) {
        candidate = take_candidate(executor);
    } else if (search->candidates.count == 0) {
        candidate = search->fallback;
        search->fallback.value = bosk_null();
    }
    if (candidate.value.type == BOSK_NULL)
        return bosk_end_search(executor, &candidate.value);
    search->query.candidate = candidate.value;
    search->query.distance = candidate.distance;
    return bosk_consult(executor, search->def.strategy, BOSK_ON_TEST);
}

static bosk_answer find_first(struct executor *executor, bool has_answer, bosk_answer answer) {
    struct search *search = executor->follow_up.search;
    if (!has_answer)
        return bosk_ask_source(executor);
    if (search->consulted == BOSK_SOURCE || answer == BOSK_FAILURE)
        return ask_strategy(executor);
    return bosk_end_search(executor, &search->query.candidate);
}

static bosk_answer next_move(struct executor *executor, const struct step *step,
                             bosk_answer answer) {
    struct search *search = executor->follow_up.search;
    search->plain_room = 0;
    if (step != &search->step)
        return answer == ANSWER_FOLLOW_UP ? search->move(executor, false, answer) : answer;
    if (answer == BOSK_ERROR)
        return BOSK_ERROR;
    if (answer <= (step->call.hook == BOSK_ON_STEP ? BOSK_DONE : BOSK_SUCCESS))
        return search->move(executor, true, answer);
    REPORT_FAULT(executor, step->node, "%s may not answer %s",
                 QUOTE(bosk_get_type(forest_of(executor), step->call.type)->name),
                 bosk_answer_name(answer));
    return BOSK_ERROR;
}

static const struct step *advance(struct executor *executor, const struct step *step,
                                  bosk_answer *answer) {
    *answer = next_move(executor, step, *answer);
    return *answer == ANSWER_FOLLOW_UP ? &executor->follow_up.search->step : NULL;
}

bosk_answer bosk_begin_search(bosk_context *context, const bosk_search_def *def,
                              search_move *move) {
    struct executor *executor = executor_of(context);
    struct search *search = need_search(executor);
    if (!search)
        return bosk_fault(context, "out of memory");
    search->def = *def;
    search->move = move;
    executor->follow_up.asker = step_of(context->call);
    executor->follow_up.advance = advance;
    executor->pending |= PENDING_HOOK;
    return ANSWER_FOLLOW_UP;
}

/* Returns the index of the forest's source, or BOSK_NONE unless it has just one. */
static uint32_t only_source(const bosk_forest *forest) {
    uint32_t found = BOSK_NONE;
    uint32_t count = 0;
    const bosk_type_def *def;
    for (uint32_t i = 0; (def = bosk_get_type(forest, i)); i++) {
        count += def->kind == BOSK_SOURCE;
        found = def->kind == BOSK_SOURCE ? i : found;
    }
    return count == 1 ? found : BOSK_NONE;
}

/* Type 0 is the root's, so it can stand for a default. */
static bosk_search_def with_defaults(const bosk_forest *forest, const bosk_search_def *given) {
    bosk_search_def def = given ? *given : (bosk_search_def){0};
    if (!(def.flags & BOSK_SEARCH_EXACT_RANGES)) {
        def.range = def.range == 0 ? INFINITY : def.range;
        def.keep_range = def.keep_range == 0 ? -1 : def.keep_range;
    }
    def.source = def.source ? def.source : only_source(forest);
    def.strategy = def.strategy ? def.strategy : bosk_find_type(forest, "anything");
    return def;
}

bosk_answer bosk_search(bosk_context *context, const bosk_search_def *def) {
    struct executor *executor = executor_of(context);
    const bosk_search_def whole = with_defaults(context->forest, def);
    if (!is_deciding(executor) || is_searching(executor) || context->call->child_count > 0)
        return bosk_fault(context, "only a leaf's own deciding hook can search");
    if (whole.source == BOSK_NONE && !(def && def->source))
        return bosk_fault(context, "a search must name its source, unless the forest has just one");
    if (!bosk_can_consult(context->forest, whole.source, BOSK_SOURCE) ||
        !bosk_can_consult(context->forest, whole.strategy, BOSK_STRATEGY))
        return bosk_fault(context, is_worker(context->forest)
                                       ? "on a worker, a source and a strategy must be "
                                         "thread-safe, and pulled only if the workers are"
                                       : "there is no such source, or no such strategy");
    return bosk_begin_search(context, &whole, find_first);
}
