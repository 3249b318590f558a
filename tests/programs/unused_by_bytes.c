// With a stride in bytes, every member of these records looks like the one that is used.
// warning: their unused members may get wrong derivatives
#include "check.h"

static double shifted_down(char *records, long stride) {
    double key;
    memmove(records + stride, records + 2 * stride, stride);
    memcpy(&key, records + stride, sizeof key);
    return 3 * key;
}

int main(void) {
    char *records = calloc(3, 16), *shadow = calloc(3, 16);
    __enzyme_autodiff((void *)shifted_down, records, shadow, 16L);
    double gradient;
    memcpy(&gradient, shadow + 32, sizeof gradient);
    EXPECT(gradient, 3);
}
