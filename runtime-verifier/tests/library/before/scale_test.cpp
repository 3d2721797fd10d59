#include <vector>

void scale(std::vector<int>& values);

int main() {
  std::vector<int> values(1001, 21);
  scale(values);
  return values == std::vector<int>(1001, 42) ? 0 : 1;
}
