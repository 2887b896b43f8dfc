#include "support/pull_host.h"

#include <math.h>

bool follows_links = true;
property_reader *read_pulled_property;

static double number_of(const bosk_request *request, uint32_t property) {
    const bosk_reading reading = read_pulled_property(request->user, property);
    if (reading.problem || reading.value.type == BOSK_NULL)
        return NAN;
    return reading.value.type == BOSK_NUMBER ? reading.value.number : (double)reading.value.integer;
}

static bool keeps_verdict(const bosk_request *request, const bosk_span *poll) {
    for (const bosk_comparison *at = bosk_links_of(poll->first)->comparisons;;) {
        const double number = number_of(request, at->property);
        const uint32_t next = at->next[number >= at->low && number <= at->high];
        if (isnan(number) || next <= BOSK_SUCCESS)
            return !isnan(number) && next == poll->route;
        at += next - 1;
    }
}

static bool keeps_verdicts(const bosk_request *request) {
    for (const bosk_span *poll = request->polls; poll < request->polls_end; poll++)
        if (!keeps_verdict(request, poll))
            return false;
    return request->polls < request->polls_end;
}

static void give_properties(bosk_forest *forest, const bosk_request *request) {
    bosk_reading readings[16];
    const uint32_t *wanted;
    const uint32_t count = bosk_wanted_properties(forest, &wanted);
    for (uint32_t i = 0; i < count; i++)
        readings[i] = read_pulled_property(request->user, wanted[i]);
    if (count > 0)
        bosk_give_properties(forest, readings);
}

/* Moves a request on by links and spans. Returns NULL if it cannot, and then `*is_over` says
 * whether the turn is over. */
static const bosk_call *go_further(bosk_request *request, bool *is_over) {
    const bosk_links *links = bosk_links_of(request->call);
    const bosk_span *span = request->span;
    const bosk_answer answer = request->answer;
    const bosk_call *next = answer <= BOSK_DONE ? links->next[answer] : NULL;
    if (next ? next == span->until : request->call == span->until && links->stays >> answer & 1) {
        *is_over = span[1].limit != 0;
        if (!span[1].first)
            return NULL;
        request->runs += next ? links->runs[answer] : 0;
        return (++request->span)->first;
    }
    *is_over = span->limit == BOSK_NO_LIMIT && links->ends >> answer & 1;
    if (!next || bosk_links_of(next)->rank >= span->limit)
        return NULL;
    request->runs += links->runs[answer];
    memset(request->block + bosk_links_of(next)->run_state, 0, bosk_links_of(next)->clears);
    return next;
}

/* Returns whether the host may go on to the next request. */
static bool take_turn(bosk_forest *forest, const bosk_batch *batch, bosk_request *request,
                      pulled_hook *hook) {
    if (request->call->hook == BOSK_POLL_PROPERTIES) {
        if (!follows_links || !keeps_verdicts(request) || *batch->attention)
            return false;
        request->answer = BOSK_SUCCESS;
        request->call = request->span->first;
        if (request->call->hook == BOSK_POLL_PROPERTIES)
            return true;
    }
    for (;;) {
        bosk_answer answer = request->answer = hook(forest, request);
        if (*batch->attention || answer >= BOSK_ANSWER_COUNT)
            return false;
        const bosk_call *next = answer <= BOSK_DONE ? request->call->follow[answer] : NULL;
        bool is_over = request->call->ends_turn[answer];
        if (!next && !is_over && follows_links)
            next = go_further(request, &is_over);
        if (!next)
            return is_over;
        request->call = next;
    }
}

bosk_status serve(bosk_forest *forest, bosk_status status, pulled_hook *hook, long *crossings) {
    for (; status == BOSK_PENDING; ++*crossings) {
        bosk_batch *batch = bosk_get_batch(forest);
        while (take_turn(forest, batch, &batch->requests[batch->current], hook) &&
               batch->current + 1 < batch->count)
            batch->current++;
        if (read_pulled_property)
            give_properties(forest, &batch->requests[batch->current]);
        status = bosk_continue(forest);
    }
    return status;
}

void set_hooks(bosk_type_def *def, uint32_t hooks, uint32_t pulled, bosk_deciding_hook *deciding,
               bosk_hook *hearing) {
    bosk_deciding_hook **answering[] = {&def->on_step,   &def->on_test,  &def->on_execute,
                                        &def->on_report, &def->on_visit, &def->on_suspend};
    bosk_hook **silent[] = {&def->on_notify, &def->on_resume, &def->on_construct, &def->on_destruct,
                            &def->on_reset,  &def->on_pause,  &def->on_stop,      &def->on_save,
                            &def->on_load,   &def->on_exit};
    def->pulled = hooks & pulled;
    for (uint32_t hook = 0; hook < BOSK_HOOK_COUNT; hook++) {
        if (!((hooks & ~pulled) >> hook & 1))
            continue;
        if (hook <= BOSK_ON_SUSPEND)
            *answering[hook] = deciding;
        else if (hook == BOSK_ON_ABORT)
            def->on_abort = deciding;
        else
            *silent[hook - BOSK_ON_NOTIFY] = hearing;
    }
}
