/* BehaviorTree.CPP's XML: see docs/btcpp.md.
 *
 *   project.c    gathers a file with its includes, and tells its version
 *   elements.c   makes a node of each element, with its conditions; the host's types; subtrees
 *   built_ins.c  the library's own nodes
 *   compare.c    those of them that compare values
 *   slips.c      remarks on tags and attributes that do not do what they seem to
 *   ports.c      reads attributes as values and keys
 *   scripts.c    makes expressions of scripts */
#ifndef BOSK_BTCPP_H
#define BOSK_BTCPP_H

#include "base/parse.h"
#include "formats/importer.h"
#include "formats/xml.h"

struct xml_tree {
    const struct element *element;
    const char *id;
    const char *file;
    bosk_draft_node root;
};

/* A key that a tree must declare, so that the compiler takes a mapping of it for no slip. */
struct needed_key {
    const char *tree, *key;
    bosk_value_type type;
};

/* A literal that a SetBlackboard stores or a subtree is passed. It is read as the type that its key
 * turns out to have. */
struct setting {
    const char *tree, *key, *text;
    bosk_draft_node node;
    bool is_passed;
};

struct project {
    struct importer importer;
    const struct xml_tree *tree; /* The tree that is being made. */
    bool is_v3;                  /* The file of the tree being made is of version 3. */
    ARRAY(struct xml_tree) trees;
    struct names trees_by_id;
    ARRAY(struct element) models; /* What TreeNodesModel says of subtrees and of types. */
    struct names models_by_id;
    ARRAY(struct needed_key) needed_keys;
    ARRAY(struct setting) settings;
    /* Maps a file's name to 1 while its includes are being followed, and then to 0. */
    struct names files;
};

/* An element that is being converted to a node. */
struct job {
    struct project *project;
    struct importer *importer;
    const struct element *element;
    const char *type;
    bosk_draft_node node;
};

#define REFUSE(job, ...) REFUSE_TREE((job)->importer, (job)->node, __VA_ARGS__)

static inline bosk_value required(const struct job *job, const char *port, bosk_value value) {
    if (value.type == BOSK_NULL)
        REFUSE(job, "port %s is %s", QUOTE(port),
               bosk_attribute(job->element, port) ? "empty" : "missing");
    return value;
}

static inline const char *in_script(const struct job *job, bosk_value value) {
    return bosk_value_in_script(job->importer, job->node, &value);
}

static inline void give(const struct job *job, const char *param, bosk_value value) {
    bosk_give(job->importer, job->node, param, value);
}

/* Returns the type that ends a name such as LoopInt. */
static inline bosk_value_type type_in_name(const char *name) {
    return strstr(name, "Int")      ? BOSK_INTEGER
           : strstr(name, "Double") ? BOSK_NUMBER
           : strstr(name, "Bool")   ? BOSK_BOOLEAN
                                    : BOSK_STRING;
}

/* project.c */

/* Returns whether a TreeNodesModel lists a type. In version 3 those are the game's own. */
bool bosk_is_modelled(const struct project *project, const char *type);
void bosk_note_setting(struct project *project, struct setting setting);
void bosk_need_declaration(struct project *project, const char *tree, const char *key,
                           bosk_value_type type);

/* elements.c */

void bosk_read_element(struct project *project, bosk_draft_node parent,
                       const struct element *element);
bool bosk_is_port(const char *attribute);
/* Returns an element's type, which is its tag, or in the explicit form its ID. */
const char *bosk_type_of_element(const struct element *element);

/* built_ins.c */

/* Returns whether version 4 of the library has a node of this name. */
bool bosk_is_btcpp_type(const char *name);
void bosk_consider_btcpp_types(struct suggestion *suggestion);
/* Makes the node and its children, or returns false if the library has no such type. */
bool bosk_make_btcpp_built_in(struct job *job);
/* Returns whether an element is a node that came with version 4. One of the same name that has
 * other ports, or is of another kind, is taken for a game's own. */
bool bosk_is_node_of_version_4(const struct element *element);

/* compare.c */

void bosk_make_switch(struct job *job);
/* Returns the test of a BlackboardCheck, as an expression. */
const char *bosk_compare_sides(const struct job *job);

/* slips.c */

/* `def` is the host's type of the job's element, or NULL. */
void bosk_remark_on_attributes(const struct job *job, const bosk_type_def *def);
/* Remarks on a type that the forest lacks, if it is nearly one of the library's. */
void bosk_remark_on_unknown_type(const struct job *job);
/* Returns whether the library keeps an attribute's name for itself, other than "name". */
bool bosk_is_reserved_attribute(const char *attribute);

/* ports.c */

/* Returns the key that a port's text refers to, or NULL if it is a literal. */
const char *bosk_key_of_port(const struct job *job, const char *port, const char *text);
/* Reads a port as a key or as text. Gives null if it is absent. */
bosk_value bosk_port(const struct job *job, const char *port);
/* Reads a port as a key, or as a literal of this type. Empty text counts as absent. */
bosk_value bosk_typed_port(const struct job *job, const char *port, bosk_value_type type);
/* Reads text as this type. Gives null, with the tree broken, if it cannot. */
bosk_value bosk_read_literal(const struct job *job, const char *port, const char *text,
                             struct parsed_type type);
/* If a port is a key, has what that holds read as a literal of this type would be. */
bosk_value bosk_parse_key(const struct job *job, bosk_value port, bosk_value_type type);
/* Returns the port, and breaks the tree if it is text that cannot be a key's bare name. */
bosk_value bosk_as_key_name(const struct job *job, bosk_value name);
/* Returns what is between the braces that enclose a port's text, or NULL if none do. */
const char *bosk_text_in_braces(const struct job *job, const char *text, size_t *length);
/* Returns false for text in braces that is data, such as JSON or {1, 2}. */
bool bosk_can_name_key(const char *text, size_t length);

/* scripts.c */

/* Returns an attribute's script as an expression, or NULL if it is absent or blank. */
const char *bosk_script(const struct job *job, const char *attribute);
/* Gives an attribute's script to a parameter, and returns whether there was one. */
bool bosk_give_script(const struct job *job, bosk_draft_node node, const char *attribute,
                      const char *param);
/* Extends `otherwise` so that it gives an enum's value where the key holds the enum's name. */
const char *bosk_read_enum(const struct job *job, const char *key, const bosk_value *name,
                           const char *otherwise);

#endif
