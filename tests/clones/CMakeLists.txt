candy_test(clones SOURCES clones_test.cpp)
