/* The built-in nodes. Everything in this folder is written against the public headers alone. */
#ifndef BOSK_BUILT_IN_H
#define BOSK_BUILT_IN_H

#include "bosk/bosk.h"

#include <stdbool.h>
#include <stddef.h>

#define PARAMS(array) .params = (array), .param_count = sizeof(array) / sizeof((array)[0])

/* Each file's types. A list ends with a type that has no name. */
extern const bosk_type_def bosk_parallel_types[];
extern const bosk_type_def bosk_reactive_types[];
extern const bosk_type_def bosk_timed_types[];

bosk_status bosk_register_built_in(bosk_forest *forest);

/* Stands for "no result yet" where a helper might have reached one. */
#define UNDECIDED BOSK_REPEAT

#endif
