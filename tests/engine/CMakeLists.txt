add_library(engine_cases OBJECT cases.cpp reference.cpp)
add_library(backend_suite OBJECT backend_test.cpp)
foreach(part engine_cases backend_suite)
    target_link_libraries(${part} PRIVATE candy_settings GTest::gtest)
    target_include_directories(${part} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_compile_options(${part} PRIVATE ${candy_test_flags})
endforeach()

candy_test(engine SOURCES engine_test.cpp kernels_test.cpp LINK engine_cases backend_suite)
