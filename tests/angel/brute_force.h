/* Kloster's rule from its definition: every way of painting a small window is tried. */
#ifndef CANDY_TESTS_ANGEL_BRUTE_FORCE_H
#define CANDY_TESTS_ANGEL_BRUTE_FORCE_H

#include <array>
#include <cstdint>
#include <string>

#include "angel/games.h"

/* Squares are the bits of a word, eight to a row. */
struct Window {
    int left, bottom, width, height;
    uint64_t white = 0, eaten = 0;
    /* By side: the squares that have red across it, and no wall between. */
    std::array<uint64_t, 4> opens_on_red = {};

    static uint64_t bit(int column, int row) { return uint64_t{1} << (8 * row + column); }

    Window(const Game &game, int x0, int y0, int columns, int rows)
        : left(x0), bottom(y0), width(columns), height(rows) {
        const int dx[] = {1, 0, -1, 0}, dy[] = {0, 1, 0, -1};
        for (int row = 0; row < height; row++)
            for (int column = 0; column < width; column++) {
                const int x = left + column, y = bottom + row;
                if (game.red(x, y)) continue;
                white |= bit(column, row);
                if (game.eaten({x, y})) eaten |= bit(column, row);
                for (int side = 0; side < 4; side++) {
                    const candy_segment facing = {{x + dx[side], y + dy[side]},
                                                  static_cast<candy_side>((side + 2) % 4)};
                    if (game.red(facing.left.x, facing.left.y) &&
                        !candy_red_region_walked(game.region(), facing))
                        opens_on_red.at(side) |= bit(column, row);
                }
            }
    }

    static int count(uint64_t set) { return __builtin_popcountll(set); }

    /* Each side of the set adds 1, except that one which opens on red takes 1 away. */
    int change(uint64_t set) const {
        int length = 4 * count(set) - 2 * count(set & set << 1) - 2 * count(set & set << 8);
        for (const uint64_t open : opens_on_red) length -= 2 * count(set & open);
        return length - 2 * count(set & eaten);
    }

    bool joined_to_red(uint64_t set) const {
        uint64_t joined = 0;
        for (const uint64_t open : opens_on_red) joined |= set & open;
        for (uint64_t before = 0; joined != before;) {
            before = joined;
            joined |= set & (joined << 1 | joined >> 1 | joined << 8 | joined >> 8);
        }
        return joined == set;
    }

    /* The least change in potential, and with it the most eaten squares (negated). */
    std::pair<int, int> best(bool connected) const {
        std::pair<int, int> found = {0, 0};
        for (uint64_t set = white; set; set = (set - 1) & white) {
            const std::pair<int, int> score = {change(set), -count(set & eaten)};
            if (score < found && (!connected || joined_to_red(set))) found = score;
        }
        return found;
    }

    /* The squares of this window that are red by now. */
    uint64_t painted(const Game &game) const {
        uint64_t set = 0;
        for (int row = 0; row < height; row++)
            for (int column = 0; column < width; column++)
                if (game.red(left + column, bottom + row)) set |= white & bit(column, row);
        return set;
    }
};

struct Comparison {
    int updates = 0, painted = 0, searches = 0, islands = 0, disagreements = 0;
};

/* Eats the squares of a window in a random order, the far ones mostly first so that islands form,
 * and compares each update with the best in the window. She walks through it meanwhile. */
template <class Random>
void compare_updates(const char *rule, int width, int height, Random &random, Comparison &tally) {
    const bool connected = std::string(rule) == "kloster";
    const int bottom = static_cast<int>(random() % (2 * width * height));
    const unsigned lean = random() % 6;
    std::vector<std::pair<int, Square>> order;
    for (int y = bottom; y < bottom + height; y++)
        for (int x = 0; x < width; x++)
            order.push_back({static_cast<int>(random() % 8) - static_cast<int>(lean) * x, {x, y}});
    std::sort(order.begin(), order.end());
    Game game(players(rule, "human"));
    for (const auto &[rank, square] : order) {
        game.move();
        Window window(game, 0, bottom, width, height);
        const uint64_t bitten = Window::bit(square.first, square.second - bottom);
        window.eaten |= bitten & window.white;
        const int already_red = !(bitten & window.white);
        const candy_red_summary before = game.summary();
        game.eat(square);
        const candy_red_summary after = game.summary();
        const std::pair<int, int> made = {after.potential - before.potential + 2 * already_red,
                                          before.eaten_red - after.eaten_red + already_red};
        const uint64_t set = window.painted(game);
        tally.updates++;
        tally.painted += set != 0;
        tally.islands += !window.joined_to_red(set);
        tally.disagreements +=
            !game.free() || made != window.best(connected) || window.change(set) != made.first;
    }
    tally.searches += static_cast<int>(game.summary().searches);
}

#endif
