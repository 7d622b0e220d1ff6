#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <memory>
#include <set>
#include <sstream>

#include "exact/plain.h"

namespace {

using plain::digits;
using plain::exact;
using plain::Model;
using plain::Row;
using Proof = std::unique_ptr<candy_proof, decltype(&candy_proof_destroy)>;
using Interval = std::unique_ptr<candy_interval, decltype(&candy_interval_destroy)>;

const Model paper{3, {1, 1}};

candy_claim claim_of(const Model &model, uint32_t steps) {
    candy_claim claim = model.into(candy_claim CANDY_CLAIM_INIT);
    claim.steps = steps;
    return claim;
}

Proof prove(const candy_claim &claim, const candy_exact_options *options = nullptr) {
    candy_proof *proof = nullptr;
    candy_error error;
    if (candy_proof_compute(&claim, options, &proof, &error) != CANDY_OK)
        throw std::runtime_error(error.message);
    return {proof, candy_proof_destroy};
}

Interval certify(uint32_t kappa, uint32_t steps, uint32_t from, uint32_t to) {
    const candy_claim claim = claim_of({kappa, {0, 0}}, steps);
    candy_interval *interval = nullptr;
    candy_error error;
    if (candy_interval_certify(&claim, from, to, nullptr, &interval, &error) != CANDY_OK)
        throw std::runtime_error(error.message);
    return {interval, candy_interval_destroy};
}

std::string refusal(const candy_claim &claim, const candy_exact_options *options = nullptr) {
    candy_proof *proof = nullptr;
    candy_error error{""};
    EXPECT_EQ(candy_proof_compute(&claim, options, &proof, &error), CANDY_BAD_INPUT);
    EXPECT_EQ(proof, nullptr);
    return error.message;
}

const candy_window &stable(const candy_proof &proof, uint32_t n, uint32_t m) {
    return proof.stable[n * (proof.reach + 1) + m];
}

Row colours_of(const candy_proof &proof, const candy_window &window) {
    return digits(window.colours, 2 * (proof.reach + proof.kappa) - 1);
}

// The constants by their definitions: every window, and every recolouring of it.
class BruteForce {
  public:
    BruteForce(Model model, uint32_t steps) : model_(std::move(model)) {
        const size_t sites = 2 * (model_.kappa - 1) * (steps + 1) + 1;
        for (const auto &window : model_.draw(Row(sites, '?')))
            for (const std::string &kind : kinds(window.first))
                largest[kind] = std::max(largest[kind], chance(window.first));
    }

    Row inner(const Row &window) const {
        return model_.crush(window).substr(model_.kappa - 1,
                                           window.size() - 2 * (model_.kappa - 1));
    }

    mpq_class chance(const Row &window) {
        const Row marks = inner(window);
        if (marks.size() == 1) return marks == "?" ? 1 : 0;
        if (!known_.count(marks)) {
            mpq_class mean = 0;
            for (const auto &[next, p] : model_.draw(marks)) mean += p * chance(next);
            known_[marks] = mean;
        }
        return known_[marks];
    }

    std::set<std::string> kinds(const Row &window) const {
        const Row marks = inner(window);
        const size_t h = marks.size() / 2;
        if (marks.substr(h - 1, 3) == "???") return {"I", "III"};
        if (marks[h] == '?') return {"I"};
        size_t n = 0, m = 0;
        while (n < h && marks[h - n - 1] != '?') n++;
        while (m < h && marks[h + m + 1] != '?') m++;
        return {name(n, m)};
    }

    static std::string name(size_t n, size_t m) {
        return std::to_string(n) + "," + std::to_string(m);
    }

    std::map<std::string, mpq_class> largest;

  private:
    Model model_;
    std::map<Row, mpq_class> known_;
};

void expect_window(BruteForce &brute, const candy_proof &proof, const candy_window &window,
                   const std::string &kind) {
    SCOPED_TRACE(kind);
    const Row colours = colours_of(proof, window), marks = brute.inner(colours);
    EXPECT_EQ(brute.chance(colours).get_str(), window.chance.text);
    EXPECT_EQ(brute.kinds(colours).count(kind), 1U) << colours;
    for (size_t x = 0; x < marks.size(); x++) EXPECT_EQ(window.unstable[x], marks[x] == '?');
}

void expect_brute_force_agrees(const Model &model, uint32_t steps) {
    SCOPED_TRACE(testing::PrintToString(model.weights) + " kappa " + std::to_string(model.kappa) +
                 " k " + std::to_string(steps));
    BruteForce brute(model, steps);
    const Proof proof = prove(claim_of(model, steps));
    const uint32_t h = (model.kappa - 1) * steps;
    std::map<std::string, candy_window> found{{"I", proof->unstable}, {"III", proof->interior}};
    for (uint32_t n = 0; n <= h; n++)
        for (uint32_t m = 0; m <= h; m++) found[BruteForce::name(n, m)] = stable(*proof, n, m);
    for (const auto &[kind, window] : found) {
        EXPECT_EQ(exact(window.chance), brute.largest.at(kind)) << kind;
        expect_window(brute, *proof, window, kind);
    }
    mpq_class most = 0;
    for (uint32_t g = 1; g <= 2 * h; g++) {
        mpq_class sum = 0;
        for (uint32_t i = 1; i <= g; i++)
            sum += brute.largest.at(BruteForce::name(std::min(i - 1, h), std::min(g - i, h)));
        EXPECT_EQ(exact(proof->gap_sums[g - 1]), sum);
        most = std::max(most, sum);
    }
    EXPECT_EQ(exact(proof->contraction),
              ((model.kappa - 2) * brute.largest["III"] + 2 * brute.largest["I"] + most) /
                  model.kappa);
    for (uint32_t i = 0; i < proof->case_count; i++) {
        const candy_case &row = proof->cases[i];
        expect_window(brute, *proof, row.window,
                      row.window.unstable[h] ? "I" : BruteForce::name(row.left, row.right));
    }
}

TEST(Proof, AgreesWithBruteForce) {
    expect_brute_force_agrees(paper, 2);
    expect_brute_force_agrees({3, {3, 7}}, 2);
    expect_brute_force_agrees({3, {1, 2, 1}}, 1);
    expect_brute_force_agrees({3, {0, 1}}, 1);
    expect_brute_force_agrees({4, {2, 1}}, 1);
    expect_brute_force_agrees({2, {1, 2}}, 4);
    expect_brute_force_agrees({2, {3, 0, 1}}, 2);
    expect_brute_force_agrees({2, {1, 1, 1, 1}}, 1);
}

TEST(Proof, AgreesWithBruteForceWhenNumbersOutgrowMachineIntegers) {
    expect_brute_force_agrees({3, {UINT64_C(1) << 63, (UINT64_C(1) << 63) - 1}}, 1);
    expect_brute_force_agrees({2, {123456789012345, 987654321098767}}, 3);
}

TEST(Proof, GivesEveryReferenceValue) {
    std::ifstream file(CANDY_TEST_DATA "/exact.csv");
    std::string line;
    int rows = 0;
    for (std::getline(file, line); std::getline(file, line); rows++) {
        const size_t open = line.find('"'), close = line.rfind('"');
        candy_claim claim = CANDY_CLAIM_INIT;
        claim.kappa = static_cast<uint32_t>(std::stoul(line.substr(line.find(',') + 1)));
        claim.steps = static_cast<uint32_t>(std::stoul(line.substr(close + 2)));
        ASSERT_EQ(candy_weights_parse(line.substr(open + 1, close - open - 1).c_str(),
                                      claim.weights, &claim.colours, nullptr),
                  CANDY_OK);
        const Proof proof = prove(claim);
        std::ostringstream found;
        found << proof->steps << ',' << proof->unstable.chance.text << ','
              << proof->interior.chance.text << ',' << proof->gap_sums[proof->worst_gap - 1].text
              << ',' << proof->contraction.text;
        EXPECT_EQ(found.str(), line.substr(close + 2));
    }
    EXPECT_EQ(rows, 10);
}

TEST(Proof, GivesThePapersTableForFourSteps) {
    const uint32_t powers[] = {29, 26, 26, 22, 17, 11, 9, 4, 0};
    const uint32_t numerators[9][9] = {
        {109921252},
        {125921345, 14557783},
        {116330096, 17164756, 15205719},
        {131398816, 15993296, 18114414, 926907},
        {118712000, 17449960, 14234240, 1036746, 21623},
        {128603456, 15641520, 16272448, 860952, 27214, 307},
        {112440704, 16537568, 12895872, 948720, 17728, 358, 47},
        {119681024, 14745472, 14295552, 773184, 21120, 256, 62, 1},
        {105200384, 14745472, 11496192, 773184, 14336, 256, 32, 1, 0}};
    const Proof proof = prove(claim_of(paper, 4));
    for (uint32_t m = 0; m <= 8; m++)
        for (uint32_t n = 0; n <= m; n++) {
            const mpq_class expected = mpq_class(numerators[m][n]) >> powers[n];
            EXPECT_EQ(exact(stable(*proof, n, m).chance), expected) << n << ',' << m;
            EXPECT_EQ(exact(stable(*proof, m, n).chance), expected) << m << ',' << n;
        }
}

TEST(Proof, GivesThePapersTablesForOneStep) {
    const Proof proof = prove(claim_of(paper, 1));
    std::string table, unstable, one_two;
    for (uint32_t i = 0; i < 9; i++) table += proof->stable[i].chance.text + std::string(" ");
    EXPECT_EQ(table, "1/2 3/4 1/2 3/4 1/2 1/2 1/2 1/2 0 ");
    EXPECT_EQ(proof->worst_gap, 4U);
    for (uint32_t i = 0; i < proof->case_count; i++) {
        const candy_case &row = proof->cases[i];
        const Row colours = digits(row.window.colours + 2, 5) + " ";
        Row sigma;
        for (int x = 0; x < 5; x++) sigma += row.window.unstable[x] ? '0' : '1';
        if (row.window.unstable[2])
            unstable += colours + sigma + " " + row.window.chance.text + "\n";
        if (row.left == 1 && row.right == 2) one_two += colours + row.window.chance.text + "\n";
    }
    EXPECT_EQ(unstable, "00000 00000 1/2\n00001 00001 1/2\n00010 00010 1/2\n"
                        "00010 00011 3/8\n00011 00011 5/8\n10001 10001 1/2\n");
    EXPECT_EQ(one_two, "01001 0\n01010 0\n01011 0\n10010 1/2\n10011 1/2\n");
}

TEST(Proof, CasesCoverEveryWindowUpToReflection) {
    const Model model{3, {1, 2, 4}};
    const BruteForce brute(model, 1);
    const auto either_way = [&](const Row &window) {
        const Row marks = brute.inner(window);
        return std::min(marks, Row(marks.rbegin(), marks.rend()));
    };
    std::set<Row> all;
    for (const auto &window : model.draw(Row(9, '?'))) all.insert(either_way(window.first));
    const Proof proof = prove(claim_of(model, 1));
    std::set<Row> listed;
    for (uint32_t i = 0; i < proof->case_count; i++)
        listed.insert(either_way(colours_of(*proof, proof->cases[i].window)));
    EXPECT_EQ(listed, all);
    EXPECT_EQ(proof->case_count, all.size());
}

TEST(Proof, SearchStopsAtTheLeastStepsThatContract) {
    const Proof proof = prove(claim_of(paper, 0));
    ASSERT_EQ(proof->steps, 4U);
    EXPECT_TRUE(proof->proves_stability);
    EXPECT_STREQ(proof->searched[2].text, "55705/49152");
    EXPECT_EQ(proof->limit, nullptr);
}

TEST(Proof, NeitherValuesNorWindowsDependOnThreadsOrMemory) {
    const auto summary = [](uint32_t threads, uint64_t memory) {
        const candy_exact_options options{sizeof options, threads, memory, nullptr, nullptr};
        const Proof proof = prove(claim_of({3, {1, 2}}, 4), &options);
        std::string all = colours_of(*proof, proof->unstable) + colours_of(*proof, proof->interior);
        for (uint32_t i = 0; i < 81; i++)
            all += colours_of(*proof, proof->stable[i]) + proof->stable[i].chance.text;
        return all;
    };
    const std::string alone = summary(1, 0);
    EXPECT_EQ(summary(3, 0), alone);
    EXPECT_EQ(summary(64, 0), alone);
    EXPECT_EQ(summary(4, 1500000), alone);
}

TEST(Proof, WhatDoesNotFitIsRefusedOrEndsTheSearch) {
    const candy_exact_options options{sizeof options, 1, 1 << 20, nullptr, nullptr};
    EXPECT_EQ(refusal(claim_of(paper, 5), &options).rfind("k = 5 needs ", 0), 0U);
    const Proof proof = prove(claim_of({3, {1, 9}}, 0), &options);
    EXPECT_FALSE(proof->proves_stability);
    EXPECT_EQ(proof->limit, refusal(claim_of({3, {1, 9}}, proof->steps + 1), &options));
}

TEST(Proof, RefusesModelsThatAreOutOfRange) {
    EXPECT_EQ(refusal(claim_of({1, {1, 1}}, 1)), "--kappa is 1, but must be from 2 to 32");
    EXPECT_EQ(refusal(claim_of({3, {1}}, 1)), "--colours is 1, but must be from 2 to 64");
    EXPECT_EQ(refusal(claim_of({3, {UINT64_MAX, 2}}, 1)), "the weights must sum to less than 2^64");
    EXPECT_EQ(refusal(claim_of({23, {1, 1}}, 1)),
              "k = 1 has 2^45 colourings to go through, but the limit is 2^44");
    EXPECT_NE(refusal(candy_claim{}).find("struct_size"), std::string::npos);
}

TEST(Proof, ProgressCanStopIt) {
    candy_exact_options options = CANDY_EXACT_OPTIONS_INIT;
    options.threads = 1;
    options.progress = [](void *, const candy_exact_progress *now) { return now->stage < 3; };
    const candy_claim claim = claim_of(paper, 4);
    candy_proof *proof = nullptr;
    EXPECT_EQ(candy_proof_compute(&claim, &options, &proof, nullptr), CANDY_STOPPED);
    EXPECT_EQ(proof, nullptr);
}

void expect_cells_bound_exact_values(uint32_t kappa, uint32_t steps, uint32_t from, uint32_t to) {
    const Interval interval = certify(kappa, steps, from, to);
    ASSERT_TRUE(interval->proves_stability);
    uint32_t covered = from;
    for (uint32_t i = 0; i < interval->cell_count; i++) {
        const candy_bias_cell &cell = interval->cells[i];
        EXPECT_EQ(cell.from, covered);
        covered = cell.to;
        EXPECT_LT(exact(cell.contraction), 1);
        for (const uint32_t p : {cell.from, (cell.from + cell.to) / 2, cell.to}) {
            const Proof at = prove(claim_of({kappa, {p, CANDY_BIAS_UNIT - p}}, cell.steps));
            EXPECT_GE(exact(cell.contraction), exact(at->contraction)) << p;
        }
    }
    EXPECT_GE(interval->cell_count, 1U);
    EXPECT_EQ(covered, to);
}

TEST(Interval, CellsCoverItAndBoundTheExactConstants) {
    expect_cells_bound_exact_values(3, 0, 498500, 501000);
    expect_cells_bound_exact_values(3, 4, 501000, 501500);
    expect_cells_bound_exact_values(3, 0, 500000, 500000);
}

TEST(Interval, FourStepsReachAsFarAsTheExactConstantDoes) {
    EXPECT_TRUE(certify(3, 4, 487700, 488000)->proves_stability);
    const Interval beyond = certify(3, 4, 500000, 512400);
    EXPECT_FALSE(beyond->proves_stability);
    EXPECT_EQ(beyond->failed_at, 512400U);
    EXPECT_EQ(beyond->cell_count, 0U);
    EXPECT_FALSE(prove(claim_of({3, {5124, 4876}}, 4))->proves_stability);
}

TEST(Interval, EndsAreRoundedOutwards) {
    uint32_t from = 0, to = 0;
    ASSERT_EQ(candy_interval_parse("1/3, 2/3", &from, &to, nullptr), CANDY_OK);
    EXPECT_EQ(std::make_pair(from, to), std::make_pair(333333U, 666667U));
    ASSERT_EQ(candy_interval_parse("0,1", &from, &to, nullptr), CANDY_OK);
    EXPECT_EQ(std::make_pair(from, to), std::make_pair(0U, 1000000U));
    for (const char *bad : {"", "0.5", "0.6,0.4", "0.5,1.1", "-1,1", "1/0,1", "0,1,1", "0,1e999"})
        EXPECT_EQ(candy_interval_parse(bad, &from, &to, nullptr), CANDY_BAD_INPUT) << bad;
}

} // namespace
