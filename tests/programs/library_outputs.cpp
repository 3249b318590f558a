// The caller can use the shadow of a container that the function fills.
// may warn: may be freed
#include <map>
#include <memory>
#include <thread>
#include <vector>

#include "check.h"

struct Step {
    double size;
    int order;
};

struct Results {
    std::shared_ptr<double> shared, again;
    std::map<int, double> numbered;
    Step steps[3];
};

static void fill(Results *out, double x) {
    out->again = out->shared = std::make_shared<double>(x * x);
    for (int i = 0; i < 3; i++) out->numbered[i] = i * x;
    Step steps[3];
    for (int i = 0; i < 3; i++) steps[(i + int(x)) % 3] = {i * x, i + 5};
    memcpy(out->steps, steps, sizeof steps);
}

struct Particle {
    float a, b;
    double mass;
    int steps;
    float c;
};

static double advance(std::vector<Particle> *particles, double x) {
    auto next = *particles;
    for (auto &it : next) it.a *= x, it.b *= x, it.mass *= x, it.c *= x, it.steps++;
    *particles = next;
    double sum = 0;
    for (auto &it : *particles) sum += it.a * it.mass + it.b * it.c;
    return sum;
}

int main() {
    // Once there has been a thread, counts are atomic.
    for (int round = 0; round < 2; round++, std::thread([] {}).join()) {
        Results results, tangents;
        __enzyme_fwddiff((void *)fill, &results, &tangents, 2.0, 1.0);
        EXPECT(*tangents.shared, 4);
        EXPECT(tangents.shared.use_count(), 2);
        EXPECT(tangents.numbered.at(2), 2);
        EXPECT(tangents.steps[1].size * tangents.steps[1].order, 2 * 7);
    }
    std::vector<Particle> particles(6, {1, 1, 1, 1, 1}), seeds(6);
    seeds[5] = {1, 0, 10, 0, 100};
    EXPECT(__enzyme_autodiff((void *)advance, &particles, &seeds, 2.0), 48 + 111);
    EXPECT(seeds[0].mass, 4);
    EXPECT(seeds[5].a + seeds[5].b + seeds[5].mass + seeds[5].c, 6 + 4 + 24 + 204);
}
