#include <algorithm>
#include <any>
#include <array>
#include <deque>
#include <list>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <queue>
#include <string>
#include <tuple>
#include <unordered_map>
#include <variant>
#include <vector>

#define NOINLINE __attribute__((noinline))
// As in check.c.
enum { INPUTS = 6, OUTPUTS = 3 };
