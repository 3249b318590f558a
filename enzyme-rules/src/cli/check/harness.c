// Compares a function's derivatives with finite differences, and times them. It writes its figures to the
// file that its argument names, a line for each, and leaves judging them to its caller.
//
// What is differentiated is one number: the result, plus a fixed random multiple of each float that the
// function changes in a varied array.
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

typedef long double number;

struct argument {
    size_t size;
    number (*get)(const void *, long);
    void (*set)(void *, long, number);
    bool is_integer, is_array, is_varied;
    double low, high;
    long given;
    const double *list;

    long length;
    bool is_written;
    char *fence;
    void *memory, *shadow, *start;
    double *weights, *direction, *gradient;
};

#define ACCESSORS(k, type)                                                        \
    static number get_##k(const void *at, long i) { return ((type *)at)[i]; }     \
    static void set_##k(void *at, long i, number x) { ((type *)at)[i] = (type)x; }

#include "subject.h"

#define COUNT (sizeof arguments / sizeof *arguments)
#define EACH(a) for (struct argument *a = arguments; a < arguments + COUNT; a++)
#define VARIED(a) EACH(a) if (a->is_varied)
#define ELEMENTS(a, i) for (long i = 0; i < a->length; i++)

enum { LONGEST = 1 << 24, MOST_ENTRIES = 200, SECONDS_FOR_ENTRIES = 5, HALVINGS = 24 };
enum { VALUES, WEIGHTS, DIRECTION };

static FILE *figures;

static void stop(const char *why) {
    fprintf(figures, "stop %s\n", why);
    _exit(1);
}

static void time_is_up(int signal) {
    static const char line[] = "stop time\n";
    write(fileno(figures), line, sizeof line - 1);
    _exit(1);
}

static void *zeros(long count, size_t size) {
    void *memory = calloc(count, size);
    if (!memory) stop("memory");
    return memory;
}

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + 1e-9 * now.tv_nsec;
}

// In [0, 1), and the same whatever the array's length. The mixing is SplitMix64's.
static double noise(const struct argument *a, long i, int use) {
    uint64_t bits = (((uint64_t)SEED * 4 + use) * 1021 + (a - arguments)) * LONGEST + i + 1;
    bits *= 0x9E3779B97F4A7C15u;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBu;
    return ((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

// Each array ends at memory that may not be touched.
static void fill(void) {
    EACH(a) {
        a->memory = a->fence - a->length * a->size;
        ELEMENTS(a, i) {
            number x = a->given ? a->list[i % a->given] : a->low + (a->high - a->low + a->is_integer) * noise(a, i, VALUES);
            a->set(a->memory, i, a->is_integer ? floorl(x) : x);
        }
    }
}

static void leave_quietly(int signal) { _exit(1); }

// Whether the function returns, with arrays of the present lengths.
static bool survives(void) {
    pid_t child = fork();
    if (child < 0) stop("memory");
    if (child == 0) {
        dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
        int signals[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGTRAP, SIGALRM};
        for (int i = 0; i < sizeof signals / sizeof *signals; i++) signal(signals[i], leave_quietly);
        alarm(TIME_LIMIT);
        fill();
        call_checked_function();
        _exit(42);
    }
    int status;
    return waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 42;
}

// An array is as long as it must be for the function not to touch its fence.
static void find_lengths(void) {
    EACH(a) {
        size_t bytes = (size_t)LONGEST * a->size;
        char *region = mmap(NULL, 4 * bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (region == MAP_FAILED || mprotect(region, bytes, PROT_READ | PROT_WRITE)) stop("memory");
        a->fence = region + bytes;
    }
    for (long length = 256;; length *= 16) {
        if (length > LONGEST) stop("crash");
        EACH(a) a->length = a->is_array ? length : 1;
        if (survives()) break;
    }
    EACH(a) {
        long too_short = 0, enough = a->length;
        while (enough - too_short > 1) {
            a->length = (too_short + enough) / 2;
            *(survives() ? &enough : &too_short) = a->length;
        }
        a->length = enough;
        fprintf(figures, "length %ld\n", a->length);
    }
    EACH(a) if (a->given > 1 && a->given < a->length) stop("short");
}

static void reset(void) {
    EACH(a) memcpy(a->memory, a->start, a->length * a->size);
}

// The number that is differentiated, `step` along the direction. `size` gets the size of its terms.
static number objective(number step, number *size) {
    reset();
    VARIED(a) ELEMENTS(a, i) if (a->direction[i]) a->set(a->memory, i, a->get(a->start, i) + step * a->direction[i]);
    number sum = call_checked_function();
    *size = fabsl(sum);
    VARIED(a) if (a->is_written) ELEMENTS(a, i) if (a->weights[i]) {
        number term = a->weights[i] * a->get(a->memory, i);
        sum += term, *size += fabsl(term);
    }
    return sum;
}

static void find_outputs(void) {
    fill();
    EACH(a) {
        a->start = memcpy(zeros(a->length, a->size), a->memory, a->length * a->size);
        a->shadow = zeros(a->length, a->size);
        a->weights = zeros(a->length, sizeof(double));
        a->direction = zeros(a->length, sizeof(double));
        a->gradient = zeros(a->length, sizeof(double));
    }
    call_checked_function();
    long outputs = 0;
    EACH(a) ELEMENTS(a, i) if (a->get(a->memory, i) != a->get(a->start, i)) {
        a->is_written = true;
        if (a->is_varied) a->weights[i] = 0.5 + noise(a, i, WEIGHTS), outputs++;
    }
    number size, value = objective(0, &size);
    fprintf(figures, "value %.17g %ld\n", (double)value, outputs);
    if (!isfinite((double)value)) stop("infinite");
    // Threads may add in another order, which changes only the last digits.
    if (!(fabsl(objective(0, &size) - value) <= 1000 * EPSILON * size)) stop("state");
}

static void find_gradient(void) {
    reset();
    VARIED(a) ELEMENTS(a, i) a->set(a->shadow, i, a->weights[i]);
    call_checked_reverse();
    VARIED(a) ELEMENTS(a, i) a->gradient[i] = a->get(a->shadow, i);
}

static number tangent(void) {
    reset();
    VARIED(a) ELEMENTS(a, i) a->set(a->shadow, i, a->direction[i]);
    number sum = call_checked_forward();
    VARIED(a) ELEMENTS(a, i) if (a->weights[i]) sum += a->weights[i] * a->get(a->shadow, i);
    return sum;
}

// Central differences with one Richardson step, at ever smaller steps. The estimate that differs least from the two
// before it wins. Once one is good, errors that grow again mean that rounding has taken over.
static number difference(number *error) {
    number best = NAN, central = NAN, last = NAN, change = NAN, step = 1. / 16;
    *error = INFINITY;
    for (int k = 0; k < HALVINGS && step > 64 * EPSILON; k++, step /= 2) {
        number above, below, slope = (objective(step, &above) - objective(-step, &below)) / (2 * step);
        number estimate = (4 * slope - central) / 3, new_change = fabsl(estimate - last);
        number bound = (change + new_change) + EPSILON * (above + below) / step;
        central = slope, last = estimate, change = new_change;
        if (bound < *error) best = estimate, *error = bound;
        else if (*error <= 1e-3 * fabsl(best) && !(bound < 2 * *error)) break;
    }
    return best;
}

// A power of two near the size of an entry, so that steps are relative and exact.
static double scale(const struct argument *a, long i) {
    double x = a->get(a->start, i);
    return x ? ldexp(1, ilogb(x)) : 1;
}

static void compare(long argument, long index, number reverse, number unit) {
    number error, slope = difference(&error);
    fprintf(figures, "entry %ld %ld %.17g %.17g %.17g %.17g\n", argument, index, (double)reverse,
            (double)(tangent() / unit), (double)(slope / unit), (double)(error / unit));
}

// The arguments take turns, and a stride that is a large prime scatters the entries over each.
static void compare_entries(void) {
    double end = seconds() + SECONDS_FOR_ENTRIES;
    for (long turn = 0, done = 0; turn < MOST_ENTRIES && done < MOST_ENTRIES && (!turn || seconds() < end); turn++)
        VARIED(a) if (turn < a->length) {
            long i = (a->length - 1 + turn * 2654435761L) % a->length;
            a->direction[i] = scale(a, i);
            compare(a - arguments, i, a->gradient[i], a->direction[i]);
            a->direction[i] = 0, done++;
        }
}

// One random direction takes in the entries that have not had a turn.
static void compare_direction(void) {
    number product = 0;
    VARIED(a) ELEMENTS(a, i) {
        a->direction[i] = scale(a, i) * (1 + floor(8 * noise(a, i, DIRECTION))) / 8;
        product += a->direction[i] * (number)a->gradient[i];
    }
    compare(-1, 0, product, 1);
}

// The least time for one call, among several batches.
static double time_of(number (*call)(void)) {
    double best = INFINITY, end = seconds() + 0.2;
    for (long calls = 1, batches = 0; batches < 3 || seconds() < end; batches++) {
        double start = seconds();
        for (long i = 0; i < calls; i++) {
            EACH(a) if (a->is_written) memcpy(a->memory, a->start, a->length * a->size);
            call();
        }
        double taken = seconds() - start;
        best = fmin(best, taken / calls);
        if (taken < 1e-3) calls *= 2;
    }
    return best;
}

int main(int count, char **words) {
    if (count != 2 || !(figures = fopen(words[1], "w"))) return 1;
    setvbuf(figures, NULL, _IONBF, 0);
    signal(SIGALRM, time_is_up);
    alarm(TIME_LIMIT);
    find_lengths();
    find_outputs();
    find_gradient();
    compare_entries();
    compare_direction();
    reset();
    fprintf(figures, "time %g", time_of(call_checked_function));
    // Zeros stay zero from call to call, where other values might shrink to subnormal numbers.
    EACH(a) memset(a->shadow, 0, a->length * a->size);
    fprintf(figures, " %g", time_of(call_checked_forward));
    fprintf(figures, " %g\n", time_of(call_checked_reverse));
    return 0;
}
