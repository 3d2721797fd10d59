// Random function bodies over the inputs a and b, from 0 to 11, that hand values of t to SINK.
#pragma once

#include <random>
#include <string>

namespace warplint::test {

class Generator {
public:
  static constexpr const char* kHelpers = R"(
    struct Pair { int first = 3; int second = 40; };
    SIDE static int least(int x, int y) { return x < y ? x : y; }
    SIDE static int twice(int v) { return v > 500 ? v : 2 * v; }
    SIDE static void bump(int& v, int by) { v += by; }
  )";

  explicit Generator(unsigned seed) : random_(seed) {}

  std::string body() {
    std::string text = expand("if (a < 0 || a > 11 || b < 0 || b > 11) return;\nint t = $n;\nint u = $n;\n");
    for (unsigned count = 1 + below(4); count > 0; --count) text += statement(2);
    return text + expand("if ($c) return;\nSINK(t);\n");
  }

private:
  unsigned below(unsigned limit) { return static_cast<unsigned>(random_() % limit); }
  std::string pick(std::initializer_list<const char*> options) {
    return options.begin()[below(static_cast<unsigned>(options.size()))];
  }

  /// Each $ is filled in turn, so that the result does not depend on the compiler's order of evaluation.
  std::string expand(const std::string& form, int depth = 0) {
    const std::string unique = std::to_string(++forms_);
    std::string text;
    for (std::size_t i = 0; i < form.size(); ++i) {
      if (form[i] != '$') {
        text += form[i];
        continue;
      }
      switch (form[++i]) {
      case 'v': text += pick({"t", "t", "u"}); break;
      case 'i': text += pick({"a", "b"}); break;
      case 's': text += std::to_string(1 + below(9)); break;
      case 'n': text += std::to_string(1 + below(300)); break;
      case 'r': text += pick({"<", "<=", ">", ">=", "==", "!="}); break;
      case 'u': text += unique; break;
      case 'c': text += condition(); break;
      case 'e': text += expression(); break;
      default: text += statement(depth - 1);
      }
    }
    return text;
  }

  std::string condition() {
    return expand(pick({"$i $r $s", "$i $r $s", "a $r b", "$i % 3 == 1", "$v $r $n", "a + b $r $s", "a * b $r $s * 4",
                        "($i $r $s && $i $r $s)", "($i $r $s || $v $r $n)", "(unsigned)($i - $s) < $s", "!($i & 2)"}));
  }
  std::string expression() {
    return expand(
        pick({"$n", "$v + $s", "$v * 2 % 1999", "$v / $s + 1", "($v + 31) / 32 * 32", "least($v, $n)", "($c ? $n : $v)",
              "$i * 32 + 1", "least($i * 40 + 1, $n)", "twice($v)", "(unsigned char)($v + 200)", "($i - $s) / 2 + 9",
              "($i - $s) % 3 + 3", "1 << $i", "$v >> 1", "$v & ~7", "(int)($v * 0.7F)", "$v | $i"}));
  }
  std::string statement(int depth) {
    if (depth == 0) return expand(pick({"$v = $e;\n", "$v = $e;\n", "$v += $s;\n", "$v++;\n"}));
    return expand(pick({"$v = $e;\n",
                        "if ($c) { $b}\n",
                        "if ($c) { $b} else { $b}\n",
                        "for (int i = 0; i < $s; ++i) { $b}\n",
                        "for (int i = 0; i < $i; ++i) { $b}\n",
                        "for (int i = $i; i < 20; i += $s) { $bSINK(t + i); }\n",
                        "for (int i = 64; i > $i; i /= 2) { SINK(i); $b}\n",
                        "for (int i = 0; i < 5; ++i) { if ($c) break; $b}\n",
                        "for (int i = 0; i < $i; ++i) { if (i == $s) continue; $b}\n",
                        "for (int i = 0; i < $i; ++i) { int w = t; t = u; u = w; }\n",
                        "for (unsigned char i = 250; i != $s; ++i) { ++t; }\n",
                        "{ int i = $i; do { $b} while (--i > 0); }\n",
                        "{ int i = 0; again$u: $bif (++i < $i) goto again$u; }\n",
                        "switch ($i) { case 1: $bbreak; case 2: $bdefault: $b}\n",
                        "bump($v, $s);\n",
                        "{ auto set = [](int& to, int from) { to = from; }; set($v, $e); }\n",
                        "{ auto old = [=] { return t; }; $bu = old(); }\n",
                        "{ int* p = $c ? &t : &u; *p = $n; }\n",
                        "{ int sizes[3] = {$n, $n, $n}; $v = sizes[$i % 3]; }\n",
                        "{ Pair pair; pair.first = $e; $v = pair.first + pair.second; }\n"}),
                  depth);
  }

  std::mt19937 random_;
  unsigned forms_ = 0;
};

} // namespace warplint::test
