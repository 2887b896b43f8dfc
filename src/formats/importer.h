/* What the importers share. Each turns another tool's file into a draft of general nodes.
 *
 * A node is added under the type that its file gives it, so that messages speak the file's
 * language, and then becomes what it stands for. A mistake breaks only the tree that it is in, and
 * from then on these functions do nothing until the next tree. */
#ifndef BOSK_IMPORTER_H
#define BOSK_IMPORTER_H

#include "bosk/types.h"
#include "draft/draft_data.h"
#include "formats/json.h"

bool bosk_is_behavior3(const cJSON *document);
void bosk_read_behavior3(bosk_draft *draft, const cJSON *document);

bosk_status bosk_read_btcpp(bosk_draft *draft, const char *text, uint32_t length);

bool bosk_is_tgstation(const cJSON *document);
/* Reads a /tg/station file. The draft takes over the document. */
bosk_status bosk_read_tgstation(bosk_draft *draft, cJSON *document);

struct importer {
    bosk_draft *draft;
    bosk_draft_node root; /* The root of the tree that is being made. */
};

static inline bool is_going_well(const struct importer *importer) {
    return importer->draft->status == BOSK_OK && importer->root &&
           !draft_node(importer->draft, importer->root)->tree_error;
}

/* Spoils the draft unless `succeeded`, which it returns. */
static inline bool had_memory(struct importer *importer, bool succeeded) {
    if (!succeeded)
        bosk_draft_spoil(importer->draft,
                         bosk_run_out_of_memory(importer->draft->arena.environment));
    return succeeded;
}

void bosk_add_document(bosk_draft *draft, struct document *document);

/* The functions that add or convert nodes return 0 if the tree is broken. */

bosk_draft_node bosk_begin_tree(struct importer *importer, const char *name,
                                struct location location);
bosk_draft_node bosk_import(struct importer *importer, bosk_draft_node parent, const char *type,
                            struct location location);
/* Gives a node a built-in type. */
bosk_draft_node bosk_become(struct importer *importer, bosk_draft_node node, const char *type);
/* Adds a built-in child that the file only implies. */
bosk_draft_node bosk_imply(struct importer *importer, bosk_draft_node parent, const char *type);
/* Gives a node a built-in type, and returns a new child that is what the node was. */
bosk_draft_node bosk_wrap(struct importer *importer, bosk_draft_node node, const char *type);

/* Counts JSON that is about to be written out once more. Breaks the tree if there has been too
 * much. */
void bosk_read_again(struct importer *importer, bosk_draft_node node, const cJSON *json);

/* Sets a node's label, unless the text is NULL or "". */
void bosk_label(struct importer *importer, bosk_draft_node node, uint32_t label, const char *text);

/* Gives a parameter a value, unless that is null. */
void bosk_give(struct importer *importer, bosk_draft_node node, const char *param,
               bosk_value value);

static inline void give_text(struct importer *importer, bosk_draft_node node, const char *param,
                             const char *text) {
    bosk_give(importer, node, param, text ? bosk_string(text) : bosk_null());
}

static inline void give_flag(struct importer *importer, bosk_draft_node node, const char *param,
                             bool is_set) {
    bosk_give(importer, node, param, is_set ? bosk_boolean(1) : bosk_null());
}

/* Has messages call the parameter that was given last by the file's name for it. */
void bosk_know_param_as(struct importer *importer, bosk_draft_node node, const char *name);

/* Returns the name, and breaks the tree if Bosk would take its start for a scope. */
const char *bosk_unscoped_key(struct importer *importer, bosk_draft_node node, const char *name);

/* The host's types */

/* Remarks on a node that is meant for the host, if its type is by chance one of Bosk's. */
void bosk_remark_on_namesake(struct importer *importer, bosk_draft_node node, const char *type);

/* Returns the host's type of this name, or NULL if it has registered none. */
const bosk_type_def *bosk_host_type(const struct importer *importer, const char *name);
/* Returns the type's parameter of this name, or NULL. `def` may be NULL. */
const bosk_param_def *bosk_declared_param(const bosk_type_def *def, const char *name);
/* Gives a value as bosk_give() does, but for files whose values are loosely typed: a number can
 * stand for a string, and empty text for nothing. */
void bosk_give_loosely(struct importer *importer, bosk_draft_node node, const bosk_type_def *def,
                       const char *param, bosk_value value);

/* Returns what bosk_define() was given for a name, or NULL. */
const bosk_value *bosk_find_constant(const struct importer *importer, const char *name,
                                     size_t length);

/* Formats text that lasts as long as the draft. It is "" if memory ran out. */

PRINTF(2, 3) const char *bosk_compose(struct importer *importer, const char *format, ...);
/* Each spells a key, or a value, as it is written in an expression. */
const char *bosk_key_in_script(struct importer *importer, const char *name);
const char *bosk_value_in_script(struct importer *importer, bosk_draft_node node,
                                 const bosk_value *value);

/* Messages */

/* Breaks the tree with a problem at a node. */
PRINTF(4, 5)
void bosk_break_tree(struct importer *importer, bosk_draft_node node, bosk_status status,
                     const char *format, ...);
#define REFUSE_TREE(importer, node, ...) \
    bosk_break_tree((importer), (node), BOSK_BAD_FILE, __VA_ARGS__)

/* Tells the host of something that is left out, at a node or with 0 in the file as a whole. */
PRINTF(3, 4) void bosk_remark(bosk_draft *draft, bosk_draft_node node, const char *format, ...);

#endif
