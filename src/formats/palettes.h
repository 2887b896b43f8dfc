/* Describing the registered types to editors, and to the tool. */
#ifndef BOSK_PALETTES_H
#define BOSK_PALETTES_H

#include "formats/buffer.h"

/* Writes the types in a BOSK_EXPORT_ form. `notes` gets what the editor cannot take as it is, with
 * a NUL after each note. */
void bosk_write_types(const bosk_forest *forest, uint32_t form, struct buffer *out,
                      struct buffer *notes);

#endif
