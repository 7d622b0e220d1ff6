candy_test(analysis SOURCES verdict_test.cpp estimates_test.cpp)
