/* Guards and a thief. All that they do is in guard.json and thief.json, and all that changes is on
 * their blackboards, so saving and rewinding the forest saves and rewinds the game.
 *
 *   map.c       walls, sight and the way from one place to another
 *   nodes.c     the node types, sources and property that the trees need from the game
 *   main.c      the frames, and what each key does
 *   screen.c    draws the map and the chosen tree
 *   terminal.c  reads keys
 */
#ifndef GAME_H
#define GAME_H

#include <bosk/bosk.h>

#include <stdbool.h>

enum {
    WIDTH = 44,
    HEIGHT = 17,
    FRAMES_PER_SECOND = 20,
    NEWS_LINES = 3
};

struct game {
    bosk_forest *forest;
    bosk_tree thief;
    bosk_tree chosen;
    bool is_live; /* In a terminal, and not playing the scripted round. */
    bool is_paused;
    bool is_night;              /* The player's switch, which guards read as a property. */
    char news[NEWS_LINES][400]; /* The latest is last. */
};

/* map.c */

struct place {
    int x, y;
};

extern const char *const MAP[HEIGHT];

/* The nearest place on the map to a vector. */
struct place place_of(const bosk_value *vector);
bool is_wall(struct place place);
bool is_in_sight(struct place from, struct place to);
/* The next place on a shortest way. It is `from` itself at the goal, or if there is no way. */
struct place step_towards(struct place from, struct place goal);

/* nodes.c */

bosk_status register_nodes(bosk_forest *forest);

/* screen.c */

void draw(const struct game *game);
/* For the scripted round: prints the latest news as a line. */
void print_news(const struct game *game);

/* terminal.c */

/* Returns false if there is no terminal. It is put back as it was when the program ends. */
bool open_terminal(void);
/* Waits for the next frame, and returns any key that was pressed, or 0. */
int await_key(void);

#endif
