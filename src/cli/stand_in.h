/* The tool knows no game, so every type that is not built in gets a stand-in. */
#ifndef BOSK_STAND_IN_H
#define BOSK_STAND_IN_H

#include "cli/scenario.h"
#include "draft/findings.h"

struct stand_in {
    const char *type; /* The type's name as the file spells it. */
    bosk_kind kind;
    struct type_script *type_script; /* What the scenario says about the type, or NULL. */
    struct stand_in *next;
    bool is_native;                  /* The stand-in's node is from a file in Bosk's own format. */
    struct site site;                /* The first node that has the type, if a node does. */
    const struct scenario *scenario; /* A scorer finds its inputs among the scenario's sources. */
};

/* The stand-ins of one forest, and what is needed to add more. */
struct stand_ins {
    bosk_forest *forest;
    struct arena arena;
    const struct options *options;
    const struct scenario *scenario; /* The scenario is NULL if nothing will be run. */
    struct stand_in *first, *last;
    bool leaves_act; /* Every leaf is taken for an action, since any of them may be running. */
};

/* Gives the forest the constants and the host's types that the options name. */
bosk_status apply_options(struct stand_ins *stand_ins);

/* Applies the options, and reads a file into a draft with all that it includes. */
bosk_status read_draft(struct stand_ins *stand_ins, const char *path, bosk_draft **draft);

/* Registers a stand-in for the plain root. Unless the host's types are given, it also registers
 * one for each unknown type in the draft, and later in its subtrees' files. */
bosk_status add_stand_ins(struct stand_ins *stand_ins, bosk_draft *draft);

/* Registers a stand-in with this name, kind, parameters and child counts. */
bosk_status add_host_type(struct stand_ins *stand_ins, const bosk_type_def *declared);

/* host_types.c: registers a stand-in for each type in a file that bosk_export_types() wrote. */
bosk_status read_host_types(struct stand_ins *stand_ins, const char *path);

/* agent.c: the stand-ins for properties. */

/* Registers a stand-in for a property. `first_value` may be NULL. */
bosk_status add_property(void *stand_ins, bosk_property_def declared,
                         const bosk_value *first_value);
/* Sets a tree's keys, and the stand-ins of its properties, from the members of an object. */
bosk_status set_keys_and_properties(bosk_forest *forest, struct arena *arena, bosk_tree tree,
                                    const cJSON *object);

/* Returns a type's name in the file, since a stand-in may have been registered under another
 * name. */
const char *spell_as_in_file(const bosk_type_def *def);

/* Adds a warning to a checked draft for each stand-in whose name is close to a built-in type's. */
void warn_of_near_types(const struct stand_ins *stand_ins, bosk_draft *draft);

/* Prints "Chase (leaf), Gate (decorator)", with any built-in name that one is close to. */
void print_stand_ins(FILE *stream, const struct stand_ins *stand_ins);
cJSON *list_stand_ins(const struct stand_ins *stand_ins);

#endif
