candy_test(input SOURCES base_test.cpp lattice_file_test.cpp)
