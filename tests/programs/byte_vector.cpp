// When a vector of bytes grows, its new end is known only by its distance from the old start.
// flags: -std=c++20
#include <array>
#include <bit>
#include <vector>

#include "check.h"

static double serialised(double *x, int n) {
    std::vector<unsigned char> message;
    for (int i = 0; i < n; i++) {
        message.push_back('d');
        for (auto byte : std::bit_cast<std::array<unsigned char, 8>>(x[i])) message.push_back(byte);
    }
    double sum = 0, number;
    for (int i = 0; i < n; i++) memcpy(&number, &message[9 * i + 1], 8), sum += number * number;
    return sum;
}

int main() { CHECK(serialised); }
