// Structs of mixed members: in memory, in registers, passed and returned by value.
#include "check.h"

typedef struct {
    char tag;
    float weight;
    double position[3];
    int uses;
    double *source;
} Body;

static OUTLINED Body moved(Body body, double step) {
    for (int i = 0; i < 3; i++) body.position[i] += step * body.weight * *body.source;
    body.uses++;
    return body;
}

static double large_by_value(double *x, int n) {
    Body bodies[2] = {{'a', 0.5f, {x[0], x[1], x[2]}, 1, x + 3}, {'b', 2, {x[5], 1, x[0]}, 0, x + 4}};
    for (int i = 0; i < n; i++) bodies[i % 2] = moved(bodies[(i + 1) % 2], x[i]);
    return bodies[0].position[1] * bodies[1].position[2] * bodies[1].uses;
}

static OUTLINED Pair times(Pair a, Pair b) {
    return (Pair){a.first * b.first - a.second * b.second, a.first * b.second + a.second * b.first};
}

static double small_by_value(double *x, int n) {
    Pair z = {1, 0};
    for (int i = 0; i + 1 < n; i++) z = times(z, (Pair){x[i], x[i + 1]});
    return z.first - 3 * z.second;
}

typedef struct {
    int count;
    double *values;
} Span;

static void squares(const Span *in, Span *out) {
    for (int i = 0; i < in->count; i++) out->values[i] = in->values[i] * in->values[i];
}

// The shadows' integers hold nonsense, and must be neither read nor changed.
static void pointers_in_shadows(void) {
    double x[2] = {2, 3}, dx[2] = {1, 1}, y[2], dy[2] = {10, 100};
    Span in = {2, x}, d_in = {-7, dx}, out = {2, y}, d_out = {-7, dy};
    __enzyme_autodiff(squares, &in, &d_in, &out, &d_out);
    EXPECT(dx[0], 41);
    EXPECT(dx[1], 601);
    EXPECT(dy[0] + dy[1], 0);
    EXPECT(y[1], 9);
    EXPECT(d_in.count, -7);
}

int main(void) {
    CHECK(large_by_value);
    CHECK(small_by_value);
    pointers_in_shadows();
}
