// Blocks that lead to their own kind are matched by place, and so are records whose types are blurred.
// valgrind
// may warn: their seeds go by place, not by key
#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "check.h"

struct Tree {
    double value;
    std::vector<Tree> children;
};

static Tree scaled(const Tree &tree, double by) {
    Tree result{tree.value * by, {}};
    for (const Tree &child : tree.children) result.children.push_back(scaled(child, by));
    return result;
}

static void scale(Tree *tree) { *tree = scaled(*tree, tree->value); }

static void refill(std::map<int, double> *y, double x) {
    y->clear();
    for (int i = 0; i < 2; i++) (*y)[i] = (i + 1) * x;
}

struct Particle {
    double place[3], mass;
    int steps;
};

static void advance(std::shared_ptr<std::vector<Particle>> *all) {
    auto next = std::make_shared<std::vector<Particle>>(**all);
    for (Particle &particle : *next) {
        for (int i = 0; i < 3; i++) particle.place[i] *= particle.mass;
        particle.steps++;
    }
    *all = next;
}

static void doubled(std::vector<double> *x) {
    for (double &each : *x) each *= 2;
}

// No call of this may be guessed at in `stepped`, where it would blur the floats.
static void count(std::vector<std::vector<float>> *rows) { rows->push_back({rows->back()[0] * 2}); }
void (*unrelated)(std::vector<std::vector<float>> *) = count;

static void stepped(std::vector<double> *x) {
    std::function<void(std::vector<double> *)> step = doubled;
    for (int i = 0; i < 2; i++) {
        std::vector<double> next = *x;
        step(&next);
        *x = std::move(next);
    }
}

int main() {
    Tree tree{2, {{3, {{5}}}}}, d_tree{0, {{0, {{1}}}}};
    __enzyme_autodiff((void *)scale, &tree, &d_tree);
    EXPECT(d_tree.value, 5), EXPECT(d_tree.children[0].children[0].value, 2);

    std::map<int, double> y{{0, 0}, {1, 0}}, dy{{0, 1}, {1, 10}};
    EXPECT(__enzyme_autodiff((void *)refill, &y, &dy, 3.0), 21);

    auto all = std::make_shared<std::vector<Particle>>(1, Particle{{1, 2, 3}, 2});
    auto shadow = std::make_shared<std::vector<Particle>>(1);
    for (double &seed : (*shadow)[0].place) seed = 1;
    __enzyme_autodiff((void *)advance, &all, &shadow);
    EXPECT((*shadow)[0].place[2], 2), EXPECT((*shadow)[0].mass, 6), EXPECT(shadow.use_count(), 1);

    std::vector<double> x{1}, dx{1};
    __enzyme_autodiff((void *)stepped, &x, &dx);
    EXPECT(dx[0], 4);
}
