/* Parses XML through expat into a tree of elements. */
#include "formats/xml.h"

#include "formats/file.h"

#include <expat.h>

enum {
    MOST_ELEMENTS = 2 * BOSK_MAX_NODES, /* A palette has elements too. */
    MOST_DEPTH = 2 * BOSK_MAX_DEPTH
};

struct builder {
    struct arena *arena;
    XML_Parser parser;
    const char *file;
    struct element *document, *open;
    struct buffer comment; /* The comments since the last tag. */
    uint32_t count, depth;
    bosk_status status;
};

static bosk_status refuse(struct builder *builder, size_t line, bosk_status status,
                          const char *cause) {
    return builder->status = bosk_fail(builder->arena->environment, status, "%s%sline %zu: %s",
                                       builder->file, *builder->file ? ": " : "", line, cause);
}

static void keep_comment(struct builder *builder, const char *text) {
    text += strspn(text, " \t\n");
    size_t length = strlen(text);
    while (length > 0 && (unsigned char)text[length - 1] <= ' ')
        length--;
    /* The comment is only a rule between parts of the file. */
    if (strspn(text, " \t\n/*=-#_~") >= length)
        return;
    if (builder->comment.text.count > 0)
        bosk_put(&builder->comment, "\n");
    bosk_put_bytes(&builder->comment, text, length);
}

static struct element *make_element(struct builder *builder, const char *tag,
                                    const char **attributes, size_t count) {
    struct arena *arena = builder->arena;
    struct element *element = bosk_arena_take(arena, sizeof *element);
    if (!element || builder->comment.failed)
        return NULL;
    element->tag = bosk_arena_string(arena, tag);
    element->attributes = bosk_arena_take(arena, (count + 1) * sizeof *attributes);
    bool copied = element->tag && element->attributes;
    for (size_t i = 0; copied && i < count; i++)
        copied = (element->attributes[i] = bosk_arena_string(arena, attributes[i])) != NULL;
    if (copied && builder->comment.text.count > 0)
        copied = (element->comment = bosk_arena_string(arena, builder->comment.text.items)) != NULL;
    builder->comment.text.count = 0;
    return copied ? element : NULL;
}

static void XMLCALL open_element(void *user, const char *tag, const char **attributes) {
    struct builder *builder = user;
    if (is_name(tag, XML_COMMENT_TAG)) {
        keep_comment(builder, attributes[0] ? attributes[1] : "");
        return;
    }
    uint32_t line = (uint32_t)XML_GetCurrentLineNumber(builder->parser);
    size_t count = (size_t)XML_GetSpecifiedAttributeCount(builder->parser);
    struct element *element = NULL;
    if (++builder->count > MOST_ELEMENTS || ++builder->depth > MOST_DEPTH ||
        count / 2 > BOSK_MAX_PARAMS)
        refuse(builder, line, BOSK_OVER_LIMIT,
               builder->count > MOST_ELEMENTS ? "the file has too many elements"
               : builder->depth > MOST_DEPTH  ? "the elements are nested too deep"
                                              : "the element has too many attributes");
    else
        element = make_element(builder, tag, attributes, count);
    if (!element) {
        builder->status = builder->status ? builder->status : BOSK_OUT_OF_MEMORY;
        XML_StopParser(builder->parser, XML_FALSE);
        return;
    }
    struct element *parent = element->parent = builder->open;
    element->line = line;
    builder->open = element;
    if (!parent) {
        builder->document = element;
        return;
    }
    *(parent->last_child ? &parent->last_child->next : &parent->first_child) = element;
    parent->last_child = element;
    parent->child_count++;
}

static void XMLCALL close_element(void *user, const char *tag) {
    struct builder *builder = user;
    if (builder->status != BOSK_OK || is_name(tag, XML_COMMENT_TAG))
        return;
    /* Comments after the last child are about the parent as much as anything. */
    struct element *element = builder->open;
    if (builder->comment.text.count > 0 && !element->comment)
        builder->comment.failed |=
            !(element->comment = bosk_arena_string(builder->arena, builder->comment.text.items));
    builder->comment.text.count = 0;
    builder->open = element->parent;
    builder->depth--;
}

static size_t line_at(const char *text, size_t length) {
    size_t line = 1;
    for (size_t i = 0; i < length; i++)
        line += text[i] == '\n';
    return line;
}

static void explain(struct builder *builder, const struct buffer *mended) {
    enum XML_Error error = XML_GetErrorCode(builder->parser);
    size_t line = XML_GetCurrentLineNumber(builder->parser);
    size_t valid = bosk_valid_utf8(mended->text.items, mended->text.count);
    const struct element *open = builder->open;
    struct text cause = {0};
    if (valid < mended->text.count && line_at(mended->text.items, valid) == line)
        bosk_append(&cause, "this is not UTF-8 text; save the file as UTF-8");
    else if (error == XML_ERROR_TAG_MISMATCH && open && open->parent)
        bosk_append(&cause, "the element %s of line %u is not closed", QUOTE(open->tag),
                    open->line);
    else if (error == XML_ERROR_INVALID_TOKEN)
        bosk_append(&cause, "malformed XML; a tag holds a name, and then attributes as "
                            "name=\"value\" in plain quotes");
    else
        bosk_append(&cause, "malformed XML: %s", XML_ErrorString(error));
    refuse(builder, line, BOSK_BAD_FILE, cause.bytes);
}

static void parse(struct builder *builder, const struct buffer *mended) {
    builder->parser = XML_ParserCreate("UTF-8");
    if (!builder->parser) {
        builder->status = bosk_run_out_of_memory(builder->arena->environment);
        return;
    }
    XML_SetUserData(builder->parser, builder);
    XML_SetElementHandler(builder->parser, open_element, close_element);
    bool is_parsed = XML_Parse(builder->parser, mended->text.items, (int)mended->text.count,
                               XML_TRUE) == XML_STATUS_OK;
    if (builder->comment.failed || XML_GetErrorCode(builder->parser) == XML_ERROR_NO_MEMORY)
        builder->status = bosk_run_out_of_memory(builder->arena->environment);
    else if (!is_parsed && builder->status == BOSK_OK)
        explain(builder, mended);
    XML_ParserFree(builder->parser);
}

static size_t mark_length(const char *text, size_t length) {
    return length >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}

/* Where the search for tags has got to in the text as it was before mending. */
struct cursor {
    const char *at, *end;
    uint32_t line, column;
};

static void advance(struct cursor *cursor) {
    const bool ends_line = *cursor->at == '\n' ||
                           (*cursor->at == '\r' && !starts_with(cursor->at, cursor->end, "\r\n"));
    cursor->line += ends_line;
    cursor->column = ends_line ? 1 : cursor->column + ((*cursor->at & 0xC0) != 0x80);
    cursor->at++;
}

/* Mending keeps lines but not columns, so each tag is looked for on its line. */
static void find_spots(struct element *parent, struct cursor *cursor) {
    for (struct element *element = parent->first_child; element; element = element->next) {
        while (cursor->at < cursor->end && cursor->line <= element->line && !element->spot.line) {
            const bool is_tag = cursor->line == element->line && *cursor->at == '<';
            advance(cursor);
            if (is_tag && starts_with(cursor->at, cursor->end, element->tag))
                element->spot = (struct spot){
                    cursor->line, cursor->column,
                    (uint32_t)bosk_count_characters(element->tag, strlen(element->tag))};
        }
        find_spots(element, cursor);
    }
}

bool bosk_is_xml(const char *text, size_t length) {
    for (size_t i = text ? mark_length(text, length) : length; i < length; i++)
        if (text[i] == '<' || text[i] == '{' || text[i] == '[' || text[i] == '\0')
            return text[i] == '<';
    return false;
}

bosk_status bosk_xml_parse(struct arena *arena, const char *text, size_t length, const char *file,
                           const struct element **document) {
    struct environment *environment = arena->environment;
    if (length > BOSK_MAX_FILE_SIZE)
        return bosk_refuse_large_file(environment, file);
    length -= text[length - 1] == '\0'; /* A length from `sizeof` counts a literal's NUL. */
    struct builder builder = {arena, .file = file, .comment = {environment}};
    const char *nul = memchr(text, '\0', length);
    if (nul)
        return refuse(&builder, line_at(text, (size_t)(nul - text)), BOSK_BAD_FILE,
                      "this is not UTF-8 text; save the file as UTF-8");
    struct buffer mended = {environment};
    size_t mark = mark_length(text, length);
    const char *cause = bosk_mend_xml(text + mark, length - mark, &mended);
    if (mended.failed)
        builder.status = BOSK_OUT_OF_MEMORY;
    else if (cause)
        refuse(&builder, line_at(mended.text.items, mended.text.count), BOSK_BAD_FILE, cause);
    else
        parse(&builder, &mended);
    if (builder.status == BOSK_OK && builder.document)
        find_spots(builder.document, &(struct cursor){text + mark, text + length, 1, 1});
    bosk_release(environment, mended.text.items);
    bosk_release(environment, builder.comment.text.items);
    *document = builder.document;
    return builder.status;
}

const char *bosk_attribute(const struct element *element, const char *name) {
    for (const char **pair = element->attributes; *pair; pair += 2)
        if (is_name(pair[0], name))
            return pair[1];
    return NULL;
}
