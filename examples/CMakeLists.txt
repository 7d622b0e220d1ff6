# A project of its own, which uses the installed library:
#     cmake -S examples -B build-examples -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 3.16)
project(candy_examples C)

find_package(candy 1 REQUIRED)
add_executable(survival survival.c)
target_link_libraries(survival PRIVATE candy::candy)
