/* Each parser must accept its input or refuse it with a message, and what it accepts must make
 * sense. The sanitizers watch for the rest. */
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include <candy/clones.h>
#include <candy/exact.h>
#include <candy/files.h>
#include <candy/lattice_file.h>
#include <candy/report.h>
#include <candy/sweep.h>

#include "base/input.h"
#include "base/text.h"
#include "batch/checkpoint.h"
#include "cli/batch/duration.h"
#include "cli/command.h"
#include "fuzz.h"

enum { MAX_WORDS = 32, CHECKPOINT_KINDS = 9, LATTICES = 12 };

static candy_error error;

/* Takes the place of zlib's. Every checksum is 0 here, or no changed file would get past it. */
uLong crc32_z(uLong crc, const Bytef *buf, z_size_t len) {
    (void)crc, (void)buf, (void)len;
    return 0;
}

static bool accepted(candy_status status) {
    fuzz_require(status == CANDY_OK || status == CANDY_BAD_INPUT, error.message);
    REQUIRE(status == CANDY_OK || *error.message);
    *error.message = '\0';
    return status == CANDY_OK;
}

/* Cuts the text at each newline. */
static int split_lines(char *text, char *words[MAX_WORDS + 1]) {
    int count = 0;
    while (text && *text && count < MAX_WORDS) words[count++] = strsep(&text, "\n");
    words[count] = NULL;
    return count;
}

/* Such settings are kept from naming anything outside the scratch folder. */
static bool names_a_file(const char *text) {
    return strstr(text, "start") || strstr(text, "background");
}

static bool count(fuzz_input input) {
    uint64_t value, again;
    const bool good = accepted(candy_text_count("n", input.bytes, 0, UINT64_MAX, &value, &error));
    if (*input.bytes && !input.bytes[strspn(input.bytes, "0123456789")]) {
        errno = 0;
        const uint64_t plain = strtoull(input.bytes, NULL, 10);
        REQUIRE(good ? errno == 0 && value == plain : errno == ERANGE);
    }
    if (!good) return false;
    REQUIRE(
        accepted(candy_text_count("n", candy_text_wide(value).text, value, value, &again, &error)));
    return true;
}

static bool weights(fuzz_input input) {
    uint64_t found[CANDY_MAX_COLOURS];
    uint32_t colours;
    if (!accepted(candy_weights_parse(input.bytes, found, &colours, &error))) return false;
    double sum = 0;
    for (uint32_t c = 0; c < colours; c++) sum += (double)found[c];
    REQUIRE(colours >= 2 && sum > 0 && sum < 0x1p64);
    if (strchr(input.bytes, '_')) return true; /* which strtod does not read */
    char *at = input.bytes;
    for (uint32_t c = 0; c < colours; c++, at++) {
        long double p = strtold(at, &at);
        if (*(at += strspn(at, " ")) == '/') p /= strtold(at + 1, &at);
        at += strspn(at, " ");
        const long double miss = p - (long double)found[c] / sum;
        REQUIRE(!(miss > 0.0051 || miss < -0.0051));
    }
    return true;
}

static bool interval(fuzz_input input) {
    uint32_t from, to;
    if (!accepted(candy_interval_parse(input.bytes, &from, &to, &error))) return false;
    REQUIRE(from <= to && to <= 1000000);
    return true;
}

static bool shard(fuzz_input input) {
    candy_shard part;
    if (!accepted(candy_shard_parse(input.bytes, &part, &error))) return false;
    uint64_t first, length;
    candy_shard_lattices(part, CANDY_MAX_LATTICES, &first, &length);
    REQUIRE(part.index < part.count && first + length <= CANDY_MAX_LATTICES);
    return true;
}

/* "box" or "spread", and then a line of NAME=VALUE for each setting. */
static bool settings(fuzz_input input) {
    char *words[MAX_WORDS + 1];
    const int length = split_lines(input.bytes, words);
    if (length == 0) return false;
    candy_setting given[MAX_WORDS];
    for (int i = 1; i < length; i++) {
        given[i].name = strsep(&words[i], "=");
        given[i].value = words[i];
        if (names_a_file(given[i].name) && words[i] && strchr(words[i], '/')) return false;
    }
    const candy_geometry geometry = *words[0] == 'b' ? CANDY_BOX_PERIODIC : CANDY_SPREAD;
    candy_study *study;
    if (!accepted(candy_study_build(geometry, given + 1, (size_t)length - 1, NULL, &study, &error)))
        return false;
    REQUIRE(accepted(candy_study_check(study, &error)));
    candy_study_destroy(study);
    return true;
}

static bool arguments(fuzz_input input) {
    char *words[MAX_WORDS + 1];
    const int length = split_lines(input.bytes, words);
    bool good = false;
    for (const cli_command *const *command = cli_commands; *command && length > 0; command++) {
        cli_args args;
        if (strcmp((*command)->name, words[0]) == 0)
            good = accepted(cli_args_parse(*command, length, words, &args, &error));
    }
    return good;
}

static bool lattice(fuzz_input input) {
    const char *path = fuzz_file("lattice", input);
    bool good = false;
    for (uint32_t dim = 0; dim <= CANDY_MAX_DIM; dim++) {
        const uint32_t colours = dim % 2 ? 16 : 3;
        candy_pattern *pattern;
        if (!accepted(candy_pattern_read(path, dim, colours, &pattern, &error))) continue;
        REQUIRE(dim == 0 || pattern->dim == dim);
        REQUIRE(candy_pattern_sites(pattern) <= input.size);
        for (uint64_t i = 0; i < candy_pattern_sites(pattern); i++)
            REQUIRE(pattern->colours[i] < colours);
        candy_pattern_destroy(pattern);
        good = true;
    }
    return good;
}

static bool cells(fuzz_input input) {
    candy_clones_cells found;
    if (!accepted(candy_clones_cells_read(fuzz_file("cells", input), &found, &error))) return false;
    REQUIRE(found.count <= CANDY_CLONES_MAX_CELLS);
    for (size_t i = 0; i < found.count; i++)
        REQUIRE(found.cells[i].x <= CANDY_CLONES_MAX_COORDINATE &&
                found.cells[i].y <= CANDY_CLONES_MAX_COORDINATE);
    candy_clones_cells_destroy(&found);
    return true;
}

/* Makes the whole report, and gives the most lattices that a row of it calls alive. */
static uint64_t report(const candy_result *result) {
    uint64_t alive = 0;
    for (uint32_t i = 0; i < candy_result_study(result)->time_count; i++) {
        candy_row row = {.struct_size = sizeof row};
        if (accepted(candy_result_row(result, i, &row, &error)) && row.alive > alive)
            alive = row.alive;
    }
    candy_summary summary = {.struct_size = sizeof summary};
    accepted(candy_result_summary(result, &summary, &error));
    return alive;
}

static bool result(fuzz_input input) {
    candy_result *loaded;
    if (!accepted(candy_result_load(fuzz_file("result.json", input), &loaded, &error)))
        return false;
    REQUIRE(report(loaded) <= candy_result_lattices(loaded));
    candy_result_destroy(loaded);
    return true;
}

/* A slash is let through only in a fraction, so no file outside the scratch folder is named. */
static bool study_file(fuzz_input input) {
    for (size_t i = 0; i < input.size; i++) /* YAML can spell a slash as an escape */
        if (input.bytes[i] == '\\' ||
            (input.bytes[i] == '/' && !(i > 0 && isdigit((uint8_t)input.bytes[i - 1]))))
            return false;
    candy_sweep *sweep;
    if (!accepted(candy_sweep_open(fuzz_file("study.yaml", input), NULL, &sweep, &error)))
        return false;
    REQUIRE(candy_sweep_count(sweep) >= 1 && candy_sweep_count(sweep) <= CANDY_MAX_POINTS);
    candy_sweep_destroy(sweep);
    return true;
}

static bool duration(fuzz_input input) {
    double seconds;
    if (!cli_duration_parse(input.bytes, &seconds)) return false;
    REQUIRE(seconds >= 0);
    return true;
}

static candy_decision stop(void *user, const candy_progress *progress) {
    (void)user, (void)progress;
    return CANDY_STOP;
}

static candy_result *empty_result(uint32_t kind) {
    candy_study study = CANDY_STUDY_INIT;
    study.geometry = (candy_geometry)(kind % 3);
    study.dim = 1 + kind / 3;
    if (study.geometry != CANDY_SPREAD) study.start = CANDY_START_RANDOM;
    study.lattices = LATTICES;
    study.steps = 12;
    study.kappa = 2; /* so that they last */
    study.track = CANDY_TRACK_AVALANCHES * (kind % 2);
    for (uint32_t a = 0; a < study.dim && study.geometry != CANDY_SPREAD; a++) study.size[a] = 9;
    candy_result *empty;
    REQUIRE(accepted(candy_result_create(&study, &empty, &error)));
    return empty;
}

/* The input is a list of edits to a real checkpoint with a lattice in mid-flight: a byte that
 * picks the study, and then three for each edit, an offset and the byte to put there. */
static bool checkpoint(fuzz_input input) {
    static candy_input saved[CHECKPOINT_KINDS];
    const uint8_t *edits = (const uint8_t *)input.bytes;
    const uint32_t kind = edits[0] % CHECKPOINT_KINDS;
    const candy_range all = {0, LATTICES};
    candy_records_mark mark = {0};
    candy_run_options options = CANDY_RUN_OPTIONS_INIT;
    options.backend = CANDY_BACKEND_CPU;
    options.threads = 1;
    options.memory = 1 << 28;
    if (!saved[kind].bytes) {
        candy_result *begun = empty_result(kind);
        REQUIRE(accepted(candy_result_run(begun, 0, 1, &options, &error)));
        candy_run_options stopping = options;
        stopping.progress = stop;
        const candy_status status = candy_result_run(begun, 0, all.end, &stopping, &error);
        REQUIRE(status == CANDY_STOPPED || status == CANDY_OK);
        REQUIRE(accepted(candy_checkpoint_save("saved", begun, all, &mark, &error)));
        REQUIRE(accepted(candy_input_read(&saved[kind], "saved", UINT64_MAX, &error)));
        candy_result_destroy(begun);
    }

    const fuzz_input file = {malloc(saved[kind].size), saved[kind].size};
    memcpy(file.bytes, saved[kind].bytes, file.size);
    for (size_t i = 1; i + 2 < input.size; i += 3)
        file.bytes[(size_t)(edits[i] << 8 | edits[i + 1]) % file.size] = (char)edits[i + 2];
    const char *path = fuzz_file("checkpoint", file);
    free(file.bytes);

    candy_result *resumed = empty_result(kind);
    const bool good = accepted(candy_checkpoint_load(path, resumed, all, &mark, &error)) &&
                      candy_result_run(resumed, 0, all.end, &options, &error) == CANDY_OK;
    if (good) report(resumed); /* only the checksum vouches for its sums */
    candy_result_destroy(resumed);
    return good;
}

const fuzz_parser fuzz_parsers[] = {
    {"count", count},           {"weights", weights},
    {"arguments", arguments},   {"lattice-text", lattice},
    {"lattice-npy", lattice},   {"cells", cells},
    {"interval", interval},     {"shard", shard},
    {"settings", settings},     {"result", result},
    {"study-file", study_file}, {"duration", duration},
    {"checkpoint", checkpoint}, {0},
};
