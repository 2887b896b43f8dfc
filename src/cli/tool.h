/* The `bosk` command. */
#ifndef BOSK_TOOL_H
#define BOSK_TOOL_H

#include "bosk/bosk.h"
#include "formats/type_json.h"

#include <stdio.h>

enum exit_code {
    EXIT_FINE,
    EXIT_BAD_INPUT,
    EXIT_BAD_USAGE
};

enum format {
    FORMAT_TEXT,
    FORMAT_GRAPHVIZ,
    FORMAT_MERMAID
};

struct options {
    char **files;
    int file_count;
    const char **others; /* The project's other files and its folders. */
    int other_count;
    struct project *project;
    const char *tree;
    const char *scenario;
    const char *trace;
    const char *output;
    const char *root;
    const char *types;
    const char *against;
    const char **defines; /* Each define is NAME=VALUE. */
    int define_count;
    uint32_t palette; /* BOSK_EXPORT_GROOT or BOSK_EXPORT_BEHAVIOR3, or 0. */
    int64_t frames;   /* The number of frames to run, or -1 if it was not given. */
    enum format format;
    bool json;
    bool markdown;
    bool strict;
};

enum exit_code run_command(const struct options *options);
enum exit_code check_command(const struct options *options);
enum exit_code test_command(const struct options *options);
enum exit_code convert_command(const struct options *options);
enum exit_code show_command(const struct options *options);
enum exit_code view_command(const struct options *options);
enum exit_code nodes_command(const struct options *options);
enum exit_code schema_command(const struct options *options);

/* Lists what saves of the file in `against` would lose under the file at `path`. */
enum exit_code check_against(const struct options *options, const char *path);

/* Says what is wrong with the command line. */
PRINTF(1, 2) enum exit_code misuse(const char *format, ...);

/* Returns a parameter's default as JSON, or NULL if it has none. */
cJSON *default_as_json(const bosk_param_def *param);

/* Returns the pointer, or exits if it is NULL. The tool, unlike the library, gives up without
 * memory. */
void *need(void *pointer);

/* Prints an object as one line, and frees it. */
void print_json_line(cJSON *object);

/* Returns the bytes in the control code that starts this UTF-8, or 0. The last of them is its
 * number. */
size_t control_length(const char *text);

/* Prints text from a file with its control codes defused, so that it cannot steer a terminal. */
void print_safely(FILE *stream, const char *text);

/* Prints "bosk: " and the message to the error stream. */
void complain(const char *message);

/* check/findings.c */

/* Prints a finding to the error stream as a compiler would, with its line and a mark. */
void print_finding(const bosk_finding *finding);
void print_findings(const bosk_draft *draft);
/* Prints the findings of a draft, which may be NULL, if they explain the last error. Otherwise it
 * prints that error. */
void explain_failure(const bosk_forest *forest, const bosk_draft *draft);
cJSON *finding_to_json(const bosk_finding *finding);

/* project.c: a project is all the files and folders that a command is given. A subtree that its
 * own file lacks is looked for there. */

/* Makes the project of the options' other files and folders, and of their files if `has_trees`. A
 * folder among those files gives way to the trees in it: to all, or with `wants_one` to the main
 * file. Returns false, having complained, if there is none. */
bool open_project(struct options *options, bool has_trees, bool wants_one);
void close_project(struct project *project);

/* Has a forest find the subtrees of the file at `path` in the root folder and in the project. */
void resolve_in_project(bosk_forest *forest, const struct options *options, const char *path);
/* Marks those of a draft's trees that another file of the project uses. */
void mark_called_trees(struct project *project, const char *path, bosk_draft *draft);
/* Returns whether a path leads to one of the project's files. */
bool is_in_project(const struct project *project, const char *path);

#endif
