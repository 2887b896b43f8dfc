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

/* Prints a draft's remarks to the error stream. */
void print_remarks(const bosk_draft *draft);

#endif
