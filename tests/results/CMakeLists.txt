candy_test(results SOURCES files_test.cpp report_test.cpp)
