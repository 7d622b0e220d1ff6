/* Each parser must accept its input or refuse it with a message, and what it accepts must make
 * sense. The sanitizers watch for the rest. */
#ifndef CANDY_TESTS_FUZZ_H
#define CANDY_TESTS_FUZZ_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <candy/status.h>

enum { FUZZ_MAX_WORDS = 32 };

/* One input, in memory with a NUL after it. The parser may change it. */
typedef struct fuzz_input {
    char *bytes;
    size_t size;
} fuzz_input;

typedef struct fuzz_parser {
    const char *name; /* of its folder in corpus/; NULL ends the list */
    bool (*accepts)(fuzz_input input);
} fuzz_parser;

extern const fuzz_parser fuzz_words[], fuzz_files[], fuzz_games[];

extern candy_error fuzz_error;

/* Whether the status is CANDY_OK. Otherwise it must be bad input, with a message in fuzz_error. */
bool fuzz_accepted(candy_status status);

/* Cuts the text at each newline. */
int fuzz_split_lines(char *text, char *words[FUZZ_MAX_WORDS + 1]);

/* Saves the bytes in the scratch folder, which is the working folder, and returns `name`. */
const char *fuzz_file(const char *name, fuzz_input input);

void fuzz_require(bool holds, const char *claim);
#define REQUIRE(claim) fuzz_require(claim, #claim)

/* Gives the bytes to the parser that $CANDY_PARSER names. */
bool fuzz_accepts(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
