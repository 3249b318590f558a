// The caller's records hold numbers or pointers, and are copied whole.
#include "check.h"

typedef struct {
    long is_link;
    union {
        double number;
        double *link;
    };
} Either;

static double get(const Either *either) { return either->is_link ? *either->link : either->number; }

static OUTLINED void reverse(Either *to, const Either *from, int n) {
    for (int i = 0; i < n; i++) to[i] = from[n - 1 - i];
}

static double mirrored(Either *in, Either *out, int n) {
    Either own[3];
    memcpy(own, in, n * sizeof *in);
    reverse(out, own, n);
    double product = 1;
    for (int i = 0; i < n; i++) product *= get(out + i) * get(own + i);
    return product;
}

int main(void) {
    double far = 2, d_far = 0;
    Either in[3] = {{0, {3}}, {1, {.link = &far}}, {0, {5}}}, out[3];
    // An earlier gradient is added to, and the last number of `out` has a seed.
    Either d_in[3] = {{0, {0.5}}, {1, {.link = &d_far}}, {0, {0}}}, d_out[3] = {{0}, {0}, {0, {7}}};
    __enzyme_autodiff((void *)mirrored, in, d_in, out, d_out, 3);
    EXPECT(d_in[0].number, 0.5 + 600 + 7);
    EXPECT(d_far, 900);
    EXPECT(d_in[2].number, 360);
    EXPECT(d_in[1].link == &d_far && d_out[1].link == &d_far, 1);
    EXPECT(d_out[2].number, 0);
}
