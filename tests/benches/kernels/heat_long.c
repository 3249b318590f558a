// A hundred times the steps of heat.c, with checkpoints. Enzyme has none, and tapes them all.
#ifndef ENZYME
#define OPTIONS enzyme_checkpoint, 64 << 20,
#endif
enum { STRETCH = 300 };
#include "heat.h"

struct shape shape(double scale) { return (struct shape){1000, 100000 * scale, 1000, 1000}; }
