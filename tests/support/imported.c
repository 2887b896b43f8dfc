/* Imports other tools' files into the test world. */
#include "support/imported.h"

#include "support/notation.h"

#include <stdio.h>
#include <stdlib.h>

static struct offer { const char *name, *text; } offers[16];

static char remarked[1 << 12];

void offer_file(const char *name, const char *text) {
    struct offer *offer = offers;
    while (offer->name && strcmp(offer->name, name) != 0)
        offer++;
    *offer = (struct offer){name, text};
}

static bosk_status read_text(bosk_draft *draft, const char *text, const char *file) {
    char *json = *text == '{' && text[1] != '"' ? expand_json(text) : NULL;
    text = json ? json : text;
    bosk_status status = bosk_draft_read(draft, text, (uint32_t)strlen(text), file);
    free(json);
    return status;
}

static const char *offered(const char *name) {
    const struct offer *offer = offers;
    while (offer->name && strcmp(offer->name, name) != 0)
        offer++;
    return offer->text;
}

static bosk_status resolve(void *user, const bosk_wanted *wanted, bosk_draft *draft) {
    (void)user;
    return offered(wanted->name) ? read_text(draft, offered(wanted->name), NULL) : BOSK_MISSING;
}

/* Returns the draft as a Bosk file for the caller to free; or NULL, with the status. */
static char *convert(bosk_draft *draft, const char *name, bosk_status *status) {
    uint32_t length;
    bosk_wanted wanted;
    while ((*status = bosk_draft_write(draft, name, NULL, 0, &length)) == BOSK_MISSING) {
        bosk_draft *supplied = bosk_draft_supply(draft, &wanted);
        if (!supplied || !offered(wanted.name))
            return NULL;
        read_text(supplied, offered(wanted.name), NULL);
    }
    char *text = *status == BOSK_OK ? malloc(length + (size_t)1) : NULL;
    if (text)
        *status = bosk_draft_write(draft, name, text, length + 1, &length);
    return text;
}

static bosk_status compile(bosk_draft *draft, const char *name) {
    bosk_draft_node_info node;
    for (bosk_draft_node i = 1; bosk_draft_inspect(draft, i, &node); i++) {
        const char *last = strrchr(node.labels[BOSK_LABEL_TYPE], '/');
        if (last && strlen(last + 1) == 1)
            bosk_draft_set_label(draft, i, BOSK_LABEL_TYPE, last + 1);
    }
    return bosk_compile(draft, name, &world.blueprint);
}

bosk_status try_import(const char *text, const char *name) {
    bosk_set_resolver(world.forest, world.pulled ? NULL : resolve, NULL);
    bosk_draft *draft = bosk_draft_create(world.forest);
    bosk_status status = read_text(draft, text, "ai/top");
    char *converted = status == BOSK_OK && world.pulled ? convert(draft, name, &status) : NULL;
    if (status == BOSK_OK)
        status = compile(draft, name);
    remarked[0] = '\0';
    for (uint32_t i = 0; bosk_draft_remark(draft, i); i++)
        snprintf(remarked + strlen(remarked), sizeof remarked - strlen(remarked), "%s\n",
                 bosk_draft_remark(draft, i));
    bosk_draft_destroy(draft);
    if (status == BOSK_OK && converted) {
        draft = bosk_draft_create(world.forest);
        bosk_draft_read(draft, converted, (uint32_t)strlen(converted), "converted");
        status = compile(draft, NULL);
        bosk_draft_destroy(draft);
    }
    free(converted);
    return status;
}

void import(const char *text) {
    if (world.tree)
        settle(bosk_destroy(world.forest, world.tree));
    OK(try_import(text, NULL));
    world.tree = spawn();
}

const char *remarks(void) {
    return remarked;
}

const char *passes(int count) {
    static char joined[1 << 12];
    joined[0] = '\0';
    for (int frame = 0; frame < count; frame++) {
        uint32_t before = tree_info().passes;
        const char *trace = frames(1);
        char ending[4] = "";
        if (tree_info().passes != before)
            snprintf(ending, sizeof ending, " =%c", "fsdek"[tree_info().result]);
        bool is_quiet = *ending && strcmp(trace, "-") == 0;
        snprintf(joined + strlen(joined), sizeof joined - strlen(joined), "%s%s%s",
                 frame ? " | " : "", is_quiet ? "" : trace, ending + is_quiet);
    }
    return joined;
}
