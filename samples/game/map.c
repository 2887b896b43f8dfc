#include "game.h"

#include <stdlib.h>

/* # is a wall, $ a chest and % a bush to hide in. */
/* clang-format off */
const char *const MAP[HEIGHT] = {
    "############################################",
    "#        #                      #          #",
    "#  $     #                      #       $  #",
    "#        #    ####      ####    #          #",
    "#           %%%               %%           #",
    "#        #  %%                  #          #",
    "#### #####    ######## #####    ###### #####",
    "#             #            #               #",
    "#             #       $    #               #",
    "#    ##       #            #       ##      #",
    "#    ##       ##### ########       ##      #",
    "#          %%                %%%           #",
    "####  ####  %%              %%  ##### ######",
    "#%       #    ####      ####    #          #",
    "#%%      #                      #       $  #",
    "#%%%                                       #",
    "############################################",
};
/* clang-format on */

static const struct place MOVES[] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};

static int within(float coordinate, int size) {
    return coordinate >= (float)size ? size - 1 : coordinate >= 0 ? (int)coordinate : 0;
}

struct place place_of(const bosk_value *vector) {
    return (struct place){within(vector->vector[0], WIDTH), within(vector->vector[1], HEIGHT)};
}

bool is_wall(struct place place) {
    return MAP[place.y][place.x] == '#';
}

bool is_in_sight(struct place from, struct place to) {
    int steps = abs(to.x - from.x) + abs(to.y - from.y);
    for (int step = 1; step < steps; step++) {
        int x = (2 * (from.x * (steps - step) + to.x * step) + steps) / (2 * steps);
        int y = (2 * (from.y * (steps - step) + to.y * step) + steps) / (2 * steps);
        if (is_wall((struct place){x, y}))
            return false;
    }
    return MAP[to.y][to.x] != '%';
}

/* For each goal and place, the steps between them plus 1; or 0. A goal's are found on first use. */
static uint16_t steps_to[HEIGHT][WIDTH][HEIGHT][WIDTH];

static void flood(struct place goal, uint16_t steps[HEIGHT][WIDTH]) {
    struct place queue[HEIGHT * WIDTH] = {goal};
    steps[goal.y][goal.x] = 1;
    for (int next = 0, end = 1; next < end; next++) {
        for (int i = 0; i < 4; i++) {
            struct place near = {queue[next].x + MOVES[i].x, queue[next].y + MOVES[i].y};
            if (is_wall(near) || steps[near.y][near.x])
                continue;
            steps[near.y][near.x] = steps[queue[next].y][queue[next].x] + 1;
            queue[end++] = near;
        }
    }
}

struct place step_towards(struct place from, struct place goal) {
    uint16_t(*steps)[WIDTH] = steps_to[goal.y][goal.x];
    if (is_wall(from) || is_wall(goal))
        return from;
    if (!steps[goal.y][goal.x])
        flood(goal, steps);
    for (int i = 0; i < 4; i++) {
        struct place near = {from.x + MOVES[i].x, from.y + MOVES[i].y};
        if (!is_wall(near) && steps[near.y][near.x] < steps[from.y][from.x])
            return near;
    }
    return from;
}
