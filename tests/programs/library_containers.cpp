// The containers whose links are rewired by functions that a module only declares.
// valgrind
#include <deque>
#include <list>
#include <map>
#include <queue>
#include <set>
#include <unordered_map>

#include "check.h"

// Enough changes to meet every case of rebalancing. The real library then goes on with the same tree.
static double trees(double *x, int n) {
    std::multimap<int, double> terms;
    unsigned state = 1;
    for (int i = 0; i < 400; i++) {
        state = state * 1664525 + 1013904223;
        auto found = terms.lower_bound(state >> 26);
        if (i % 100 > 45 && found != terms.end())
            terms.erase(found);
        else
            terms.emplace(state >> 26, x[i % n] * (found == terms.begin() ? 1 : cos(std::prev(found)->second)));
    }
    const std::set<double> sorted(x, x + n);
    double sum = *sorted.rbegin() * *std::next(sorted.begin());
    for (auto [key, value] : terms) sum = sum * 0.9 + sin(key + value);
    return sum;
}

static double lists(double *x, int n) {
    std::list<double> first(x, x + n), second, empty;
    first.sort();
    second.splice(second.end(), first, std::next(first.begin(), 2), first.end());
    second.reverse();
    second.pop_front();
    first.swap(second);
    second.swap(empty);
    double sum = 0;
    for (double value : first) sum = sin(sum + value);
    for (double value : empty) sum *= value;
    return sum;
}

static double queues(double *x, int n) {
    std::deque<double> line;
    std::priority_queue<double> heap(x, x + n);
    std::unordered_map<int, double> bins;
    for (int i = 0; i < 100; i++) line.push_front(x[i % n] * heap.top());
    for (int i = 0; i < 40; i++, line.pop_back()) bins[i * i % 31] += line.back();
    heap.pop();
    bins.erase(1);
    double sum = 0;
    for (auto [key, value] : bins) sum += sin(key * value / 10) * heap.top();
    return sum;
}

int main() {
    CHECK(trees);
    CHECK(lists);
    CHECK(queues);
}
