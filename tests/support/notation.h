/* A short way to write trees in tests:
 *
 *     sequence(A wait{seconds:2} G#gate(B))
 *
 * Braces hold parameters, as JSON with bare keys and 'single quotes'. A second pair holds the
 * keys that a subtree is passed. #word is a name and an id, and @word only a name.
 * The first tree is called "main". More may follow, each as `; name = tree`. Braces before a tree,
 * as in `{loops:2} A` or `; other = {loops:2} A`, hold more keys of the tree itself.
 */
#ifndef NOTATION_H
#define NOTATION_H

/* Returns the tree file that the notation stands for. The caller frees it. */
char *expand_notation(const char *notation);

/* Expands only a part in braces, which is JSON with bare keys and single quotes. */
char *expand_json(const char *notation);

#endif
