# The CPU's kernels as other processors get them: AVX-512, with SIMDe emulating its intrinsics, and
# the portable path with no x86 intrinsics at all, as on Arm.
find_path(SIMDE_FOLDER simde/x86/avx512.h)
if(CANDY_SANITIZE OR NOT SIMDE_FOLDER)
    add_test(NAME Emulated.NeedsSimdeAndNoSanitizers COMMAND false)
    set_tests_properties(Emulated.NeedsSimdeAndNoSanitizers PROPERTIES SKIP_RETURN_CODE 1)
    return()
endif()

foreach(variant avx512 portable)
    add_library(emulated_${variant} OBJECT ${candy_cpu_kernel_sources})
    target_link_libraries(emulated_${variant} PRIVATE candy_settings)
    target_compile_definitions(emulated_${variant} PRIVATE CPU_VARIANT="${variant}")
    target_compile_options(emulated_${variant} PRIVATE -O1 -U__SSE2__ -U__AVX2__ -U__AVX512F__
                                                       -Wno-psabi)
    set_target_properties(emulated_${variant} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endforeach()
target_include_directories(emulated_avx512 SYSTEM PRIVATE ${SIMDE_FOLDER})
target_compile_options(emulated_avx512 PRIVATE -include ${CMAKE_CURRENT_SOURCE_DIR}/avx512.h)

# These objects come before the library, whose own kernels are therefore left out.
add_executable(emulated_test choice.c)
target_link_libraries(emulated_test PRIVATE emulated_avx512 emulated_portable engine_cases
                                            backend_suite candy_static GTest::gtest_main)
gtest_discover_tests(emulated_test TEST_PREFIX Emulated. TEST_FILTER "*avx512:*portable"
                     DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
