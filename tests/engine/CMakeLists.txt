add_library(engine_cases OBJECT cases.cpp reference.cpp)
target_link_libraries(engine_cases PRIVATE candy_settings)
target_include_directories(engine_cases PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_options(engine_cases PRIVATE -O2 -Wall -Wextra)

candy_test(backend SOURCES backend_test.cpp LINK engine_cases)
