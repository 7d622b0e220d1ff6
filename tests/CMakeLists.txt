find_package(GTest REQUIRED)
include(GoogleTest)

# For the tests' own code. Optimising GoogleTest's macros further takes longer than it saves, and
# UBSan on them would triple the time to compile; the library and the kernels keep it.
set(candy_test_flags -O1 -Wall -Wextra -fno-sanitize=undefined)

# candy_test(NAME SOURCES file... [LINK library...]) makes the GoogleTest program NAME_test.
function(candy_test name)
    cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;LINK")
    add_executable(${name}_test ${test_SOURCES})
    target_link_libraries(${name}_test PRIVATE ${test_LINK} candy_static GTest::gtest_main)
    target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_compile_definitions(${name}_test PRIVATE
                               CANDY_TEST_DATA="${PROJECT_SOURCE_DIR}/tests/data")
    target_compile_options(${name}_test PRIVATE ${candy_test_flags})
    gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
    get_filename_component(folder ${suite} DIRECTORY)
    add_subdirectory(${folder})
endforeach()
