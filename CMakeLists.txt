cmake_minimum_required(VERSION 3.24)
project(candy VERSION 1.0.0 LANGUAGES C
        DESCRIPTION "Lattice simulator for the candy-crush automaton")

option(CANDY_ENGINE_ONLY "Build only the engine and its GPU check, which need no libraries" OFF)
option(CANDY_TESTS "Build the tests" OFF)
option(CANDY_WERROR "Treat the compiler's warnings as errors" OFF)
option(CANDY_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(CANDY_FUZZ "Build the parsers' tests for libFuzzer, which needs Clang" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/modules.cmake)
find_package(Threads REQUIRED)
include(cmake/cuda.cmake)

# Each layer uses only those before it; docs/architecture.md has the picture.
add_subdirectory(host/base)
add_subdirectory(host/model)
add_subdirectory(host/cpu)
add_subdirectory(host/gpu)
add_subdirectory(host/engine)

if(NOT CANDY_ENGINE_ONLY)
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)
    foreach(layer json report files batch analysis picture exact clones angel)
        if(EXISTS ${PROJECT_SOURCE_DIR}/host/${layer}/CMakeLists.txt)
            add_subdirectory(host/${layer})
        endif()
    endforeach()
    candy_library(candy_shared SHARED)
    set_target_properties(candy_shared PROPERTIES OUTPUT_NAME candy VERSION ${PROJECT_VERSION}
                                                  SOVERSION ${PROJECT_VERSION_MAJOR})
endif()

# The program and the tests link this one, in which the internal functions are visible.
candy_library(candy_static STATIC)

if(CANDY_ENGINE_ONLY)
    add_subdirectory(tests/card)
else()
    add_subdirectory(host/cli)
    add_subdirectory(host/mpi)
    add_subdirectory(host/manual)
    include(cmake/install.cmake)
endif()
if(CANDY_TESTS)
    enable_language(CXX)
    enable_testing()
    add_subdirectory(tests)
    add_subdirectory(benchmarks)
endif()
