/* Calls the hooks that give no answer. They are planned as a list first, so the code that decides
 * who hears need not be resumable, and a hook never sees a tree halfway through a change. */
#include "runtime/runner.h"

void bosk_plan(struct runner *runner, const struct node *node, struct notice notice) {
    if (!has_hook(node->type, notice.hook))
        return;
    notice.node = node->index;
    notice.loop_count = loop_count_of(runner->tree);
    runner->notices.items[runner->notices.count++] = notice;
}

bool bosk_give_notices(struct runner *runner) {
    while (runner->notices_given < runner->notices.count) {
        const struct notice notice = runner->notices.items[runner->notices_given++];
        const struct node *node = node_at(runner->tree, notice.node);
        const bosk_type_def *def = &node->type->def;
        runner->notice_call = (bosk_call){
            .params = params_of(runner, node),
            .blueprint = runner->tree->blueprint->handle,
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
        aim(runner, &runner->notice_call);
        reuse_scratch(runner);
        if (node->bindings)
            bosk_bind(runner, node, &runner->notice_call);
        if (def->pulled >> notice.hook & 1)
            return false;
        if (notice.hook >= BOSK_ON_NOTIFY)
            bosk_hook_of(def, notice.hook)(&runner->context);
        else /* A root's on_execute or on_report, whose answer means nothing. */
            bosk_deciding_hook_of(def, notice.hook)(&runner->context);
    }
    runner->notices.count = runner->notices_given = 0;
    reuse_scratch(runner);
    runner->context.call = NULL;
    return true;
}
