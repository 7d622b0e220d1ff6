# speed.py compiles these itself, for the processor that it runs on. Building them here keeps them
# under the warnings and the linter.
add_executable(benchmark_baseline baseline.c)
add_executable(benchmark_limits limits.c)
target_link_libraries(benchmark_baseline PRIVATE candy_settings m)
target_link_libraries(benchmark_limits PRIVATE candy_static)
