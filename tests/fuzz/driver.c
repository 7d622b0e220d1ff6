#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fuzz.h"

static char *scratch;
candy_error fuzz_error;

void fuzz_require(bool holds, const char *claim) {
    if (holds) return;
    fprintf(stderr, "not so: %s\n", claim);
    abort();
}

bool fuzz_accepted(candy_status status) {
    fuzz_require(status == CANDY_OK || status == CANDY_BAD_INPUT, fuzz_error.message);
    REQUIRE(status == CANDY_OK || *fuzz_error.message);
    *fuzz_error.message = '\0';
    return status == CANDY_OK;
}

int fuzz_split_lines(char *text, char *words[FUZZ_MAX_WORDS + 1]) {
    int count = 0;
    while (text && *text && count < FUZZ_MAX_WORDS) words[count++] = strsep(&text, "\n");
    words[count] = NULL;
    return count;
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

static const fuzz_parser *find_parser(const char *name) {
    const fuzz_parser *const lists[] = {fuzz_words, fuzz_files, fuzz_games, NULL};
    for (const fuzz_parser *const *list = lists; name && *list; list++)
        for (const fuzz_parser *parser = *list; parser->name; parser++)
            if (strcmp(parser->name, name) == 0) return parser;
    fputs("$CANDY_PARSER must name a parser\n", stderr);
    abort();
}

static const fuzz_parser *set_up(void) {
    const fuzz_parser *parser = find_parser(getenv("CANDY_PARSER"));
    const char *temporary = getenv("TMPDIR");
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
