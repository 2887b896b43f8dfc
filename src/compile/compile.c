#include "bosk/blueprint.h"
#include "compile/compiler.h"
#include "runtime/forest_data.h"

bosk_status bosk_compile(bosk_draft *draft, const char *name, bosk_blueprint *blueprint) {
    *blueprint = 0;
    bosk_status status = bosk_draft_status(draft);
    if (status != BOSK_OK)
        return status;
    bosk_forest *forest = draft->forest;
    struct compiler compiler = {
        .draft = draft, .registry = &forest->registry, .environment = &forest->environment};
    status = bosk_draft_find_tree(draft, name, &compiler.root);
    if (status != BOSK_OK)
        return status;
    compiler.blueprint = bosk_allocate(compiler.environment, sizeof *compiler.blueprint);
    if (!compiler.blueprint)
        return BOSK_OUT_OF_MEMORY;
    compiler.blueprint->arena.environment = compiler.environment;
    compiler.blueprint->loops = draft_node(draft, compiler.root)->loops;

    status = bosk_resolve(&compiler);
    if (status == BOSK_OK)
        status = bosk_lay_out(&compiler);
    if (status == BOSK_OK)
        status = bosk_link(&compiler);
    if (status == BOSK_OK)
        return bosk_adopt(forest, compiler.blueprint, blueprint);
    bosk_blueprint_free(compiler.blueprint);
    return status;
}
