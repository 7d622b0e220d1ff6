#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fuzz.h"

static char *scratch;

void fuzz_require(bool holds, const char *claim) {
    if (holds) return;
    fprintf(stderr, "not so: %s\n", claim);
    abort();
}

const char *fuzz_file(const char *name, fuzz_input input) {
    unlink(name); /* some file systems flush a file that is written over */
    FILE *file = fopen(name, "wb");
    REQUIRE(file && fwrite(input.bytes, 1, input.size, file) == input.size && fclose(file) == 0);
    return name;
}

static int remove_entry(const char *path, const struct stat *found, int kind, struct FTW *place) {
    (void)found, (void)kind, (void)place;
    return remove(path);
}

static void remove_scratch(void) {
    nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(scratch);
}

static const fuzz_parser *set_up(void) {
    const char *name = getenv("CANDY_PARSER"), *temporary = getenv("TMPDIR");
    const fuzz_parser *parser = fuzz_parsers;
    while (name && parser->name && strcmp(parser->name, name) != 0) parser++;
    fuzz_require(name && parser->name, "$CANDY_PARSER names a parser");
    REQUIRE(asprintf(&scratch, "%s/candy-fuzz-XXXXXX", temporary ? temporary : "/tmp") > 0);
    REQUIRE(mkdtemp(scratch) && atexit(remove_scratch) == 0 && chdir(scratch) == 0);
    return parser;
}

bool fuzz_accepts(const uint8_t *data, size_t size) {
    static const fuzz_parser *parser;
    if (!parser) parser = set_up();
    const fuzz_input input = {calloc(size + 1, 1), size};
    if (!input.bytes) abort();
    memcpy(input.bytes, data, size);
    const bool accepted = parser->accepts(input);
    free(input.bytes);
    return accepted;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_accepts(data, size);
    return 0;
}
