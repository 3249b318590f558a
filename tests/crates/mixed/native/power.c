#include "power.h"

double power(double x) {
    double product = 1;
    for (int i = 0; i < POWER; i++) product *= x;
    return product;
}
