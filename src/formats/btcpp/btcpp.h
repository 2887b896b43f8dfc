/* BehaviorTree.CPP's XML: see docs/btcpp.md.
 *
 *   project.c    gathers a file with its includes, and tells its version
 *   elements.c   makes a node of each element, with its conditions; and the host's types and
 * subtrees built_ins.c  the library's own nodes ports.c      reads attributes as values, keys and
 * scripts */
#ifndef BOSK_BTCPP_H
#define BOSK_BTCPP_H

#include "formats/importer.h"
#include "formats/xml.h"

struct xml_tree {
    const struct element *element;
    const char *id;
    const char *file;
    bosk_draft_node root;
};

/* A key that a tree must declare, so that the compiler takes a mapping of it for no slip. */
struct promise {
    const char *tree, *key;
    bosk_value_type type;
};

struct project {
    struct importer importer;
    bool is_v3;
    const struct xml_tree *tree; /* The one being made. */
    ARRAY(struct xml_tree) trees;
    struct names trees_by_id;
    ARRAY(struct element) models; /* Of subtrees. */
    struct names models_by_id;
    ARRAY(struct promise) promises;
    struct names files; /* 1 while a file's includes are being followed, and then 0. */
};

/* An element on its way to being a node. */
struct job {
    struct project *project;
    struct importer *importer;
    const struct element *element;
    const char *type;
    bosk_draft_node node;
};

#define REFUSE(job, ...) REFUSE_TREE((job)->importer, (job)->node, __VA_ARGS__)

/* project.c */

void bosk_promise_key(struct project *project, const char *tree, const char *key,
                      bosk_value_type type);

/* elements.c */

void bosk_read_element(struct project *project, bosk_draft_node parent,
                       const struct element *element);
bool bosk_is_port(const char *attribute);

/* built_ins.c */

/* Makes the node and its children, or returns false if the library has no such type. */
bool bosk_make_btcpp_built_in(struct job *job);

/* ports.c */

/* The key that a port's text refers to, or NULL if it is a literal. */
const char *bosk_key_of_port(const struct job *job, const char *port, const char *text);
/* A port as a key or as text. Null if it is absent. */
bosk_value bosk_port(const struct job *job, const char *port);
/* The same, but a literal is read as this type. Empty text counts as absent. */
bosk_value bosk_typed_port(const struct job *job, const char *port, bosk_value_type type);
/* The same for a list, whose items have this type. BOSK_ANY makes numbers of those that are. */
bosk_value bosk_list_port(const struct job *job, const char *port, bosk_value_type item);
/* Null, with the tree broken, if the text is not of this type. */
bosk_value bosk_read_literal(const struct job *job, const char *port, const char *text,
                             bosk_value_type type);
/* A number if all the text is one, or else the text. */
bosk_value bosk_number_or_text(const char *text);
/* An attribute's script, with the host's enums written out. NULL if it is absent or blank. */
const char *bosk_script(const struct job *job, const char *attribute);

#endif
