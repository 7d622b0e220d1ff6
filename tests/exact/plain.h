// The automaton on a row of sites, written straight from its definition.
#ifndef CANDY_TESTS_EXACT_PLAIN_H
#define CANDY_TESTS_EXACT_PLAIN_H

#include <gmpxx.h>

#include <cstdint>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include <candy/exact.h>

namespace plain {

// A digit for each colour, and '?' for a site that is to be drawn.
using Row = std::string;
using Outcomes = std::vector<std::pair<Row, mpq_class>>;

struct Model {
    uint32_t kappa;
    std::vector<uint64_t> weights;

    mpq_class probability(size_t colour) const {
        mpq_class p(weights[colour], std::accumulate(weights.begin(), weights.end(), uint64_t{0}));
        p.canonicalize();
        return p;
    }

    // Replaces every site that lies in a chain by '?'.
    Row crush(const Row &row, bool ring = false) const {
        Row crushed = row;
        for (size_t x = 0; x + (ring ? 1 : kappa) <= row.size(); x++) {
            bool chain = true;
            for (size_t i = 1; i < kappa; i++) chain = chain && row[(x + i) % row.size()] == row[x];
            for (size_t i = 0; chain && i < kappa; i++) crushed[(x + i) % row.size()] = '?';
        }
        return crushed;
    }

    Outcomes draw(const Row &row) const {
        Outcomes all{{row, 1}};
        for (size_t x = 0; x < row.size(); x++) {
            if (row[x] != '?') continue;
            Outcomes more;
            for (size_t c = 0; c < weights.size(); c++) {
                const mpq_class p = probability(c);
                for (auto [next, chance] : all) {
                    next[x] = static_cast<char>('0' + c);
                    more.emplace_back(next, chance * p);
                }
            }
            all = std::move(more);
        }
        return all;
    }

    // For a candy_claim or a candy_study.
    template <class Request> Request into(Request request) const {
        request.kappa = kappa;
        request.colours = static_cast<uint32_t>(weights.size());
        std::copy(weights.begin(), weights.end(), request.weights);
        return request;
    }
};

inline Row digits(const uint8_t *values, size_t count) {
    Row row;
    for (size_t i = 0; i < count; i++) row += static_cast<char>('0' + values[i]);
    return row;
}

inline mpq_class exact(const candy_fraction &fraction) {
    return mpq_class(fraction.text);
}

} // namespace plain

#endif
