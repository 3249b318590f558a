// A thousand steps on a thousand cells, all taped.
enum { STRETCH = 1000 };
#include "heat.h"

struct shape shape(double scale) { return (struct shape){1000, 1000 * scale, 1000, 1000}; }
