add_executable(candy-gpu-check check.c)
target_link_libraries(candy-gpu-check PRIVATE candy_static)
set_target_properties(candy-gpu-check PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(CANDY_TESTS)
    add_test(NAME Card.AgreesWithTheCpuOnEveryKindOfKernel COMMAND candy-gpu-check compare)
    set_tests_properties(Card.AgreesWithTheCpuOnEveryKindOfKernel PROPERTIES
                         SKIP_REGULAR_EXPRESSION "needs a usable card")
endif()
