#include "game.h"

#include <stdio.h>

enum colour {
    PLAIN = 0,
    BOLD = 1,
    LEAF = 32,
    RED = 91,
    GREEN = 92,
    YELLOW = 93,
    CYAN = 96,
    GREY = 90
};

struct tile {
    const char *glyph;
    enum colour colour;
    bool is_chosen;
};

/* Control codes in a name or a message from a tree file must not steer the terminal. */
static void print(const struct game *game, enum colour colour, const char *text) {
    if (game->is_live)
        printf("\033[%dm", colour);
    for (; *text; text++)
        putchar((unsigned char)*text < ' ' ? ' ' : *text);
    if (game->is_live)
        fputs("\033[0m", stdout);
}

static void end_line(const struct game *game) {
    fputs(game->is_live ? "\033[K\n" : "\n", stdout);
}

static bosk_value get(const struct game *game, bosk_board board, const char *name) {
    bosk_value value;
    bosk_get_named(game->forest, board, name, &value);
    return value;
}

static uint32_t activity_of(const struct game *game, bosk_tree tree, uint32_t node) {
    bosk_node_state state = {0};
    bosk_inspect_node(game->forest, tree, node, &state);
    return state.activity;
}

static bool is_doing(const struct game *game, bosk_tree tree, const char *name) {
    bosk_tree_info info;
    bosk_inspect_tree(game->forest, tree, &info);
    uint32_t node = bosk_find_node(game->forest, info.blueprint, name);
    return node != BOSK_NONE && activity_of(game, tree, node) != BOSK_IDLE;
}

static void put_actor(const struct game *game, bosk_tree tree, struct tile tiles[HEIGHT][WIDTH]) {
    const bosk_value at = get(game, tree, tree == game->thief ? "forest.thief" : "at");
    struct tile *tile = &tiles[place_of(&at).y][place_of(&at).x];
    *tile = tree == game->thief              ? (struct tile){"@", GREEN}
            : is_doing(game, tree, "chase")  ? (struct tile){"!", RED}
            : is_doing(game, tree, "search") ? (struct tile){"?", YELLOW}
                                             : (struct tile){"G", CYAN};
    tile->is_chosen = tree == game->chosen;
}

static void lay_tiles(const struct game *game, struct tile tiles[HEIGHT][WIDTH]) {
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            tiles[y][x] = MAP[y][x] == '#'   ? (struct tile){"█", GREY}
                          : MAP[y][x] == '%' ? (struct tile){"░", LEAF}
                          : MAP[y][x] == '$' ? (struct tile){"$", YELLOW}
                                             : (struct tile){" ", PLAIN};
    for (bosk_tree tree = 0; (tree = bosk_next_tree(game->forest, tree));)
        put_actor(game, tree, tiles);
    put_actor(game, game->thief, tiles);
    put_actor(game, game->chosen, tiles);
}

/* Prints the chosen tree's next node that has a name, and returns the index after it. */
static uint32_t print_next_node(const struct game *game, bosk_blueprint blueprint, uint32_t index) {
    static const char *const marks[] = {
        [BOSK_IDLE] = "· ", [BOSK_OPEN] = "▾ ", [BOSK_SUSPENDED] = "▸ ", [BOSK_ASLEEP] = "▸ "};
    bosk_node_info node;
    do {
        if (bosk_get_node(game->forest, blueprint, index++, &node) != BOSK_OK)
            return index;
    } while (!*node.name);
    for (bosk_node_info above = node; above.parent != BOSK_NONE && above.parent > 0;) {
        bosk_get_node(game->forest, blueprint, above.parent, &above);
        fputs(*above.name ? "  " : "", stdout);
    }
    uint32_t activity = activity_of(game, game->chosen, index - 1);
    enum colour colour = activity == BOSK_IDLE ? GREY : activity == BOSK_OPEN ? BOLD : GREEN;
    fputs("  ", stdout);
    print(game, colour, marks[activity]);
    print(game, colour, node.name);
    return index;
}

static void print_heading(const struct game *game, const bosk_tree_info *chosen) {
    static const char *const states[] = {"stopped", "playing", "paused", "finished"};
    bosk_forest_info forest;
    char line[120];
    bosk_inspect_forest(game->forest, &forest);
    snprintf(line, sizeof line, "%6.1f s %4d gold %5u guards %5u awake    %s %u, %s",
             (double)forest.now / BOSK_SECOND, (int)get(game, BOSK_FOREST_BOARD, "gold").integer,
             forest.tree_count - 1, forest.turn_count, chosen->name, chosen->index,
             game->is_paused ? "paused" : states[chosen->state]);
    print(game, BOLD, line);
    end_line(game);
}

void print_news(const struct game *game) {
    print(game, PLAIN, game->news[NEWS_LINES - 1]);
    end_line(game);
}

void draw(const struct game *game) {
    struct tile tiles[HEIGHT][WIDTH];
    bosk_tree_info chosen;
    bosk_inspect_tree(game->forest, game->chosen, &chosen);
    lay_tiles(game, tiles);
    fputs(game->is_live ? "\033[H" : "\n", stdout);
    print_heading(game, &chosen);
    for (uint32_t y = 0, node = 1; y < HEIGHT; y++) {
        for (const struct tile *tile = tiles[y]; tile < tiles[y] + WIDTH; tile++) {
            fputs(tile->is_chosen && game->is_live ? "\033[7m" : "", stdout);
            print(game, tile->colour, tile->glyph);
        }
        node = print_next_node(game, chosen.blueprint, node);
        end_line(game);
    }
    if (!game->is_live) {
        end_line(game);
        return;
    }
    for (int line = 0; line < NEWS_LINES; line++) {
        print(game, line == NEWS_LINES - 1 ? PLAIN : GREY, game->news[line]);
        end_line(game);
    }
    print(game, CYAN, "space pause   . step   tab next tree   x stop or play   r reset   q quit");
    end_line(game);
    print(game, CYAN, "s save        l load   b rewind 1 s    + add 1,000 guards   n night");
    end_line(game);
    print(game, GREY, "@ thief       G guard  ? searching     ! chasing        $ chest   ");
    print(game, LEAF, "░ bush");
    fputs("\033[J", stdout);
}
