// Floats that go into a message byte by byte, among bytes of other kinds.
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
        for (size_t at = 0; at < sizeof number; at++) append(&message, ((unsigned char *)&number)[at]);
    }
    double product = 1, number;
    for (size_t at = 1; at < message.length; at += 1 + sizeof number) {
        memcpy(&number, message.bytes + at, sizeof number);
        product *= number;
    }
    free(message.bytes);
    return product;
}

int main(void) { CHECK(encoded); }
