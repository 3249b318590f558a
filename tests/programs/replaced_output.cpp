// Seeds pass from a block that the function frees to the one in its place, and the gradient comes back there.
// valgrind
#include <memory>
#include <vector>

#include "check.h"

using Vector = std::vector<double>;

static OUTLINED Vector squares(const Vector &x) {
    Vector y;
    for (double each : x) y.push_back(each * each);
    return y;
}

static void replace(const Vector *x, Vector *y) { *y = squares(*x); }

static void step_twice(Vector *x) {
    for (int i = 0; i < 2; i++) *x = squares(*x);
}

static void assign(double x, Vector *y) {
    const Vector computed{x, x * x};
    *y = computed;
}

static double append(Vector *history, double rate, int count) {
    for (int i = 0; i < count; i++) history->push_back(history->back() * rate);
    return history->back();
}

static void refill(Vector *y, double x) {
    y->clear();
    for (int i = 1; i < 4; i++) y->push_back(i * x);
}

struct Layer {
    int width;
    float gain;
    Vector weights;
};

struct Net {
    std::vector<Layer> layers;
    std::unique_ptr<Pair> last;
};

static void rebuild(Net *net) {
    Net next;
    for (const Layer &layer : net->layers) next.layers.push_back({layer.width, 2 * layer.gain, squares(layer.weights)});
    next.layers.push_back({1, 1, {net->last->first}});
    next.last = std::make_unique<Pair>(Pair{3 * net->last->second, net->last->first});
    *net = std::move(next);
}

static Vector with_dirty_capacity(Vector seeds) {
    const size_t size = seeds.size();
    seeds.resize(4, 1e6);
    seeds.resize(size);
    return seeds;
}

static void square(Vector *x) { *x = squares(*x); }

static void record(Vector *history) { history->push_back(history->back() * history->front()); }

// Each step has its own tape, and a later one frees a block that an earlier one has used.
template <void step(Vector *)> static Vector through_steps(Vector x, double seed_between) {
    Vector shadow(x.size());
    void *tapes[5];
    for (void *&tape : tapes) tape = __enzyme_augmentfwd((void *)step, &x, &shadow).tape;
    shadow.back() = 1;
    for (int i = 5; i--;) {
        __enzyme_reverse((void *)step, &x, &shadow, tapes[i]);
        shadow[0] += seed_between;
    }
    return shadow;
}

int main() {
    const Vector squared = through_steps<square>({1, 1}, 1), recorded_steps = through_steps<record>({2, 3}, 0);
    EXPECT(squared[0], 31), EXPECT(squared[1], 32);
    EXPECT(recorded_steps[0], 240), EXPECT(recorded_steps[1], 32), EXPECT(recorded_steps[2], 0);

    Vector x{2, 3}, dx(2), y(2), dy{1, 10};
    __enzyme_autodiff((void *)replace, &x, &dx, &y, &dy);
    EXPECT(dx[0], 4), EXPECT(dx[1], 60), EXPECT(dy[0], 0), EXPECT(dy[1], 0);

    // Seeds may come before the first half or after it.
    dx = {0, 0}, dy = {1, 0};
    Recorded recorded = __enzyme_augmentfwd((void *)replace, &x, &dx, &y, &dy);
    dy[1] = 2;
    __enzyme_reverse((void *)replace, &x, &dx, &y, &dy, recorded.tape);
    EXPECT(dx[0], 4), EXPECT(dx[1], 12);

    dx = {1, 2};
    __enzyme_autodiff((void *)step_twice, &x, &dx);
    EXPECT(x[1], 81), EXPECT(dx[0], 32), EXPECT(dx[1], 216);

    dy = {1, 1};
    EXPECT(__enzyme_autodiff((void *)assign, 3.0, &y, &dy), 7);

    for (int count : {2, 6}) {
        Vector history = with_dirty_capacity({3}), shadow = with_dirty_capacity({5});
        EXPECT(__enzyme_autodiff((void *)append, &history, &shadow, 2.0, count), 3 * count * pow(2, count - 1));
        EXPECT(shadow[0], 5 + pow(2, count)), EXPECT(shadow[1], 0), EXPECT(shadow.size(), count + 1);
    }

    y = with_dirty_capacity({0, 0}), dy = with_dirty_capacity({1, 10});
    EXPECT(__enzyme_autodiff((void *)refill, &y, &dy, 2.0), 21);

    Net net{{{2, 1, {2, 3}}, {1, 1, {4}}}, std::make_unique<Pair>(Pair{5, 6})};
    Net shadow{{{2, 1, {1, 10}}, {1, 3, {2}}}, std::make_unique<Pair>(Pair{1, 7})};
    __enzyme_autodiff((void *)rebuild, &net, &shadow);
    EXPECT(shadow.layers[0].weights[0], 4), EXPECT(shadow.layers[0].weights[1], 60), EXPECT(shadow.layers[0].gain, 2);
    EXPECT(shadow.layers[1].weights[0], 16), EXPECT(shadow.layers[1].gain, 6), EXPECT(shadow.layers[1].width, 1);
    EXPECT(shadow.layers[2].weights[0], 0), EXPECT(shadow.last->first, 7), EXPECT(shadow.last->second, 3);
}
