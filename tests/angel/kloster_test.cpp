#include <gtest/gtest.h>

#include <random>

#include "angel/brute_force.h"

namespace {

const char *const rules[] = {"kloster", "mincut"};

Squares block(int left, int bottom, int width, int height) {
    Squares squares;
    for (int x = left + width - 1; x >= left; x--)
        for (int y = bottom; y < bottom + height; y++) squares.emplace_back(x, y);
    return squares;
}

TEST(Kloster, WalksRoundTheWorkedExamples) {
    const struct {
        Squares eaten;
        int added_length;
        Squares moves;
    } examples[] = {
        {{{0, 5}}, 2, {{0, 2}, {0, 4}, {1, 5}, {0, 6}}},
        {{{1, 5}}, 0, {{0, 2}, {0, 4}, {0, 6}, {0, 8}}},
        {{{1, 5}, {1, 6}}, 4, {{0, 2}, {0, 4}, {1, 4}, {2, 6}, {0, 7}}},
    };
    for (const char *rule : rules)
        for (const auto &example : examples) {
            Game game(players(rule, "human"), example.eaten);
            EXPECT_EQ(game.summary().added_length, example.added_length);
            for (const Square &expected : example.moves) {
                EXPECT_EQ(game.move(), expected) << rule;
                game.pass();
            }
        }
}

TEST(Kloster, BothRulesMakeTheUpdateThatBruteForceFinds) {
    std::mt19937 random(7);
    Comparison exact, variant;
    for (const auto &[width, height, rounds] : {std::array{4, 4, 20}, {6, 3, 3}, {7, 2, 60}})
        for (int round = 0; round < rounds; round++) {
            compare_updates("kloster", width, height, random, exact);
            compare_updates("mincut", width, height, random, variant);
        }
    EXPECT_EQ(exact.disagreements, 0);
    EXPECT_EQ(variant.disagreements, 0);
    EXPECT_EQ(exact.islands, 0);
    /* The positions are ones that matter. */
    EXPECT_GT(exact.painted, 50);
    EXPECT_GT(exact.searches, 30);
    EXPECT_GT(variant.islands, 30);
}

/* A rectangle of 3 rows out to column x adds 2(x + 1), and 9 eaten squares pay for 18. */
TEST(Kloster, JoinsABlockOnlyIfItPaysForTheCorridor) {
    const Game near(players("kloster", "human"), block(6, 10, 3, 3));
    EXPECT_EQ(near.summary().added_length, 18);
    EXPECT_EQ(near.summary().eaten_red, 9);
    EXPECT_TRUE(near.red(3, 11));
    const Game far(players("kloster", "human"), block(7, 10, 3, 3));
    EXPECT_EQ(far.summary().added_length, 0);
    EXPECT_FALSE(far.red(8, 11));
}

TEST(Kloster, OnlyTheVariantPaintsAnIsland) {
    const Game variant(players("mincut", "human"), block(7, 10, 3, 3));
    EXPECT_FALSE(variant.summary().connected);
    EXPECT_EQ(variant.summary().potential, 12 - 18);
    EXPECT_FALSE(variant.red(3, 11));
}

TEST(Kloster, DoublesBackWhenHerOwnSquareTurnsRed) {
    Game game(players("kloster", "human"), {{0, 2}});
    game.move();
    game.pass();
    ASSERT_EQ(game.move(), Square(0, 3));
    game.eat({0, 3});
    EXPECT_TRUE(game.red(0, 3));
    EXPECT_EQ(game.move(), Square(1, 3));
}

/* Red hooks over her, so the next two segments both have (0,0) on their right. */
TEST(Kloster, TakesAThirdSegmentOutOfANotch) {
    Game game(players("kloster", "human"), {{0, 1}, {1, 1}, {1, 0}});
    ASSERT_FALSE(game.red(0, 0));
    EXPECT_EQ(game.move(), Square(1, -1));
}

TEST(Kloster, StopsWhenTheBudgetRunsOut) {
    candy_game_options options = players("kloster", "human");
    options.budget = 300;
    const Game game(options, block(6, 10, 3, 3));
    EXPECT_EQ(game.outcome(), CANDY_GAME_OVER_BUDGET);
    EXPECT_EQ(candy_game_move(game.get(), nullptr, nullptr), CANDY_BAD_INPUT);
}

TEST(Kloster, SquaresFarToTheEastCostNothing) {
    const Game game(players("kloster", "human"), block(999999990, -5, 10, 10));
    EXPECT_TRUE(game.free());
    EXPECT_EQ(game.summary().most_work, 0U);
}

TEST(Kloster, ASquareThatWaitedFarToTheEastIsCountedInTheEnd) {
    Game game(players("mincut", "human"), block(1010, 0, 2, 2));
    EXPECT_EQ(game.summary().eaten_red, 0);
    for (int turn = 0; turn < 10; turn++) game.eat({-5, game.move().second});
    EXPECT_EQ(game.summary().eaten_red, 14);
}

TEST(Kloster, NoDevilCatchesEitherRuleAndThePotentialNeverRises) {
    for (const char *rule : rules)
        for (const char *devil : {"random", "greedy", "trap", "berlekamp", "fool-catcher"})
            for (uint64_t seed = 1; seed <= 2; seed++) {
                Game game(players(rule, devil, 2, seed));
                int64_t potential = 0;
                for (int turn = 0; turn < 1000; turn++) {
                    ASSERT_TRUE(game.play(1).free()) << rule << " " << devil << " " << seed;
                    ASSERT_LE(game.summary().potential, potential);
                    potential = game.summary().potential;
                }
            }
}

/* Every way of eating three squares near her, one a turn, and then a while of peace. */
TEST(Kloster, NoThreeBitesNearHerStopHer) {
    const int across = 3, choices = across * 5;
    for (int code = 0; code < choices * choices * choices; code++) {
        Game game(players("kloster", "human"));
        for (int turn = 0, rest = code; turn < 8; turn++, rest /= choices) {
            const auto [x, y] = game.move();
            const Square bite = {x + rest % choices % across - 1, y + rest % choices / across - 1};
            game.bite({turn < 3 && !game.eaten(bite), {bite.first, bite.second}});
            ASSERT_TRUE(game.free()) << code;
        }
    }
}

} // namespace
