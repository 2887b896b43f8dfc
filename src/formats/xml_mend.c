/* Rewrites lenient XML as well-formed XML. BehaviorTree.CPP reads files with TinyXML-2, which takes
 * much that is not XML. Real files rely on that, so this pass follows the same rules. Expat never
 * sees a DOCTYPE, and so no entity but the five predefined ones. */
#include "formats/xml.h"

struct mender {
    const char *at, *end;
    struct buffer *out;
    uint32_t depth; /* How many elements are open. */
};

static bool is_space(char byte) {
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static const char *find(const struct mender *mender, const char *from, const char *part) {
    for (; from < mender->end && (from = memchr(from, *part, (size_t)(mender->end - from))); from++)
        if (starts_with(from, mender->end, part))
            return from;
    return NULL;
}

static bool ends_line(const char *at, const char *end) {
    return *at == '\n' || (*at == '\r' && (at + 1 == end || at[1] != '\n'));
}

/* Moves on to `to`, and keeps only the line breaks. */
static void drop_until(struct mender *mender, const char *to) {
    for (; mender->at < to; mender->at++)
        if (ends_line(mender->at, mender->end))
            bosk_put_bytes(mender->out, "\n", 1);
}

static bool is_reference(const char *at, const char *end) {
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&apos;"};
    for (size_t i = 0; i < COUNT_OF(entities); i++)
        if (starts_with(at, end, entities[i]))
            return true;
    if (!starts_with(at, end, "&#"))
        return false;
    bool is_hex = starts_with(at, end, "&#x");
    const char *digits = at + 2 + is_hex;
    for (at = digits;
         at < end && *at && strchr(is_hex ? "0123456789abcdefABCDEF" : "0123456789", *at);)
        at++;
    return at > digits && at < end && *at == ';';
}

/* Returns what must stand in for a byte of a value, or NULL. XML would turn line breaks into
 * spaces. In plain text an & never begins a reference. */
static const char *escape_for(const char *at, const char *end, bool is_plain) {
    switch (*at) {
    case '&':
        return !is_plain && is_reference(at, end) ? NULL : "&amp;";
    case '<':
        return "&lt;";
    case '"':
        return "&quot;";
    case '\t':
        return "&#9;";
    case '\r':
    case '\n':
        return ends_line(at, end) ? "&#10;" : "";
    default:
        return is_plain && (unsigned char)*at < ' ' ? " " : NULL;
    }
}

static void put_escaped(struct buffer *out, const char *from, const char *to, bool is_plain) {
    for (const char *at = from; at < to; at++) {
        const char *escape = *at > '<' ? NULL : escape_for(at, to, is_plain);
        if (!escape)
            continue;
        bosk_put_bytes(out, from, (size_t)(at - from));
        bosk_put(out, escape);
        from = at + 1;
    }
    bosk_put_bytes(out, from, (size_t)(to - from));
}

void bosk_put_xml_text(struct buffer *out, const char *text) {
    put_escaped(out, text, text + strlen(text), true);
}

static const char *mend_comment(struct mender *mender) {
    const char *from = mender->at + strlen("<!--");
    const char *close = find(mender, from, "-->");
    if (!close)
        return "this comment is never closed";
    bosk_put(mender->out, "<" XML_COMMENT_TAG " text=\"");
    /* A comment in an old encoding is no reason to refuse a tree. */
    for (size_t valid; from < close; from += valid + 1) {
        valid = bosk_valid_utf8(from, (size_t)(close - from));
        put_escaped(mender->out, from, from + valid, true);
        if (from + valid < close)
            bosk_put(mender->out, "?");
    }
    bosk_put(mender->out, "\"/>");
    drop_until(mender, close + strlen("-->"));
    return NULL;
}

static const char *drop_through(struct mender *mender, const char *closer) {
    const char *close = find(mender, mender->at, closer);
    if (!close)
        return "this tag is never closed";
    drop_until(mender, close + strlen(closer));
    return NULL;
}

/* Only a closing tag's name counts. A tag that closes nothing ends the file. */
static const char *mend_closing_tag(struct mender *mender) {
    if (mender->depth == 0) {
        mender->at = mender->end;
        return NULL;
    }
    const char *end = mender->at;
    while (end < mender->end && *end != '>' && !is_space(*end))
        end++;
    mender->depth--;
    bosk_put(mender->out, "<");
    bosk_put_bytes(mender->out, mender->at, (size_t)(end - mender->at));
    bosk_put(mender->out, ">");
    mender->at = end;
    return drop_through(mender, ">");
}

static const char *mend_tag(struct mender *mender) {
    const char *name = mender->at + 1;
    while (name < mender->end && is_space(*name))
        name++;
    drop_until(mender, name);
    if (name < mender->end && *name == '/')
        return mend_closing_tag(mender);
    bosk_put_bytes(mender->out, "<", 1);
    for (const char *at = name; at < mender->end; at++) {
        if (*at != '>' && *at != '"' && *at != '\'')
            continue;
        bosk_put_bytes(mender->out, mender->at, (size_t)(at - mender->at) + (*at == '>'));
        mender->at = at + 1;
        mender->depth += *at == '>' && at[-1] != '/';
        if (*at == '>')
            return NULL;
        const char *close = memchr(at + 1, *at, (size_t)(mender->end - at - 1));
        if (!close)
            return "this quote is never closed";
        bosk_put_bytes(mender->out, "\"", 1);
        put_escaped(mender->out, at + 1, close, false);
        bosk_put_bytes(mender->out, "\" ", 2); /* The file need not part its attributes. */
        drop_until(mender, close + 1);
        at = close;
    }
    return "this tag is never closed";
}

const char *bosk_mend_xml(const char *text, size_t length, struct buffer *mended) {
    struct mender mender = {text, text + length, mended};
    mended->failed = !RESERVE(mended->environment, mended->text, length + length / 8 + 64);
    bosk_put(mended, "<" XML_DOCUMENT_TAG ">");
    for (bool is_opening = true;;) {
        const char *next = mender.at;
        while (next < mender.end && is_space(*next))
            next++;
        const char *tag = find(&mender, next, "<");
        drop_until(&mender, tag ? tag : next);
        if (!tag && next < mender.end)
            return "more text follows the last tag";
        if (!tag)
            break;
        bool is_declaration = starts_with(tag, mender.end, "<?");
        is_opening &= is_declaration && tag == next;
        const char *cause =
            is_declaration && !is_opening ? "a declaration, <?...?>, must come before all else"
            : is_declaration              ? drop_through(&mender, "?>")
            : starts_with(tag, mender.end, "<!--")      ? mend_comment(&mender)
            : starts_with(tag, mender.end, "<![CDATA[") ? drop_through(&mender, "]]>")
            : starts_with(tag, mender.end, "<!")        ? drop_through(&mender, ">")
                                                        : mend_tag(&mender);
        if (cause)
            return cause;
    }
    bosk_put(mended, "</" XML_DOCUMENT_TAG ">");
    return NULL;
}
