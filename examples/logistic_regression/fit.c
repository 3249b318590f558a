// Fits a logistic regression by gradient descent. The loss calls OpenBLAS, and so will its gradient.
#include <cblas.h>
#include <enzyme_rules.h>
#include <math.h>
#include <stdio.h>

enum { SAMPLES = 200, FEATURES = 3 };

static double loss(const double *weights, const double *features, const double *labels) {
    double scores[SAMPLES], sum = 0;
    cblas_dgemv(CblasRowMajor, CblasNoTrans, SAMPLES, FEATURES, 1, features, FEATURES, weights, 1, 0, scores, 1);
    for (int i = 0; i < SAMPLES; i++) sum += log1p(exp(scores[i]));
    return (sum - cblas_ddot(SAMPLES, labels, 1, scores, 1)) / SAMPLES;
}

// Adds the gradient to `gradient`, and returns the loss.
static double loss_and_gradient(const double *weights, double *gradient, const double *features, const double *labels) {
    return __enzyme_autodiff(loss, enzyme_primal_return, enzyme_dup, weights, gradient, enzyme_const, features,
                             enzyme_const, labels);
}

int main(void) {
    // Each label is the probability that the true weights give, so the fit must find those weights.
    const double truth[FEATURES] = {1.5, -2, 0.5};
    double features[SAMPLES * FEATURES], labels[SAMPLES], weights[FEATURES] = {0};
    for (int i = 0; i < SAMPLES * FEATURES; i++) features[i] = sin(1.0 * i * i);
    for (int i = 0; i < SAMPLES; i++) labels[i] = 1 / (1 + exp(-cblas_ddot(FEATURES, features + i * FEATURES, 1, truth, 1)));

    for (int step = 0; step <= 200; step++) {
        double gradient[FEATURES] = {0};
        double value = loss_and_gradient(weights, gradient, features, labels);
        if (step % 40 == 0) printf("step %3d  loss %.6f  |gradient| %.1e\n", step, value, cblas_dnrm2(FEATURES, gradient, 1));
        cblas_daxpy(FEATURES, -5, gradient, 1, weights, 1);
    }

    int wrong = 0;
    for (int j = 0; j < FEATURES; j++) {
        printf("weight %d  fitted %9.6f  true %9.6f\n", j, weights[j], truth[j]);
        wrong |= !(fabs(weights[j] - truth[j]) < 1e-6);
    }
    return wrong;
}
