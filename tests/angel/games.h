/* Games for the tests, which fail on any error that they do not expect. */
#ifndef CANDY_TESTS_ANGEL_GAMES_H
#define CANDY_TESTS_ANGEL_GAMES_H

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <stdexcept>
#include <utility>
#include <vector>

#include <candy/angel.h>

using Square = std::pair<int, int>;
using Squares = std::vector<Square>;

inline Square pair_of(candy_square square) {
    return {square.x, square.y};
}

inline int apart(Square a, Square b) {
    return std::max(std::abs(a.first - b.first), std::abs(a.second - b.second));
}

inline candy_game_options players(const char *angel, const char *devil, uint32_t power = 2,
                                  uint64_t seed = 1) {
    candy_game_options options = CANDY_GAME_OPTIONS_INIT;
    options.angel = angel;
    options.devil = devil;
    options.power = power;
    options.seed = seed;
    return options;
}

class Game {
  public:
    explicit Game(candy_game_options options, const Squares &head_start = {}) {
        std::vector<candy_square> squares(head_start.size());
        for (size_t i = 0; i < squares.size(); i++)
            squares[i] = {head_start[i].first, head_start[i].second};
        options.head_start = squares.data();
        options.head_start_count = squares.size();
        candy_game *made = nullptr;
        check(candy_game_create(&options, &made, &error));
        game.reset(made);
    }

    Game &play(uint64_t turns) {
        check(candy_game_play(get(), turns, &error));
        return *this;
    }
    Square move() {
        check(candy_game_move(get(), nullptr, &error));
        return angel();
    }
    void move(Square to) {
        const candy_square square = {to.first, to.second};
        check(candy_game_move(get(), &square, &error));
    }
    void bite() { check(candy_game_bite(get(), nullptr, &error)); }
    void bite(candy_bite given) { check(candy_game_bite(get(), &given, &error)); }
    void eat(Square square) { bite({true, {square.first, square.second}}); }
    void pass() { bite({false, {0, 0}}); }

    candy_game *get() const { return game.get(); }
    candy_game_outcome outcome() const { return candy_game_outcome_of(get()); }
    bool free() const { return outcome() == CANDY_GAME_FREE; }
    Square angel() const { return pair_of(candy_referee_angel(candy_game_referee(get()))); }
    bool eaten(Square square) const {
        return candy_referee_eaten(candy_game_referee(get()), {square.first, square.second});
    }
    std::vector<candy_game_turn> turns() const {
        size_t count = 0;
        const candy_game_turn *first = candy_game_turns(get(), &count);
        return {first, first + count};
    }
    const candy_red_region *region() const { return candy_game_red_region(get()); }
    candy_red_summary summary() const { return candy_red_region_summary(region()); }
    bool red(int x, int y) const { return candy_red_region_contains(region(), {x, y}); }

  private:
    void check(candy_status status) const {
        if (status != CANDY_OK) throw std::runtime_error(error.message);
    }

    std::unique_ptr<candy_game, void (*)(candy_game *)> game{nullptr, candy_game_destroy};
    candy_error error = {};
};

#endif
