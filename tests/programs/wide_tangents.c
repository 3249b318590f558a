// Lanes that share their partial derivatives and are packed into vectors give what each gives alone.
// flags: -fassociative-math -freciprocal-math -fno-signed-zeros -fno-trapping-math -fno-math-errno
#include "check.h"

enum { WIDTH = 11 };

static void orbit(const double *p, double *y, int n) {
    double x = p[0], u = p[1];
    for (int i = 0; i < n; i++) {
        double pull = p[2] / (x * x + 1), drag = u > 0 ? u * p[3] : -u * u * p[3];
        for (int k = 0; k < i; k++) y[k] -= (x - 3 * x * pull) / p[4] * y[k];
        u += 0.1 * (-pull * x - drag - p[5]), x += 0.1 * u, y[i] = x * u;
    }
}

int main(void) {
    // The first seeds are constants, most of them zero.
    double seeds[WIDTH][SIZE] = {{1}, {0, 1}, {0, 0, 1}, {[3] = 1}, {[4] = 1}, {[5] = 1}}, wide[WIDTH][SIZE], y[SIZE];
    for (int lane = SIZE; lane < WIDTH; lane++)
        for (int i = 0; i < SIZE; i++) seeds[lane][i] = sin(lane * i + 1);
    __enzyme_fwddiff(orbit, enzyme_width, WIDTH, enzyme_dupv, sizeof y, START, seeds, enzyme_dupv, sizeof y, y, wide, SIZE);
    double weights[WIDTH][SIZE], gradients[WIDTH][SIZE] = {0};
    memcpy(weights, seeds, sizeof seeds);
    __enzyme_autodiff(orbit, enzyme_width, WIDTH, enzyme_dupv, sizeof y, START, gradients, enzyme_dupv, sizeof y, y, weights, SIZE);

    for (int lane = 0; lane < WIDTH; lane++) {
        double tangent[SIZE], gradient[SIZE] = {0};
        __enzyme_fwddiff(orbit, START, seeds[lane], y, tangent, SIZE);
        for (int i = 0; i < SIZE; i++) EXPECT(wide[lane][i], tangent[i]);
        __enzyme_autodiff(orbit, START, gradient, y, seeds[lane], SIZE);
        for (int i = 0; i < SIZE; i++) EXPECT(gradients[lane][i], gradient[i]);
    }
}
