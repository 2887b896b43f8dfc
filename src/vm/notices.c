/* Calls the hooks that give no answer. They are planned as a list first, so the code that decides
 * who hears need not be resumable, and a hook never sees a tree halfway through a change. */
#include "vm/notices.h"

#include "vm/bindings.h"
#include "vm/guards.h"

void bosk_add_notice(struct executor *executor, const struct node *node, struct notice notice) {
    if (!has_hook(node->type, notice.hook))
        return;
    notice.node = node->index;
    notice.loop_count = loop_count_of(executor->tree);
    executor->notices.items[executor->notices.count++] = notice;
    executor->pending |= PENDING_NOTICES;
}

void bosk_add_exit(struct executor *executor, const struct node *node, bosk_answer result) {
    bosk_add_notice(executor, node,
                    (struct notice){.hook = BOSK_ON_EXIT, .result = (uint8_t)result});
}

void bosk_add_interrupt(struct executor *executor, const struct node *node, struct notice notice) {
    bosk_add_notice(executor, node, notice);
    if (UNLIKELY(node->has_slow_end) && ends_runs(notice))
        bosk_add_notice(executor, node,
                        (struct notice){.hook = BOSK_ON_EXIT, .reason = notice.reason});
}

void bosk_add_notice_for_all(struct executor *executor, uint8_t hook) {
    const struct blueprint *blueprint = executor->tree->blueprint;
    if (!(blueprint->hooks >> hook & 1))
        return;
    for (uint32_t i = 0; i < blueprint->node_count; i++) {
        uint32_t index = hook == BOSK_ON_DESTRUCT ? blueprint->node_count - 1 - i : i;
        bosk_add_notice(executor, &blueprint->nodes[index], (struct notice){.hook = hook});
    }
}

/* Returns whether a hook may see the node's run state. Outside a run, that memory belongs to other
 * nodes. */
static bool has_run_state(const struct tree *tree, const struct node *node, uint8_t hook) {
    return hook < BOSK_ON_CONSTRUCT || hook == BOSK_ON_EXIT ||
           (hook >= BOSK_ON_SAVE && is_open(tree, node));
}

bool bosk_give_notices(struct executor *executor) {
    while (executor->notices_given < executor->notices.count) {
        const struct notice notice = executor->notices.items[executor->notices_given++];
        const struct node *node = node_at(executor->tree, notice.node);
        const bosk_type_def *def = &node->type->def;
        struct step *step = &executor->notice_step;
        step->node = node;
        step->links.run_state =
            has_run_state(executor->tree, node, notice.hook) ? node->run_state : 0;
        step->links.lasting_state = node->lasting_state;
        step->call = (bosk_call){
            .params = node->bindings ? executor->bound_params : node->constants,
            .blueprint = executor->tree->blueprint->handle,
            .node = notice.node,
            .type = node->type->index,
            .child = BOSK_NONE,
            .origin = notice.hook == BOSK_ON_NOTIFY ? notice.origin : BOSK_NONE,
            .child_count = node->child_count,
            .hook = notice.hook,
            .result = notice.result,
            .notification = notice.notification,
            .reason = notice.reason,
        };
        set_current_call(executor, &step->call);
        reuse_scratch(executor);
        if (node->bindings)
            bosk_bind(executor, step);
        if (def->pulled >> notice.hook & 1)
            return false;
        if (notice.hook >= BOSK_ON_NOTIFY)
            bosk_hook_of(def, notice.hook)(&executor->context);
        else /* A root's on_execute or on_report, whose answer means nothing. */
            bosk_deciding_hook_of(def, notice.hook)(&executor->context);
        /* An abort can start a cooldown. */
        if (UNLIKELY(node->guard) && node->guard->is_cooldown &&
            notice.reason == BOSK_REASON_ABORT &&
            *verdict_in(executor->tree, node->guard) != VERDICT_NONE)
            bosk_note_cooldown(executor, node->guard);
    }
    executor->notices.count = executor->notices_given = 0;
    clear_pending(executor, PENDING_NOTICES);
    reuse_scratch(executor);
    executor->context.call = NULL;
    return true;
}
