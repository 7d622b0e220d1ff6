#ifndef CANDY_TESTS_FUZZ_H
#define CANDY_TESTS_FUZZ_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* One input, in memory with a NUL after it. The parser may change it. */
typedef struct fuzz_input {
    char *bytes;
    size_t size;
} fuzz_input;

typedef struct fuzz_parser {
    const char *name; /* of its folder in corpus/; NULL ends the list */
    bool (*accepts)(fuzz_input input);
} fuzz_parser;

extern const fuzz_parser fuzz_parsers[];

/* Saves the bytes in the scratch folder, which is the working folder, and returns `name`. */
const char *fuzz_file(const char *name, fuzz_input input);

void fuzz_require(bool holds, const char *claim);
#define REQUIRE(claim) fuzz_require(claim, #claim)

/* Gives the bytes to the parser that $CANDY_PARSER names. */
bool fuzz_accepts(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
