/* Gives steps their links. */
#include "compile/shortcuts.h"

#include "tree/plan.h"

static void set_link(struct step *step, bosk_answer answer, struct link link) {
    step->links.next[answer] = &link.to->call;
    step->links.runs[answer] = (uint16_t)link.runs;
}

void bosk_pass_step(struct step *step, struct link onward) {
    if (onward.runs >= UINT16_MAX)
        return;
    step->flags |= STEP_IS_PASSED;
    set_link(step, BOSK_SUCCESS, onward);
}

/* Whether starting an action can displace only what a link's limit knows of. */
static bool has_only_linked_contenders(const struct node *node) {
    for (const struct node *child = node->contender; child; child = child->parent->contender)
        if (!child->parent->is_linked_chain)
            return false;
    return true;
}

static void set_ranks(const struct compiler *compiler, struct step *step) {
    const struct node *node = step->node;
    const bool is_preparation = step->operation == OP_PREPARE;
    const bool may_displace = is_preparation && displaces(node);
    if (may_displace && !has_only_linked_contenders(node))
        return;
    const uint32_t rank = step->position | (may_displace ? RANK_DISPLACES : 0U);
    if (is_preparation || step->operation == OP_RETEST)
        step->links.clears = node->run_state_size;
    if (!(step->flags & STEP_IS_PULLED)) {
        /* A turn that starts at a shortcut would not wait for the host to give properties. */
        if (compiler->blueprint->pulled_property_count > 0 && !step->fork)
            return;
        step->shortcut = compiler->target.functions->shortcut_for(step);
        step->c_rank = rank;
    } else if (!(step->flags & STEP_BINDS)) {
        step->links.rank = rank;
    }
}

/* Whether `follow`, which needs no limit, can lead from one step to another. */
static bool can_follow(const struct step *step, const struct step *target) {
    if (target->operation > OP_PREPARE || !can_be_followed(target->node))
        return false;
    if (step->flags & STEP_IS_PULLED)
        return target->operation == OP_HOOK && target->links.rank < RANK_DISPLACES;
    return target->c_rank < RANK_DISPLACES;
}

static void lead(struct silence silence, struct step *step, bosk_answer answer,
                 const struct step *target) {
    const struct link link = link_into(target);
    set_link(step, answer, link);
    if (link.to->operation == OP_END_PASS && silence.passes)
        step->links.ends |= (uint8_t)(1 << answer);
    if (target->operation == OP_END_PASS && silence.passes)
        step->call.ends_turn[answer] = QUIET_FAILURE + target->call.result;
    else if (can_follow(step, target))
        step->call.follow[answer] = &target->call;
}

static bool has_bound_policy(const struct node *action) {
    for (const struct binding *binding = action->bindings; binding; binding = binding->next)
        if (binding->param == action->type->def.param_count - 1)
            return true;
    return false;
}

static void lead_results(struct silence silence, struct step *step) {
    const struct node *node = step->node;
    if (!opens_decorator(step) && has_hook(node->type, BOSK_ON_EXIT))
        return;
    if (!opens_decorator(step)) {
        lead(silence, step, BOSK_FAILURE, node->after[BOSK_FAILURE]);
        lead(silence, step, BOSK_SUCCESS, node->after[BOSK_SUCCESS]);
    } else if (step->call.starting) { /* Entering the child again must clear its skip marks. */
        lead(silence, step, BOSK_FAILURE, node->refuse);
        lead(silence, step, BOSK_SUCCESS, node->children[0]->entry);
    }
    if (node->type->def.kind == BOSK_ACTION && !has_bound_policy(node))
        lead(silence, step, BOSK_DONE, node->after[policy_in(node, node->constants)]);
}

static uint32_t find_route(const bosk_span *span) {
    uint32_t answers = 0;
    const struct step *step = step_of(span->first);
    for (uint32_t bit = 1; bit < 1U << 31 && step->shortcut; bit *= 2) {
        const bosk_answer answer = likeliest_answer(span, step);
        if (answer == BOSK_ERROR)
            break;
        answers |= answer * bit;
        step = link_from(step, answer).to;
        if (&step->call == span->until)
            return answers | 2 * bit;
        if (step->c_rank >= span->limit)
            break;
    }
    return ROUTE_END;
}

void bosk_add_route(struct node *child) {
    const struct step *first = child->parent->children[0]->arrival.to;
    const struct step *until = child->arrival.to;
    child->can_be_passed_to = child->position == 0 || (can_start_span(first, position_of(child)) &&
                                                       contains(child, until->call.node));
    if (child->position > 0 && child->can_be_passed_to)
        child->route = find_route(&(bosk_span){&first->call, &until->call, position_of(child)});
}

static void allow_suspension(struct step *step, bosk_answer answer) {
    const uint8_t bit = (uint8_t)(1 << answer);
    if (!suspends(step, answer))
        return;
    step->links.stays |= bit;
    step->links.ends |= step->node->is_last_in_turn ? bit : 0;
    step->call.ends_turn[answer] = step->fork ? QUIET_NO : QUIET_SUSPEND;
}

/* Returns the comparisons by which a steady turn can poll a guard, or NULL. A pull host takes the
 * steady turns of a blueprint that pulls, and it can read only the properties that it gives. */
static const bosk_comparison *comparisons_of(const struct blueprint *blueprint,
                                             const struct guard *guard) {
    if (!guard->is_compared)
        return NULL;
    const struct bosk_expression *test = guard->test->constants->expression;
    for (uint32_t i = 0; blueprint->pulls && i < test->count; i++)
        if (test->code[i].opcode == CODE_LOAD && !test->code[i].slot->property->def.pulled)
            return NULL;
    return test->comparisons;
}

void bosk_add_links(const struct compiler *compiler, struct silence silence, struct step *step) {
    const struct node *node = step->node;
    if (step->operation == OP_FORGET) {
        set_ranks(compiler, step);
        set_link(step, BOSK_SUCCESS, link_into(step->prepared));
        return;
    }
    if (supervises(node->type))
        return;
    set_ranks(compiler, step);
    if (step->operation == OP_RETEST) {
        step->links.comparisons = comparisons_of(compiler->blueprint, node->guard);
        return;
    }
    /* Only C can note the verdict of a guard's test. */
    if (!node->guard || !(step->flags & STEP_IS_PULLED))
        lead_results(silence, step);
    allow_suspension(step, BOSK_REPEAT);
    if (silence.executing && !node->parallel)
        allow_suspension(step, BOSK_EXECUTING);
}
