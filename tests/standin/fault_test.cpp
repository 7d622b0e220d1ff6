/* What the driver does when the card misbehaves, which only the stand-in can be made to do. */
#include <gtest/gtest.h>

#include <cuda_runtime.h>

#include "engine/cases.h"

namespace {

class FaultyCard : public testing::Test {
  protected:
    void TearDown() override {
        standin::faults = {};
        EXPECT_EQ(standin::bytes_allocated(), 0U);
    }

    candy_status run(const Case &what) {
        const candy_run_options options = on_card();
        const Runner runner(what);
        const candy_status status =
            candy_result_run(runner.result(), 0, what.study.lattices, &options, &error_);
        finished_ = candy_result_lattices(runner.result());
        return status;
    }

    candy_error error_ = {};
    uint64_t finished_ = 0;
};

TEST_F(FaultyCard, WrongSumsAreFoundBeforeTheStudy) {
    standin::faults.wrong_counts = true;
    for (const Case &what :
         {spread(1, 3, 9, 4), spread(2, 3, 9, 4), box({256, 256}, CANDY_BOX_PERIODIC, 3, 1, 4)}) {
        EXPECT_EQ(run(what), CANDY_FAILED);
        EXPECT_NE(std::string(error_.message).find("disagrees with the CPU"), std::string::npos);
        EXPECT_EQ(finished_, 0U);
    }
}

TEST_F(FaultyCard, EveryFailedCallIsReported) {
    for (const Case &what : {spread(2, 3, 2, 1), box({40}, CANDY_BOX_OPEN, 3, 2, 1)}) {
        long call = 0;
        for (; standin::faults.failing_call = call, run(what) != CANDY_OK; call++)
            ASSERT_NE(std::string(error_.message).find("a planted fault"), std::string::npos)
                << error_.message;
        EXPECT_GE(standin::faults.failing_call, 0) << "call " << call << " failed unnoticed";
        EXPECT_GT(call, 30);
    }
}

TEST_F(FaultyCard, MemoryTakenByOthersOnlyNarrowsTheWaves) {
    const Case what = box({256, 256}, CANDY_BOX_PERIODIC, 3, 40, 1);
    standin::faults.memory_taken = (size_t{1} << 26) - 200000;
    EXPECT_EQ(first_difference(simulate(what, on_card()), simulate(what, on_cpu())), "");
}

} // namespace
