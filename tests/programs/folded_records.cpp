// A walk through one member array must not give its type to the rest of a record that is copied whole.
#include <algorithm>
#include <vector>

#include "check.h"

struct Cell {
    long ids[5];
    double weights[4];
    long keys[4];
};

// The weights show only from the end of the vector.
static double last_weight(std::vector<Cell> &from, std::vector<Cell> &to, int n) {
    std::make_heap(to[0].keys, to[0].keys + n);
    std::copy(from.begin(), from.end(), to.begin());
    return 2 * to.back().weights[n - 1];
}

static double reversed_weight(std::vector<Cell> &from, std::vector<Cell> &to, int n) {
    for (Cell &cell : from) std::reverse(cell.weights, cell.weights + n);
    return last_weight(from, to, n);
}

struct Part {
    float axis[3];
    int kind;
    double mass;
};

struct Body {
    Part parts[5];
    double energies[4];
    float moments[5];
};

// clang's metadata for the exchanges has no type for the axis.
static void mirrored(Body &from, Body &to, int n) {
    Body copy = from;
    std::reverse(copy.parts, copy.parts + n);
    to = copy;
}

int main() {
    std::vector<Cell> from(3), to(3), d_from(3), d_to(3);
    from[2].weights[0] = from[2].weights[2] = 5, d_from[2].weights[0] = 3, d_from[2].weights[2] = 1;
    EXPECT(__enzyme_fwddiff((void *)last_weight, &from, &d_from, &to, &d_to, 3), 2);
    EXPECT(__enzyme_fwddiff((void *)reversed_weight, &from, &d_from, &to, &d_to, 3), 6);

    Body body{}, image{}, d_body{}, d_image{};
    d_image.parts[2].axis[1] = 1, d_body.parts[0].axis[1] = 10, d_image.moments[3] = 4, d_body.moments[3] = 10;
    __enzyme_autodiff((void *)mirrored, &body, &d_body, &image, &d_image, 3);
    EXPECT(d_body.parts[0].axis[1], 11);
    EXPECT(d_body.moments[3], 14);
}
