// The solver and the counts against searches that know only the rule of a move.
#include <candy/clones.h>

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <memory>
#include <random>
#include <set>
#include <string>
#include <vector>

namespace {

using Cell = std::pair<uint32_t, uint32_t>;
using Cells = std::set<Cell>;
using Solution = std::unique_ptr<candy_clones_solution, decltype(&candy_clones_solution_destroy)>;

Cells cells_of(const candy_clones_cells &list) {
    Cells cells;
    for (size_t i = 0; i < list.count; i++) cells.insert({list.cells[i].x, list.cells[i].y});
    return cells;
}

Cells parse(const char *text) {
    candy_clones_cells list;
    candy_error error;
    EXPECT_EQ(candy_clones_cells_parse(text, &list, &error), CANDY_OK) << error.message;
    Cells cells = cells_of(list);
    candy_clones_cells_destroy(&list);
    return cells;
}

struct List {
    explicit List(const Cells &from) {
        for (const auto &[x, y] : from) cells.push_back({x, y});
        view = {cells.data(), cells.size()};
    }
    std::vector<candy_clones_cell> cells;
    candy_clones_cells view{};
};

Solution solve(const Cells &start, const Cells &prison) {
    candy_clones_solution *solution = nullptr;
    const List from(start), walls(prison);
    EXPECT_EQ(candy_clones_solve(&from.view, &walls.view, &solution, nullptr), CANDY_OK);
    return {solution, candy_clones_solution_destroy};
}

bool escapable(const Cells &prison) {
    return solve({{0, 0}}, prison)->outcome == CANDY_CLONES_ESCAPES;
}

bool split(Cells &clones, Cell cell) {
    const Cell right{cell.first + 1, cell.second}, below{cell.first, cell.second + 1};
    if (clones.count(right) || clones.count(below) || !clones.erase(cell)) return false;
    clones.insert({right, below});
    return true;
}

bool is_free(const Cells &clones, const Cells &prison) {
    return std::none_of(clones.begin(), clones.end(), [&](Cell c) { return prison.count(c); });
}

void expect_legal_escape(const candy_clones_solution *solution) {
    std::vector<Cell> moves;
    const auto keep = [](candy_clones_cell move, void *list) {
        static_cast<std::vector<Cell> *>(list)->emplace_back(move.x, move.y);
        return true;
    };
    ASSERT_EQ(candy_clones_solution_moves(solution, keep, &moves, nullptr), CANDY_OK);
    ASSERT_EQ(moves.size(), solution->moves);
    Cells clones = cells_of(solution->start);
    for (const Cell &move : moves) ASSERT_TRUE(split(clones, move));
    EXPECT_TRUE(is_free(clones, cells_of(solution->prison)));
    if (moves.empty()) return;
    EXPECT_EQ(moves[0], Cell(solution->first_move.x, solution->first_move.y));
}

// For breadth-first search a position is 11 rows of 11 bits.
using Board = unsigned __int128;
constexpr uint32_t SIDE = 11;

Board board_of(const Cells &cells) {
    Board board = 0;
    for (const auto &[x, y] : cells) board |= Board{1} << (y * SIDE + x);
    return board;
}

std::vector<Board> one_move_on(const std::vector<Board> &positions) {
    std::vector<Board> next;
    for (const Board board : positions) {
        for (uint32_t y = 0; y + 1 < SIDE; y++) {
            for (uint32_t x = 0; x + 1 < SIDE; x++) {
                const Board cell = Board{1} << (y * SIDE + x), children = cell << 1 | cell << SIDE;
                if ((board & cell) && !(board & children)) next.push_back(board ^ cell ^ children);
            }
        }
    }
    std::sort(next.begin(), next.end());
    next.erase(std::unique(next.begin(), next.end()), next.end());
    return next;
}

Cells random_cells(std::mt19937 &random, uint32_t side, uint32_t tries) {
    Cells cells;
    while (tries-- > 0) cells.insert({random() % side, random() % side});
    return cells;
}

TEST(Clones, KnownPrisonsHaveTheirMovesWeightsAndReasons) {
    const struct {
        const char *start, *prison;
        candy_clones_outcome outcome;
        uint64_t moves;
        const char *inside, *outside;
    } known[] = {
        {"corner", "corner", CANDY_CLONES_ESCAPES, 1, "1", "3"},
        {"corner", "triangle:2", CANDY_CLONES_ESCAPES, 4, "2", "2"},
        {"corner", "square:2", CANDY_CLONES_ESCAPES, 8, "9/4", "7/4"},
        {"corner", "triangle:3", CANDY_CLONES_HELD_BY_EDGES, 0, "11/4", "5/4"},
        {"corner", "triangle:4", CANDY_CLONES_HELD_BY_WEIGHT, 0, "13/4", "3/4"},
        {"corner", "##./###", CANDY_CLONES_HELD_BY_OVERLOAD, 0, "19/8", "13/8"},
        {"triangle:2", "triangle:2", CANDY_CLONES_HELD_BY_WEIGHT, 0, "2", "2"},
        {"0,0 1,1", "triangle:2", CANDY_CLONES_ESCAPES, 8, "2", "2"},
    };
    for (const auto &row : known) {
        SCOPED_TRACE(row.prison);
        const Solution found = solve(parse(row.start), parse(row.prison));
        EXPECT_EQ(found->outcome, row.outcome);
        EXPECT_EQ(found->moves, row.moves);
        EXPECT_STREQ(found->weights.inside, row.inside);
        EXPECT_STREQ(found->weights.outside, row.outside);
    }
    EXPECT_STREQ(solve(parse("corner"), parse("triangle:3"))->weights.usable, "1");
}

TEST(Clones, SolverAgreesWithBreadthFirstSearch) {
    constexpr uint64_t DEPTH = 6; // from cells below 5, so no clone leaves the board
    std::mt19937 random(1);
    int short_escapes = 0, held = 0;
    for (int round = 0; round < 60; round++) {
        const Cells start = random_cells(random, 2 + round % 4, 1 + round % 5);
        std::vector<std::vector<Board>> layers = {{board_of(start)}};
        while (layers.size() <= DEPTH) layers.push_back(one_move_on(layers.back()));
        for (int trial = 0; trial < 100; trial++) {
            const Cells prison = random_cells(random, 2 + round % 4, 1 + trial % 12);
            const auto is_out = [walls = board_of(prison)](Board b) { return !(b & walls); };
            uint64_t least = 0;
            while (least <= DEPTH &&
                   std::none_of(layers[least].begin(), layers[least].end(), is_out))
                least++;
            const Solution found = solve(start, prison);
            const bool escapes = found->outcome == CANDY_CLONES_ESCAPES;
            ASSERT_EQ(escapes ? std::min(found->moves, DEPTH + 1) : DEPTH + 1, least);
            if (escapes) expect_legal_escape(found.get());
            short_escapes += least > 0 && least <= DEPTH;
            held += !escapes;
        }
    }
    EXPECT_GT(short_escapes, 1000);
    EXPECT_GT(held, 500);
}

// Splits whatever is in the way, with clones allowed to stack, and gives up past level 100.
int64_t moves_with_stacking(const Cells &start, const Cells &prison) {
    std::map<uint32_t, double> level;
    double moves = 0;
    for (uint32_t n = 0; n <= 100; n++) {
        for (const auto &[x, y] : start)
            if (x + y == n) level[x]++;
        std::map<uint32_t, double> next;
        for (const auto &[x, clones] : level) {
            const double splits = prison.count({x, n - x}) ? clones : clones - 1;
            if (splits > 0) next[x] += splits, next[x + 1] += splits, moves += splits;
        }
        level = next;
    }
    return level.empty() ? static_cast<int64_t>(moves) : -1;
}

TEST(Clones, WideStartsEscapeExactlyWhenStackedClonesSettle) {
    std::mt19937 random(2);
    std::map<candy_clones_outcome, int> seen;
    for (uint32_t trial = 0; trial < 600; trial++) {
        const uint32_t side = 3 + trial % 14;
        const Cells start = random_cells(random, side, 1 + random() % (3 * side));
        const Cells prison = random_cells(random, side, 1 + random() % (4 * side));
        const Solution found = solve(start, prison);
        const bool escapes = found->outcome == CANDY_CLONES_ESCAPES;
        ASSERT_EQ(escapes ? static_cast<int64_t>(found->moves) : -1,
                  moves_with_stacking(start, prison));
        if (escapes) expect_legal_escape(found.get());
        EXPECT_EQ(found->from_left + found->from_above >= 3, !escapes);
        seen[found->outcome]++;
    }
    EXPECT_EQ(seen.size(), 4U);
}

TEST(Clones, TwoEdgesOfLengthNTakeNSquaredMoves) {
    expect_legal_escape(solve(parse("corner"), parse("edges:30")).get());
    const Solution found = solve(parse("corner"), parse("edges:70000"));
    EXPECT_EQ(found->moves, UINT64_C(70000) * 70000);
    EXPECT_EQ(candy_clones_solution_moves(found.get(), nullptr, nullptr, nullptr), CANDY_BAD_INPUT);
}

TEST(Clones, FarCellsAreDecidedWithoutWeights) {
    const Cells far = parse("1000000000,1000000000");
    const Solution found = solve(far, far);
    EXPECT_EQ(found->moves, 1U);
    EXPECT_EQ(found->weights.start, nullptr);
    expect_legal_escape(found.get());
}

std::string count(uint32_t clones) {
    char *decimal = nullptr;
    if (candy_clones_count(clones, &decimal, nullptr) != CANDY_OK) return "refused";
    std::string text = decimal;
    std::free(decimal);
    return text;
}

TEST(Clones, CountsMatchEnumerationAndA007902) {
    std::vector<Board> positions = {1};
    for (uint32_t clones = 1; clones <= SIDE; clones++, positions = one_move_on(positions))
        EXPECT_EQ(count(clones), std::to_string(positions.size()));
    EXPECT_EQ(count(12), "3014");
    EXPECT_EQ(count(20), "2539348");
    EXPECT_EQ(count(33), "144558421877");
    EXPECT_EQ(count(0), "refused");
    EXPECT_EQ(count(CANDY_CLONES_MAX_COUNTED + 1), "refused");
}

TEST(Clones, MinimalPrisonsAreAsManyAsInA007901) {
    const uint64_t known[] = {0, 0, 0, 0, 4, 22, 98, 412, 1700, 6974, 28576, 117146};
    uint64_t found = 0;
    for (uint32_t cells = 1; cells <= 12; cells++) {
        ASSERT_EQ(candy_clones_minimal_prisons(cells, nullptr, nullptr, &found, nullptr), CANDY_OK);
        EXPECT_EQ(found, known[cells - 1]);
    }
    EXPECT_EQ(candy_clones_minimal_prisons(13, nullptr, nullptr, &found, nullptr), CANDY_BAD_INPUT);
}

TEST(Clones, ListedPrisonsAreDistinctAndNeedEveryCell) {
    std::set<Cells> prisons;
    const auto keep = [](const candy_clones_cells *prison, void *all) {
        return static_cast<std::set<Cells> *>(all)->insert(cells_of(*prison)).second;
    };
    uint64_t found = 0;
    ASSERT_EQ(candy_clones_minimal_prisons(8, keep, &prisons, &found, nullptr), CANDY_OK);
    EXPECT_EQ(prisons.size(), 412U);
    for (const Cells &prison : prisons) {
        EXPECT_EQ(prison.size(), 8U);
        EXPECT_FALSE(escapable(prison));
        for (const Cell &cell : prison) {
            Cells smaller = prison;
            smaller.erase(cell);
            EXPECT_TRUE(escapable(smaller));
        }
    }
}

TEST(Clones, GameAllowsExactlyTheLegalMovesAndUndoesThem) {
    const List start(parse("0,0 2,1")), prison(parse("square:2"));
    candy_clones_game *game = nullptr;
    ASSERT_EQ(candy_clones_game_create(&start.view, &prison.view, &game, nullptr), CANDY_OK);
    std::mt19937 random(3);
    std::vector<Cells> history = {cells_of(start.view)};
    for (int trial = 0; trial < 2000; trial++) {
        const Cell move = *random_cells(random, 8, 1).begin();
        Cells next = history.back();
        const bool legal = split(next, move);
        EXPECT_EQ(candy_clones_game_split(game, {move.first, move.second}, nullptr),
                  legal ? CANDY_OK : CANDY_BAD_INPUT);
        if (legal) history.push_back(next);
    }
    EXPECT_GT(candy_clones_game_moves(game)->count, 20U);
    for (; !history.empty(); history.pop_back()) {
        EXPECT_EQ(cells_of(*candy_clones_game_clones(game)), history.back());
        EXPECT_EQ(candy_clones_game_undo(game, nullptr),
                  history.size() > 1 ? CANDY_OK : CANDY_BAD_INPUT);
    }
    candy_clones_game_destroy(game);
}

TEST(Clones, ListsDrawingsAndShapesNameTheSameCells) {
    const Cells triangle = {{0, 0}, {1, 0}, {0, 1}};
    for (const char *text : {"0,0 1,0 0,1", "(0, 0), (1, 0), (0, 1)", "[[0,1],[1,0],[0,0]]",
                             "# cells\n0,0;1,0 # top\n0,1\n", "x,y\n0,0\n1,0\n0,1\n", "##/#",
                             "XX / X.", "\n  # #\n  # .\n\n", "triangle:2", " edges:2\n"})
        EXPECT_EQ(parse(text), triangle) << text;
    EXPECT_EQ(parse("rectangle:3x1"), parse("###"));
    EXPECT_EQ(parse("diagonal:2"), parse(".#/#."));
    EXPECT_EQ(parse("#\n\n#"), parse("0,0 0,2"));
}

} // namespace
