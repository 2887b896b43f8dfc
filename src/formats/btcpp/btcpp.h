/* BehaviorTree.CPP's XML: see docs/btcpp.md.
 *
 *   project.c    gathers a file with its includes, and tells its version
 *   elements.c   makes a node of each element, with its conditions; the host's types; subtrees
 *   built_ins.c  the library's own nodes
 *   ports.c      reads attributes as values and keys
 *   scripts.c    makes expressions of scripts */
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
struct needed_key {
    const char *tree, *key;
    bosk_value_type type;
};

/* A SetBlackboard of a literal, which is read as the type that its key turns out to have. */
struct setting {
    const char *tree, *key, *text;
    bosk_draft_node node;
};

struct project {
    struct importer importer;
    const struct xml_tree *tree; /* The tree that is being made. */
    bool is_v3;                  /* The file of the tree being made is of version 3. */
    ARRAY(struct xml_tree) trees;
    struct names trees_by_id;
    ARRAY(struct element) models; /* The models that TreeNodesModel gives for subtrees. */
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

/* project.c */

void bosk_need_declaration(struct project *project, const char *tree, const char *key,
                           bosk_value_type type);

/* elements.c */

void bosk_read_element(struct project *project, bosk_draft_node parent,
                       const struct element *element);
bool bosk_is_port(const char *attribute);
/* Returns an element's type, which is its tag, or in the explicit form its ID. */
const char *bosk_type_of_element(const struct element *element);

/* built_ins.c */

/* Makes the node and its children, or returns false if the library has no such type. */
bool bosk_make_btcpp_built_in(struct job *job);

/* ports.c */

/* Returns the key that a port's text refers to, or NULL if it is a literal. */
const char *bosk_key_of_port(const struct job *job, const char *port, const char *text);
/* Reads a port as a key or as text. Gives null if it is absent. */
bosk_value bosk_port(const struct job *job, const char *port);
/* Reads a port as a key, or as a literal of this type. Empty text counts as absent. */
bosk_value bosk_typed_port(const struct job *job, const char *port, bosk_value_type type);
/* Reads a port as a key, or as a list whose items have this type. With BOSK_ANY, numerals become
 * numbers. */
bosk_value bosk_list_port(const struct job *job, const char *port, bosk_value_type item);
/* Reads text as this type. Gives null, with the tree broken, if it cannot. */
bosk_value bosk_read_literal(const struct job *job, const char *port, const char *text,
                             bosk_value_type type);
/* Returns a number if all the text is one, or else the text. */
bosk_value bosk_number_or_text(const char *text);
/* Makes an integer of text. What follows the digits is dropped, as the library does. */
bool bosk_read_leading_integer(bosk_value *value);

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
