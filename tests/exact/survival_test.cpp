#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>

#include <candy/report.h>

#include "exact/plain.h"

namespace {

using plain::exact;
using plain::Model;
using plain::Row;
using Survival = std::unique_ptr<candy_survival, decltype(&candy_survival_destroy)>;

// A start is digits, or '?' for every site of a box. A box has `side` sites.
struct Start {
    Model model;
    candy_geometry geometry;
    Row start, tile;
    uint32_t side, steps;
};

const Start starts[] = {
    {{3, {1, 1}}, CANDY_SPREAD, "000", "01", 0, 4},
    {{3, {3, 7}}, CANDY_SPREAD, "1110100", "0011", 0, 2},
    {{3, {1, 1}}, CANDY_SPREAD, "1", "01", 0, 3},
    {{2, {1, 2, 3}}, CANDY_SPREAD, "11", "012", 0, 3},
    {{2, {1, 3}}, CANDY_SPREAD, "00", "01", 0, 4},
    {{3, {1, 0, 4}}, CANDY_SPREAD, "111", "012", 0, 2},
    {{4, {2, 1}}, CANDY_SPREAD, "0000", "110", 0, 3},
    {{5, {999999937, 1000000007}}, CANDY_SPREAD, "00000", "01", 0, 3},
    {{3, {1, 2}}, CANDY_BOX_PERIODIC, "???????", "01", 7, 6},
    {{3, {2, 1, 1}}, CANDY_BOX_OPEN, "?????", "01", 5, 4},
    {{4, {1, 1}}, CANDY_BOX_PERIODIC, "00101100", "01", 8, 5},
    {{3, {1, 1}}, CANDY_BOX_OPEN, "111", "01", 8, 5},
};

class Study {
  public:
    explicit Study(const Start &from) : study(from.model.into(candy_study CANDY_STUDY_INIT)) {
        study.dim = 1;
        study.geometry = from.geometry;
        study.size[0] = from.side;
        study.steps = from.steps;
        study.start = from.start[0] == '?' ? CANDY_START_RANDOM : CANDY_START_PATTERN;
        if (study.start == CANDY_START_RANDOM) return;
        study.pattern = keep(0, from.start);
        if (from.start.size() != from.side) study.background = keep(1, from.tile);
    }
    Study(const Study &) = delete;

    candy_study study;

  private:
    const candy_pattern *keep(int i, const Row &row) {
        for (const char digit : row) colours_[i].push_back(static_cast<uint8_t>(digit - '0'));
        patterns_[i] = {1, {row.size(), 1, 1, 1}, colours_[i].data()};
        return &patterns_[i];
    }
    std::vector<uint8_t> colours_[2];
    candy_pattern patterns_[2]{};
};

Survival follow(const candy_study &study) {
    candy_survival *survival = nullptr;
    candy_error error;
    if (candy_survival_compute(&study, nullptr, &survival, &error) != CANDY_OK)
        throw std::runtime_error(error.message);
    return {survival, candy_survival_destroy};
}

// The infinite line is cut where no disturbance can reach.
Row first_row(const Start &from) {
    const size_t margin = from.tile.size() * from.model.kappa * (from.steps + 1);
    const size_t sites = from.side ? from.side : 2 * margin + from.start.size();
    Row row;
    for (size_t x = 0; x < sites; x++) row += from.tile[x % from.tile.size()];
    return row.replace((sites - from.start.size()) / 2, from.start.size(), from.start);
}

candy_study block_of_three(uint32_t steps) {
    candy_study study = CANDY_STUDY_INIT;
    study.dim = 1;
    study.steps = steps;
    return study;
}

TEST(Survival, BlockOfThreeGivesTheReferenceValues) {
    const char *alive[] = {
        "1", "1/2", "69/256", "5125/32768", "404275/4194304", "1065677305/17179869184"};
    const char *mean[] = {"3", "7/4", "1", "615/1024", "6203/16384", "2077317/8388608"};
    const Survival found = follow(block_of_three(5));
    for (int t = 0; t <= 5; t++) {
        EXPECT_STREQ(found->survival[t].text, alive[t]);
        EXPECT_STREQ(found->mean_unstable[t].text, mean[t]);
    }
}

TEST(Survival, AgreesWithFollowingEveryHistory) {
    for (const Start &from : starts) {
        const Survival found = follow(Study(from).study);
        std::map<Row, mpq_class> law{{first_row(from), 1}};
        for (uint32_t t = 0; t <= from.steps; t++) {
            SCOPED_TRACE(from.start + " at " + std::to_string(t));
            std::map<Row, mpq_class> next;
            for (const auto &[marks, chance] : law)
                for (const auto &[row, p] : from.model.draw(marks))
                    next[from.model.crush(row, from.geometry == CANDY_BOX_PERIODIC)] += chance * p;
            law = std::move(next);
            mpq_class alive = 0, mean = 0, square = 0;
            for (const auto &[marks, chance] : law) {
                const long unstable = std::count(marks.begin(), marks.end(), '?');
                if (unstable > 0) alive += chance;
                mean += chance * unstable;
                square += chance * unstable * unstable;
            }
            EXPECT_EQ(exact(found->survival[t]), alive);
            EXPECT_EQ(exact(found->mean_unstable[t]), mean);
            EXPECT_EQ(exact(found->variance_unstable[t]), square - mean * mean);
        }
    }
}

TEST(Survival, AStableStartIsNeverAlive) {
    const Survival found = follow(Study({{3, {1, 1}}, CANDY_SPREAD, "010", "01", 0, 50}).study);
    EXPECT_STREQ(found->survival[0].text, "0");
    EXPECT_STREQ(found->mean_unstable[50].text, "0");
}

TEST(Survival, RefusesWhatItCannotDo) {
    const auto refusal = [](const candy_study &study) {
        candy_survival *survival = nullptr;
        candy_error error{""};
        EXPECT_EQ(candy_survival_compute(&study, nullptr, &survival, &error), CANDY_BAD_INPUT);
        return std::string(error.message);
    };
    EXPECT_EQ(refusal(block_of_three(30)).rfind("following 61 sites to --steps 30 needs ", 0), 0U);
    EXPECT_EQ(refusal(block_of_three(1001)), "--steps is 1001, but exact results stop at 1000");
    EXPECT_EQ(refusal(CANDY_STUDY_INIT), "--dim is 2, but exact results need --dim 1");
}

// The standard errors come from the exact law, so the simulator has no say in its own tolerance.
void expect_simulator_agrees(candy_study study) {
    const Survival truth = follow(study);
    study.lattices = 40000;
    const double lattices = static_cast<double>(study.lattices), sigmas = 4.5;
    candy_result *made = nullptr;
    candy_error error{""};
    ASSERT_EQ(candy_result_create(&study, &made, &error), CANDY_OK) << error.message;
    const std::unique_ptr<candy_result, decltype(&candy_result_destroy)> result(
        made, candy_result_destroy);
    ASSERT_EQ(candy_result_run(made, 0, study.lattices, nullptr, &error), CANDY_OK)
        << error.message;
    for (uint32_t t = 0; t <= study.steps; t++) {
        candy_row row{};
        row.struct_size = sizeof row;
        ASSERT_EQ(candy_result_row(made, t, &row, &error), CANDY_OK) << error.message;
        const double p = truth->survival[t].value;
        EXPECT_NEAR(row.survival.value, p, sigmas * std::sqrt(p * (1 - p) / lattices)) << t;
        EXPECT_NEAR(row.unstable.value, truth->mean_unstable[t].value,
                    sigmas * std::sqrt(truth->variance_unstable[t].value / lattices))
            << t;
    }
}

TEST(Survival, TheSimulatorAgreesWithTheExactLaw) {
    expect_simulator_agrees(block_of_three(7));
    uint64_t seed = 1;
    for (const Start &from : starts) {
        SCOPED_TRACE(from.start);
        Study made(from);
        made.study.steps++;
        made.study.seed = ++seed;
        expect_simulator_agrees(made.study);
    }
}

} // namespace
