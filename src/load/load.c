/* Loads or reloads a blueprint from a document in one call. */
#include "bosk/load.h"
#include "base/environment.h"
#include "bosk/blueprint.h"
#include "bosk/reload.h"

static bosk_status compile_and_destroy(bosk_forest *forest, bosk_draft *draft, const char *name,
                                       bosk_blueprint *blueprint) {
    bosk_status status = bosk_compile(draft, name, blueprint);
    bosk_draft_destroy(draft);
    return !draft && environment_of(forest)->is_worker ? BOSK_BUSY : status;
}

bosk_status bosk_load(bosk_forest *forest, const char *text, uint32_t length, const char *name,
                      bosk_blueprint *blueprint) {
    bosk_draft *draft = bosk_draft_create(forest);
    bosk_draft_read(draft, text, length, NULL);
    return compile_and_destroy(forest, draft, name, blueprint);
}

bosk_status bosk_load_file(bosk_forest *forest, const char *path, const char *name,
                           bosk_blueprint *blueprint) {
    bosk_draft *draft = bosk_draft_create(forest);
    bosk_draft_read_file(draft, path);
    return compile_and_destroy(forest, draft, name, blueprint);
}

static bosk_status reload_and_destroy(bosk_forest *forest, bosk_draft *draft, const char *name,
                                      bosk_blueprint blueprint) {
    bosk_status status = bosk_reload(draft, name, blueprint);
    if (status != BOSK_FOREST_GONE)
        bosk_draft_destroy(draft);
    return !draft && environment_of(forest)->is_worker ? BOSK_BUSY : status;
}

bosk_status bosk_reload_text(bosk_forest *forest, const char *text, uint32_t length,
                             const char *name, bosk_blueprint blueprint) {
    bosk_draft *draft = bosk_draft_create(forest);
    bosk_draft_read(draft, text, length, NULL);
    return reload_and_destroy(forest, draft, name, blueprint);
}

bosk_status bosk_reload_file(bosk_forest *forest, const char *path, const char *name,
                             bosk_blueprint blueprint) {
    bosk_draft *draft = bosk_draft_create(forest);
    bosk_draft_read_file(draft, path);
    return reload_and_destroy(forest, draft, name, blueprint);
}
