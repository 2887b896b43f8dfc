/* The keys, signals and enums that a tree declares, or that a file declares for many trees. */
#ifndef BOSK_DECLARATIONS_H
#define BOSK_DECLARATIONS_H

#include "base/names.h"
#include "bosk/draft.h"
#include "draft/spot.h"

enum declared_kind {
    DECLARES_KEY,
    DECLARES_SIGNAL,
    DECLARES_ENUM,
    DECLARED_KIND_COUNT
};

struct declaration {
    enum declared_kind kind;
    const char *name; /* A key's name may have a prefix, and then declares only that spelling. */
    const char *note;
    const char *choices;   /* The members of an enum, separated by '|', or NULL. */
    const char *enum_name; /* The enum that is yet to give `choices`, or NULL. */
    bosk_value default_value;
    double expires; /* The seconds for which a signal waits, or 0 for no limit. */
    uint8_t type;
    uint8_t scope; /* A BOSK_SCOPE_ value. */
    bool is_required, is_output, keeps_latest;
    bool is_repeated; /* An earlier declaration in the same table has this name. */
    struct spot spot, type_spot, default_spot;
    struct declaration *next; /* The next declaration, in the order they were made. */
};

/* A file that a file's "uses" names. */
struct used_file {
    struct used_file *next;
    const char *path; /* The path is joined to the folder of the file that names it. */
    struct spot spot;
};

struct declaration_table {
    struct declaration_table *next; /* The next table of the same draft. */
    struct declaration *first;
    ARRAY(struct declaration *) items;
    struct names by_name[DECLARED_KIND_COUNT];

    /* The rest is only for a file's table. */
    const char *file;
    struct used_file *uses;
    /* This table and those of all the files that it uses, directly or not. */
    ARRAY(struct declaration_table *) visible;
    bool has_enums_filled_in;
};

/* Returns "key", "signal" or "enum". */
const char *bosk_declared_kind_name(enum declared_kind kind);

/* Returns an empty table that the draft frees, or NULL without memory. */
struct declaration_table *bosk_make_declaration_table(bosk_draft *draft);
void bosk_free_declaration_table(struct environment *environment, struct declaration_table *table);
bool bosk_add_declaration(struct environment *environment, struct declaration_table *table,
                          struct declaration *declaration);

/* Returns the declaration in a table, which may be NULL, of a name as a node spells it; or NULL. In
 * the outermost tree, a key of the usual scope can also be spelled with "@". */
const struct declaration *bosk_find_declaration(const struct declaration_table *table,
                                                enum declared_kind kind, const char *name,
                                                bool is_outermost);

/* Looks in all the tables that a file can see. If two of them declare the name, the problem says
 * so. `problem` may be NULL. */
const struct declaration *bosk_find_shared_declaration(const struct declaration_table *file,
                                                       enum declared_kind kind, const char *name,
                                                       struct text *problem);

#endif
