candy_test(input SOURCES lattice_file_test.cpp)
