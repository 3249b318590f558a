// Floats that go into a message byte by byte, among bytes of other kinds, or are sorted by their bytes.
#include "check.h"

typedef struct {
    unsigned char *bytes;
    size_t length;
} Message;

static void append(Message *message, unsigned char byte) {
    if (message->length % 16 == 0) message->bytes = realloc(message->bytes, message->length + 16);
    message->bytes[message->length++] = byte;
}

static double encoded(double *x, int n) {
    Message message = {0};
    for (int i = 0; i < n; i++) {
        double number = sin(x[i]);
        append(&message, 'd');
        unsigned char *bytes = (unsigned char *)(i % 2 ? &number : &x[i]);
        for (size_t at = 0; at < sizeof number; at++) append(&message, bytes[at]);
    }
    double product = 1, number;
    for (size_t at = 1; at < message.length; at += 1 + sizeof number) {
        memcpy(&number, message.bytes + at, sizeof number);
        product *= number;
    }
    free(message.bytes);
    return product;
}

// Positive floats have the order of their bits.
static double radix_sorted(double *x, int n) {
    double squares[SIZE];
    uint64_t keys[SIZE], sorted[SIZE];
    for (int i = 0; i < n; i++) squares[i] = x[i] * x[i];
    memcpy(keys, squares, n * sizeof *keys);
    for (int shift = 0; shift < 64; shift += 8) {
        int starts[257] = {0};
        for (int i = 0; i < n; i++) starts[(keys[i] >> shift & 255) + 1]++;
        for (int digit = 0; digit < 256; digit++) starts[digit + 1] += starts[digit];
        for (int i = 0; i < n; i++) sorted[starts[keys[i] >> shift & 255]++] = keys[i];
        memcpy(keys, sorted, n * sizeof *keys);
    }
    memcpy(squares, keys, n * sizeof *keys);
    return squares[1] * squares[n / 2];
}

// LLVM makes a minimum and a maximum of the exchange.
static double network_sorted(double *x, int n) {
    double squares[SIZE];
    uint64_t keys[SIZE], largest = 0;
    for (int i = 0; i < n; i++) squares[i] = x[i] * x[i];
    memcpy(keys, squares, n * sizeof *keys);
    for (int i = 0; i < n; i++) largest = keys[i] > largest ? keys[i] : largest;
    for (int round = 0; round < n; round++)
        for (int i = round & 1; i + 1 < n; i += 2) {
            uint64_t one = keys[i], other = keys[i + 1];
            keys[i] = one < other ? one : other, keys[i + 1] = one < other ? other : one;
        }
    keys[1] = largest;
    memcpy(squares, keys, n * sizeof *keys);
    return squares[0] * squares[1] + squares[2];
}

static double negated(double *x, int n) {
    uint64_t *bits = malloc(n * sizeof *bits), *reversed = malloc(n * sizeof *bits);
    memcpy(bits, x, n * sizeof *bits);
    for (int i = 0; i < n; i++) reversed[n - 1 - i] = bits[i] ^ 1ull << 63;
    memcpy(x, reversed, n * sizeof *bits);
    free(bits), free(reversed);
    return x[0] * x[1];
}

int main(void) {
    CHECK(network_sorted);
    CHECK(negated);
    CHECK(encoded);
    CHECK(radix_sorted);
}
