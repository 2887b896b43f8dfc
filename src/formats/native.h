/* Bosk's own format: see docs/files.md. */
#ifndef BOSK_NATIVE_H
#define BOSK_NATIVE_H

#include "draft/draft_data.h"
#include "formats/json.h"

/* Adds the document's trees to the draft, or spoils it. `file` must last as long as the draft. */
void bosk_read_native(bosk_draft *draft, const cJSON *document, const char *file);

#endif
