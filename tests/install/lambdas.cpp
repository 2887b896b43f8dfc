// Shows that C++ lambdas are hooks without a cast.
#include <bosk/bosk.h>

static const char TREE[] =
    R"({"bosk": 1, "trees": {"main": {"root": {"type": "sequence", "children": [
    {"type": "IsReady"}, {"type": "IsAble"}, {"type": "find_target", "params": {"key": "foe", "source": "all", "strategy": "any"}},
    {"type": "Rest"}, {"type": "Try"}, {"type": "Count"}]}}}})";

int main() {
    bosk_forest *forest = bosk_forest_create(nullptr);
    bosk_register_predicate(forest, "IsReady", [](bosk_context *) { return true; });
    bosk_register_condition(forest, "IsAble",
                            [](bosk_context *context) { return context->user != nullptr; });
    bosk_register_action(forest, "Try", [](bosk_context *) { return true; });
    bosk_register_strategy(forest, "any", [](bosk_context *) { return true; });
    bosk_register_source(forest, "all", [](bosk_context *context) {
        const bosk_value foe = bosk_handle(1);
        bosk_offer(context, &foe, 1);
        return BOSK_DONE;
    });
    bosk_register_action(forest, "Rest", [](bosk_context *context) {
        if (context->call->starting)
            return bosk_sleep_for(context, 1);
        return BOSK_SUCCESS;
    });
    bosk_type_def count = {};
    count.name = "Count";
    count.on_step = [](bosk_context *context) {
        return ++*static_cast<int *>(context->user) > 1 ? BOSK_DONE : BOSK_REPEAT;
    };
    count.on_notify = [](bosk_context *) {};
    bosk_register(forest, &count);

    int steps = 0;
    bosk_blueprint blueprint = 0;
    bosk_tree_def def = {};
    def.user = &steps;
    bosk_load(forest, TREE, sizeof TREE - 1, nullptr, &blueprint);
    bosk_spawn(forest, blueprint, &def, nullptr);
    for (int frame = 0; frame < 3; frame++)
        bosk_update(forest, 1);
    bosk_forest_destroy(forest);
    return steps == 2 ? 0 : 1;
}
