/* tests/cli/test_lattice_files.py has the files that NumPy and pandas themselves write. */
#include <random>

#include <gtest/gtest.h>

#include <candy/lattice_file.h>

#include "input/scratch.h"

using namespace std::string_literals;

namespace {

/* "3x2:010110", with colours past 9 as letters. */
std::string describe(const candy_pattern &pattern) {
    std::string text;
    for (uint32_t a = 0; a < pattern.dim; a++)
        text += std::to_string(pattern.size[a]) + (a + 1 < pattern.dim ? "x" : ":");
    for (uint64_t i = 0; i < candy_pattern_sites(&pattern); i++)
        text += char(pattern.colours[i] + (pattern.colours[i] < 10 ? '0' : 'a' - 10));
    return text;
}

/* The pattern, or the message that refuses the file. */
std::string read_path(const std::string &path, uint32_t dim, uint32_t colours) {
    candy_pattern *pattern = nullptr;
    candy_error error;
    const candy_status status = candy_pattern_read(path.c_str(), dim, colours, &pattern, &error);
    if (status != CANDY_OK) return candy_status_name(status) + ": "s + error.message;
    std::string text = describe(*pattern);
    candy_pattern_destroy(pattern);
    return text;
}

struct Case {
    std::string bytes, expected;
    uint32_t dim = 0, colours = 2;
};

void expect_read(std::initializer_list<Case> cases) {
    const Scratch scratch;
    for (const Case &c : cases)
        EXPECT_EQ(read_path(scratch.write("tile.txt", c.bytes), c.dim, c.colours), c.expected)
            << c.bytes;
}

void expect_refused(std::initializer_list<Case> cases) {
    const Scratch scratch;
    for (const Case &c : cases) {
        const std::string said = read_path(scratch.write("tile.txt", c.bytes), c.dim, c.colours);
        EXPECT_EQ(said.find("bad input: " + scratch.path("tile.txt")), 0U) << c.bytes << said;
        EXPECT_NE(said.find(c.expected), std::string::npos) << c.bytes << said;
    }
}

std::string widen(const std::string &text, size_t before, size_t after) {
    std::string wide;
    for (const char c : text) wide += std::string(before, 0) + c + std::string(after, 0);
    return wide;
}

std::string npy(const std::string &descr, const std::string &shape, const std::string &values,
                const std::string &order = "False") {
    const std::string header =
        "{'descr': " + descr + ", 'fortran_order': " + order + ", 'shape': " + shape + ", }\n";
    return "\x93NUMPY\1\0"s + char(header.size()) + '\0' + header + values;
}

const char *const tile = "3x2:010110";

TEST(LatticeText, SeparatorsAndCommentsDoNotMatter) {
    expect_read({{"0 1 0\n1 1 0\n", tile},
                 {"0,1,0\n1,1,0", tile},
                 {"0;1;0;\n1;1;0;\n;;;\n", tile},
                 {"0\t1\t0\t\n1\t1\t0\t\n", tile},
                 {"| 0 | 1 | 0 |\n| 1 | 1 | 0 |\n", tile},
                 {"  0,  1,  0\n\n  1,  1,  0 \n\n\n", tile},
                 {"\"0\",\"1\",\"0\"\n\"1\",\"1\",\"0\"\n", tile},
                 {",0,1,0\n,1,1,0\n", tile},
                 {"0, 1\t0\n1;1 0\n", tile},
                 {"# a tile\n010 # y = 0\n# next\n110\n\x1a", tile}});
}

TEST(LatticeText, EncodingAndLineEndsDoNotMatter) {
    const std::string text = "0 1 0\r\n1 1 0\r\n";
    expect_read({{text, tile},
                 {"0 1 0\r1 1 0\r", tile},
                 {"0 1 0\r\r\n1 1 0\r\r\n", "3x2x1:010110", 3},
                 {"\xef\xbb\xbf" + text, tile},
                 {"# caf\xe9\n" + text, tile},
                 {"\xff\xfe" + widen(text, 0, 1), tile},
                 {"\xfe\xff" + widen(text, 1, 0), tile},
                 {"\xff\xfe\0\0"s + widen(text, 0, 3), tile},
                 {"\0\0\xfe\xff"s + widen(text, 3, 0), tile}});
    expect_refused({{widen(text, 0, 1), "UTF-16 with no byte-order mark"},
                    {"\xff\xfe" + widen(text, 0, 1) + "0", "damaged at byte 30"},
                    {"PK\3\4", "is compressed"}});
}

TEST(LatticeText, WholeNumbersMayBeSpeltAnyWay) {
    expect_read({{"0.0 1.0 -0.0\n1. +1 0e0\n", tile},
                 {"0.000e+00,1.000e+00,0\n10e-1,0.1E1,0\n", tile},
                 {"False,True,False\nTRUE,true,false\n", tile},
                 {"1.2e+01 03 15\n", "3:c3f", 0, 16}});
}

TEST(LatticeText, ShapeFollowsTheFileAndTheDimension) {
    expect_read({{"00011\n", "5:00011"},
                 {"0\n0\n1\n", "3:001"},
                 {"0.0\n0.0\n1.0\n", "3:001", 1},
                 {"0 0 1\n", "3x1:001", 2},
                 {"0\n0\n1\n", "1x3:001", 2},
                 {"1", "1:1"},
                 {"12\n3\n", "2:c3", 0, 16},
                 {"12\n13\n", "2:cd", 1, 16},
                 {"12\n13\n", "2x2:1213", 0, 16},
                 {"\n010\n110\n\n\n# z = 1\n111\n000\n\n", "3x2x2:010110111000", 3},
                 {"010\n110\n\n111\n000\n", "3x4:010110111000", 2}});
    expect_refused({{"01\n10\n\n10\n01\n", "give --dim 3 if they are planes"},
                    {"01\n10\n\n10\n", "line 4: the plane that starts here has a height of 1", 3},
                    {"01\n# z = 1\n10\n", "line 2: a comment between rows", 3},
                    {"01\n10\n", "but --dim is 1", 1},
                    {"01\n10\n", "needs a .npy", 4}});
}

TEST(LatticeText, TitlesHeadersAndIndexesAreSetAside) {
    expect_read({{"My tile\n0 1 0\n1 1 0\n", tile},
                 {"Tile 3 x 2, saved 2024-01-05\n-----\n\n010\n110\n", tile},
                 {"sep=;\n0;1;0\n1;1;0\n", tile},
                 {"a,b,c\n0,1,0\n1,1,0\n", tile},
                 {",0,1,2\n0,0,1,0\n1,1,1,0\n", tile},
                 {"A title\n   0  1  2\n0  0  1  0\n1  1  1  0\n", tile},
                 {"y,0,1,2\n0,0,1,0\n1,1,1,0\n", tile},
                 {"\"\",\"V1\",\"V2\",\"V3\"\n\"1\",0,1,0\n\"2\",1,1,0\n", tile},
                 {"0,1,2,3\n1,1,0,0\n", "4:1100"},
                 {"0,1\n1,1\n2,0\n3,0\n", "4:1100"}});
}

TEST(LatticeText, ColoursThatCountUpAreNotTakenForLabels) {
    expect_read({{"0,1\n1,0\n", "2x2:0110"},
                 {"Tile 0\n0 1\n1 0\n", "2x2:0110"},
                 {"0,1,2\n1,2,0\n2,0,1\n", "3x3:012120201", 0, 3},
                 {"0,1,2,3,4\n2,3,4,0,1\n", "5x2:0123423401", 0, 5},
                 {"0 1 2 3 4\n0 0 1 1 0\n", "5x2:0123400110", 0, 5}});
    expect_refused({{"0,1,2,3,4\n0,0,1,1,0\n", "may be a header or colours", 0, 5},
                    {"0,0\n1,0\n2,1\n3,1\n4,0\n", "may be an index or colours", 0, 5},
                    {"0,1,2\n0,1,0\n", "if the first row is a header"},
                    {"0,0\n1,1\n2,0\n", "if the first column is an index"},
                    {"0 1\n0 1 0\n1 0 1\n", "line 2: 3 values, but line 1 has 2"}});
}

TEST(LatticeText, ADamagedFirstRowIsNotTakenForATitle) {
    expect_refused({{"0 O 1\n1 1 0\n", "line 1: 'O' is not a colour"},
                    {"0 x\n1 1\n", "line 1: 'x' is not a colour"},
                    {"0 1 one\n1 1 0\n", "line 1: 'one' is not a colour"},
                    {"about 0,1,0\n1,1,0\n", "line 1: 'about' is not a colour"},
                    {"0 1 is the top row\n1 1\n", "line 1: 'is' is not a colour"},
                    {"010 top\n110\n", "line 1: 'top' is not a colour"},
                    {"# c\n#REF!,1\n1,0\n", "line 2: #REF! is a spreadsheet's error"},
                    {"O10\n110\n", "line 1: 'O' is not a colour"},
                    {"nan nan\n1 0\n", "line 1: 'nan' is not a colour"},
                    {"-1.0e+00 -1.0e+00\n1 0\n", "line 1: '-1.0e+00' is not a colour"},
                    {",1,0\n1,1,0\n", "line 1: cell 1 is empty"}});
}

TEST(LatticeText, ErrorsNameTheLineAndTheCause) {
    expect_refused(
        {{"# c\n0 1\n4 0\n", "line 3: colour 4, but --colours is 3 (colours are 0 to 2)", 0, 3},
         {"0 1\n1 0.5\n", "line 2: '0.5' is not a colour"},
         {"0 1\n1 4294967297\n", "line 2: colour 4294967297"},
         {"010\n11\n", "line 2: 2 values, but line 1 has 3"},
         {"01\n110\n", "line 2: 3 values, but line 1 has 2"},
         {"0,1,0\n1,,0\n", "line 2: cell 2 is empty"},
         {"0 1\n1 0\nThe end now\n", "line 3: 'The' is not a colour"},
         {"01 00\n", "line 1: '01' may be one colour or several"},
         {"1,0;0,0\n0,0;1,0\n", "decimal commas"},
         {"\"1,0\",\"0,0\"\n", "decimal commas"},
         {"0 1 1; 1 0 1\n", "several rows on a line"},
         {"x,y,colour\n0,0,1\n1,0,0\n", "columns x and y list sites"},
         {"[[0,1],[1,0]]", "line 1: '[[0' is not a colour"},
         {"", "has no colours"},
         {"# nothing\n\n", "has no colours"}});
}

TEST(LatticeNpy, TheLastAxisIsXInBothOrders) {
    expect_read({{npy("'|u1'", "(2, 3)", "\0\1\0\1\1\0"s), tile},
                 {npy("'|b1'", "(2L, 3L)", "\0\1\1\1\0\0"s, "True"), tile},
                 {npy("'>i2'", "(2,)", "\0\1\0\0"s), "2:10"},
                 {npy("'<f2'", "(2,)", "\0\x3c\0\x40"s), "2:12", 0, 3},
                 {npy("'>f4'", "(1,)", "\x3f\x80\0\0"s), "1:1"},
                 {npy("'|u1'", "(2, 1)", "\0\1"s), "2:01", 1}});
}

TEST(LatticeNpy, ErrorsNameTheElementAndTheCause) {
    expect_refused({{npy("'|u1'", "(2, 2)", "\0\1\2\0"s), "element [1, 0]: colour 2, but"},
                    {npy("'<i2'", "(1,)", "\xff\xff"), "element [0] is -1,"},
                    {npy("'<u2'", "(1,)", "\0\1"s), "colour 256"},
                    {npy("'<f2'", "(1,)", "\0\x38"s), "is 0.5,"},
                    {npy("'<f2'", "(1,)", "\0\x7e"s), "is nan,"},
                    {npy("'|u1'", "(3,)", "\1"), "needs 3 bytes but has 1: the file is cut short"},
                    {npy("'|u1'", "(1,)", "\1\1"), "holds more"},
                    {npy("'|u1'", "(4294967296, 4294967296)", ""), "the limit for a file"},
                    {npy("'|u1'", "(0, 3)", ""), "is empty"},
                    {npy("'|u1'", "()", "\1"), "has 0 axes"},
                    {npy("'|u1'", "(1, 1, 1, 1, 1)", "\1"), "has 5 axes"},
                    {npy("'|u1'", "(1,)", "\1"), "1 axis, but --dim is 2", 2},
                    {npy("'|O'", "(1,)", "\1"), "type is '|O'"},
                    {npy("[('a', '|u1')]", "(1,)", "\1"), "named fields"},
                    {npy("'|u1'", "(-1,)", "\1"), "header is damaged"},
                    {"\x93NUMPY\4\0\0\0\0\0"s, "version 4.0"},
                    {"\x93NUMPY\1\0\x40\0{}"s, "cut short in its header"}});
}

TEST(LatticeFile, WhatIsWrittenReadsBack) {
    const Scratch scratch;
    std::mt19937 random(1);
    for (uint32_t trial = 0; trial < 120; trial++) {
        const uint32_t dim = 1 + trial % 4, colours = trial % 3 ? 2 + trial % 5 : 64;
        uint64_t size[CANDY_MAX_DIM];
        for (uint64_t &side : size) side = 1 + random() % 4;
        candy_pattern *pattern = nullptr;
        ASSERT_EQ(candy_pattern_create(dim, size, &pattern, nullptr), CANDY_OK);
        for (uint64_t i = 0; i < candy_pattern_sites(pattern); i++)
            pattern->colours[i] = random() % colours;
        const std::string path = scratch.path(dim == 4 || random() % 3 == 0 ? "a.npy" : "a.txt");
        EXPECT_EQ(candy_pattern_write(pattern, path.c_str(), nullptr), CANDY_OK);
        EXPECT_EQ(read_path(path, dim, colours), describe(*pattern));
        candy_pattern_destroy(pattern);
    }
}

TEST(LatticeFile, PathsThatCannotServeAreRefused) {
    const Scratch scratch;
    EXPECT_EQ(candy_pattern_check_path(4, scratch.path("a.npy").c_str(), nullptr), CANDY_OK);
    EXPECT_EQ(candy_pattern_check_path(4, scratch.path("a.txt").c_str(), nullptr), CANDY_BAD_INPUT);
    EXPECT_EQ(candy_pattern_check_path(2, scratch.path("no/a").c_str(), nullptr), CANDY_BAD_INPUT);
    const std::pair<std::string, const char *> cases[] = {
        {scratch.path("missing"), "No such file"},
        {scratch.path(""), "Is a directory"},
        {scratch.write("text.npy", "0 1\n"), "does not begin as a .npy"}};
    for (const auto &[path, cause] : cases)
        EXPECT_NE(read_path(path, 0, 2).find(cause), std::string::npos) << path;
}

} // namespace
