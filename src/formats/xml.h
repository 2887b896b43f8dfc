/* Reading XML through expat, as leniently as BehaviorTree.CPP does. */
#ifndef BOSK_XML_H
#define BOSK_XML_H

#include "draft/spot.h"
#include "formats/buffer.h"

struct element {
    const char *tag;
    const char **attributes; /* Names and values in turn, and then NULL. */
    const char *comment;     /* The comments just before the element, or NULL. */
    struct element *parent, *first_child, *last_child, *next;
    uint32_t child_count;
    uint32_t line;
    struct spot spot; /* The spot of the tag, which is empty if that could not be found. */
};

bool bosk_is_xml(const char *text, size_t length);

/* `*document` gets an element whose children are the file's outermost ones. All is in the arena. */
bosk_status bosk_xml_parse(struct arena *arena, const char *text, size_t length, const char *file,
                           const struct element **document);

/* Returns an attribute's value, or NULL. */
const char *bosk_attribute(const struct element *element, const char *name);

/* Names are compared very often, and most differ in their first letter. */
static inline bool is_name(const char *name, const char *wanted) {
    return *name == *wanted && strcmp(name, wanted) == 0;
}

static inline bool has_tag(const struct element *element, const char *tag) {
    return is_name(element->tag, tag);
}

/* xml_mend.c */

/* Escapes text for an attribute or an element. */
void bosk_put_xml_text(struct buffer *out, const char *text);

#define XML_DOCUMENT_TAG "bosk:document"
#define XML_COMMENT_TAG "bosk:comment"

/* Rewrites lenient XML as well-formed XML with the same line numbers. It keeps only elements, all
 * inside one more, and turns each comment into an element whose one attribute is its text. Returns
 * NULL, or else the cause for giving up where the output ends. */
const char *bosk_mend_xml(const char *text, size_t length, struct buffer *mended);

#endif
