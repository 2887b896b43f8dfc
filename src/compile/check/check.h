/* The checker's pass over a tree whose names have been resolved. See docs/checking.md. */
#ifndef BOSK_CHECK_H
#define BOSK_CHECK_H

#include "compile/compiler.h"

/* Reports values of the wrong type, and what is probably a slip. The tree may have errors already.
 * Returns BOSK_OK unless the compiler cannot go on. */
bosk_status bosk_check_tree(struct compiler *compiler);

#endif
