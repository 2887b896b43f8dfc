/* What every other header uses: statuses, handles, time and limits.
 *
 * Conventions
 * - A zeroed definition struct (`bosk_..._def`) asks for every default.
 * - Text is UTF-8. Names and paths end in a NUL; documents and string values carry a length.
 * - Bosk copies what it is given, and lends what it returns for as long as the function says.
 * - A forest belongs to one thread at a time, but see threads.h. Separate forests share nothing.
 */
#ifndef BOSK_BASE_H
#define BOSK_BASE_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
#define BOSK_LINKAGE extern "C"
#else
#define BOSK_LINKAGE extern
#endif

#if defined(_WIN32) && defined(BOSK_BUILDING_SHARED)
#define BOSK_API BOSK_LINKAGE __declspec(dllexport)
#elif defined(__GNUC__) && defined(__ELF__) && !defined(__clang__)
/* A call goes straight to the library, not through a stub. */
#define BOSK_API BOSK_LINKAGE __attribute__((visibility("default"), noplt))
#elif defined(__GNUC__) && !defined(_WIN32)
#define BOSK_API BOSK_LINKAGE __attribute__((visibility("default")))
#else
#define BOSK_API BOSK_LINKAGE
#endif

#define BOSK_VERSION "0.1.0"

/** The ABI version rises whenever a struct, constant or function changes in a way that a binding
 * would notice. */
#define BOSK_ABI_VERSION 2

/** Returns the library's own BOSK_ABI_VERSION, for a binding to compare with the one it was built
 * for. */
BOSK_API uint32_t bosk_abi_version(void);

/** Returns the size of the public struct of this name, such as "bosk_value", or 0 if there is
 * none. */
BOSK_API uint32_t bosk_abi_size(const char *name);

/** How a call went. A negative status is an error, which bosk_last_error() explains. */
enum bosk_status_code {
    BOSK_OK = 0,
    BOSK_PENDING = 1,     /**< The call waits for the host to serve pulled hooks: see pull.h. */
    BOSK_FOREST_GONE = 2, /**< The forest was destroyed during the call. Do not use it again. */
    BOSK_OUT_OF_MEMORY = -1,
    BOSK_BAD_ARGUMENT = -2,
    BOSK_STALE = -3,      /**< The handle or ticket names something that has ended. */
    BOSK_BAD_FILE = -4,   /**< A file or draft does not describe a valid tree. */
    BOSK_UNREADABLE = -5, /**< A file could not be opened or read. */
    BOSK_OVER_LIMIT = -6,
    BOSK_BUSY = -7,    /**< Not possible now, such as an update from inside a hook. */
    BOSK_FAULT = -8,   /**< The call did all its work, but a node misbehaved on the way. */
    BOSK_MISSING = -9, /**< A subtree was not found. */
    BOSK_NOT_SET = -10,
    BOSK_WRONG_TYPE = -11,
    BOSK_BAD_SNAPSHOT = -12,       /**< The bytes are cut short, damaged or not a snapshot. */
    BOSK_UNSAVABLE = -13,          /**< Some node has state that cannot be saved. */
    BOSK_STATUS_WIDTH = 0x7FFFFFFF /**< This is no status. It makes the type 32 bits wide. */
};

/* As an enumeration, a status that is used as a hook's answer draws a warning. */
#if defined(__GNUC__) && !defined(__cplusplus)
typedef enum bosk_status_code bosk_status;
#else
typedef int32_t bosk_status;
#endif

typedef struct bosk_forest bosk_forest;

/** Handles carry a generation, so a stale one is refused. Zero is never valid. */
typedef uint64_t bosk_tree;
typedef uint64_t bosk_blueprint;

/** A name on a blackboard, or of a signal, resolved once. */
typedef uint64_t bosk_key;

/** BOSK_NONE stands for "no node" or "no child" where an index is expected. */
#define BOSK_NONE UINT32_MAX

/** A moment or a duration. The unit divides milliseconds and the usual frame rates exactly, so
 * thirty frames of 1/30 s make one second, on every platform. */
typedef int64_t bosk_time;
#define BOSK_SECOND INT64_C(705600000)
#define BOSK_NEVER INT64_MAX

/** Returns the nearest duration to `seconds`. Negative and NaN give 0; the most is about 100
 * years. */
BOSK_API bosk_time bosk_duration(double seconds);

/** A clock of the host's, for budgets and profiles. Only differences between its readings count. */
typedef bosk_time bosk_clock(void *user);

/** Input past one of these limits is refused. docs/limits.md gives the status for each. */
enum {
    BOSK_MAX_FILE_SIZE = 32 << 20,  /**< Bytes in a file. */
    BOSK_MAX_NODES = 250000,        /**< Nodes in a draft, and in a blueprint. */
    BOSK_MAX_DEPTH = 400,           /**< Levels of nodes below a root. */
    BOSK_MAX_CHILDREN = 65535,      /**< Children of one node. */
    BOSK_MAX_PARAMS = 256,          /**< Parameters of one node. */
    BOSK_MAX_VALUE_DEPTH = 16,      /**< Lists within lists. */
    BOSK_MAX_VALUE_SIZE = 16 << 20, /**< Bytes in a string or a list. */
    BOSK_MAX_EXPRESSION = 16 << 10, /**< Bytes in an expression. */
    BOSK_MAX_NESTING = 64,          /**< Brackets and unfinished operations in an expression. */
    BOSK_MAX_SIGNALS = 64,          /**< Signals of one name that wait in a tree. */
    BOSK_MAX_BLUEPRINT_SIZE = 256 << 20, /**< Bytes of parameters and keys in a blueprint. */
    BOSK_MAX_TREE_SIZE = 64 << 20,       /**< Bytes of state in one tree. */
    BOSK_MAX_SNAPSHOT_SIZE = 1 << 30,    /**< Bytes in a snapshot. */
    BOSK_MAX_TREES = 1 << 24,            /**< Live trees in a forest. */
    BOSK_MAX_WORKERS = 64,               /**< Workers of a forest. */
    BOSK_MAX_SCALE = 1000000,            /**< A tree's time scale. */
    BOSK_MAX_COMMANDS = 1 << 22          /**< Commands that hooks set off in one chain. */
};

#endif
