// Studies and results for the tests of this folder.
#ifndef CANDY_TESTS_ANALYSIS_STUDIES_H
#define CANDY_TESTS_ANALYSIS_STUDIES_H

#include <candy/analysis.h>

#include <gtest/gtest.h>

#include <algorithm>
#include <memory>
#include <vector>

using Result = std::unique_ptr<candy_result, decltype(&candy_result_destroy)>;

inline candy_study study_of(uint32_t dim, uint32_t kappa, const std::vector<uint64_t> &weights,
                            uint64_t lattices, uint32_t steps, uint64_t seed = 1) {
    candy_study study = CANDY_STUDY_INIT;
    study.dim = dim;
    study.kappa = kappa;
    study.colours = static_cast<uint32_t>(weights.size());
    std::copy(weights.begin(), weights.end(), study.weights);
    study.lattices = lattices;
    study.steps = steps;
    study.seed = seed;
    return study;
}

inline candy_run_options on_threads(uint32_t threads) {
    candy_run_options options = CANDY_RUN_OPTIONS_INIT;
    options.backend = CANDY_BACKEND_CPU;
    options.threads = threads;
    return options;
}

inline Result blank(const candy_study &study) {
    candy_result *result = nullptr;
    candy_error error;
    if (candy_result_create(&study, &result, &error) != CANDY_OK)
        throw std::runtime_error(error.message);
    return {result, candy_result_destroy};
}

inline Result run(const candy_study &study) {
    Result result = blank(study);
    const candy_run_options options = on_threads(1);
    EXPECT_EQ(candy_result_run(result.get(), 0, study.lattices, &options, nullptr), CANDY_OK);
    return result;
}

inline candy_verdict verdict_of(const Result &result) {
    candy_verdict verdict{};
    verdict.struct_size = sizeof verdict;
    EXPECT_EQ(candy_result_verdict(result.get(), nullptr, &verdict, nullptr), CANDY_OK);
    return verdict;
}

#endif
