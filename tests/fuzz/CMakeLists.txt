# One program for all parsers. With CANDY_FUZZ, libFuzzer drives it (scripts/fuzz); otherwise it
# replays the corpus, which has the seeds and every input that once failed.
add_executable(fuzz_parsers driver.c files.c games.c words.c)
target_link_libraries(fuzz_parsers PRIVATE candy_cli)
if(CANDY_FUZZ)
    target_link_options(fuzz_parsers PRIVATE -fsanitize=fuzzer)
else()
    target_sources(fuzz_parsers PRIVATE replay.c)
endif()

file(GLOB parsers RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/corpus CONFIGURE_DEPENDS corpus/*)
foreach(parser ${parsers})
    file(GLOB inputs CONFIGURE_DEPENDS corpus/${parser}/*)
    add_test(NAME Corpus.${parser} COMMAND fuzz_parsers ${inputs})
    set_tests_properties(Corpus.${parser} PROPERTIES ENVIRONMENT CANDY_PARSER=${parser})
endforeach()
