#pragma once

#include <memory>
#include <optional>

#include "base/integers.h"

namespace windowcli {

// A sum with no rounding and no limit, so that the order of its terms cannot change a digit.
// A sign of -1 takes a term back.
class ExactSum {
 public:
  void add(Int128 term, int sign = 1) {
    Int128 sum = 0;
    if (__builtin_add_overflow(small_, sign < 0 ? -term : term, &sum)) [[unlikely]]
      return add_large(term, 1, sign);
    small_ = sum;
  }
  void add(int64_t term, int sign = 1) { add(Int128{term}, sign); }
  void add(double term, int sign = 1);

  void add_square(int64_t root, int sign = 1) { add(Int128{root} * root, sign); }
  void add_square(Int128 root, int sign = 1) {
    if (fits<int64_t>(root)) return add_square(static_cast<int64_t>(root), sign);
    add_large(root, root, sign);
  }
  void add_square(double root, int sign = 1);

  void merge(const ExactSum& other) {
    add(other.small_);
    if (other.large_) merge_large(other);
  }

  // For a sum of integers. Nothing if it has more than 38 digits.
  std::optional<Int128> whole() const;
  // The double nearest to sum / (count * 10^scale).
  double mean(int64_t count, int scale) const;

  struct Spread {
    int64_t count;
    int scale;
    bool of_sample;
    bool is_root;  // the standard deviation, not the variance
  };
  // The nearest double, given the sum of the squares of the same terms.
  double spread(const ExactSum& squares, const Spread& kind) const;

 private:
  struct Large;
  struct Free {
    void operator()(Large* large) const;
  };

  void add_large(Int128 factor, Int128 other_factor, int sign);
  void merge_large(const ExactSum& other);
  Large& large();
  Large total() const;

  Int128 small_ = 0;
  std::unique_ptr<Large, Free> large_;  // whatever does not fit small_
};

}  // namespace windowcli
