// Nothing names the type of these records, and sorting makes their members look like the list's links.
// warning: their unused members may get wrong derivatives
#include <list>

#include "check.h"

struct Base {
    double key;
};

struct Record : Base {
    double others[3];
};

static double smallest(std::list<Record> *all) {
    all->front() = all->back();
    all->sort([](const Base &one, const Base &other) { return one.key < other.key; });
    return static_cast<const Base &>(all->front()).key;
}

int main() {
    std::list<Record> all(3), shadow(3);
    Base &last = shadow.back();
    all.back().key = 1;
    all.front().key = 2;
    std::next(all.begin())->key = 5;
    __enzyme_autodiff((void *)smallest, &all, &shadow);
    EXPECT(last.key, 1);
}
