// Aggregates made of counts and exact sums. All of them can retract a row.
#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <array>
#include <cmath>

#include "aggregate/definition.h"
#include "aggregate/exact_sum.h"
#include "aggregate/functions.h"

namespace windowcli {
namespace {

struct Count {
  int64_t rows = 0;

  void add(const Sample<AnyType>& /*sample*/) { ++rows; }
  void retract(const Sample<AnyType>& /*sample*/) { --rows; }
  void merge(const Count& other) { rows += other.rows; }
  void finish(const Result& result) const { result.set(rows); }
};

struct CountIf : Count {
  void add(const Sample<int64_t>& sample) { rows += sample.value; }
  void retract(const Sample<int64_t>& sample) { rows -= sample.value; }
};

// The sum or the mean of numbers of any one type.
struct Total {
  ExactSum sum;
  int64_t count = 0;

  template <class T>
  void change(T value, int sign) {
    sum.add(value, sign);
    count += sign;
  }
  void merge(const Total& other) {
    sum.merge(other.sum);
    count += other.count;
  }

  void finish(const Result& result) const {
    const Type& type = result.call.types[0];
    if (count == 0) return result.set_null();
    if (result.call.function->gives == AggregateFunction::Gives::Double)
      return result.set(sum.mean(count, type.scale));
    if (type.kind == Kind::Double) {
      const double total = sum.mean(1, 0);
      if (std::isinf(total) && std::isfinite(sum.mean(count, 0))) fail(result);
      return result.set(total);
    }
    const std::optional<Int128> total = sum.whole();
    if (!total) fail(result);
    if (type.kind == Kind::Decimal) return result.set(*total);
    if (!fits<int64_t>(*total)) fail_overflow(result.call, decimal_text(*total, 0));
    result.set(static_cast<int64_t>(*total));
  }

  [[noreturn]] void fail(const Result& result) const {
    fail_overflow(result.call, fmt::format("from {} values with a mean of {}", count,
                                           sum.mean(count, result.call.types[0].scale)));
  }
};

template <class T>
struct Sum : Total {
  void add(const Sample<T>& sample) { change(sample.value, 1); }
  void retract(const Sample<T>& sample) { change(sample.value, -1); }
};

// Each value counts once. A value is kept as 128 bits, so that one instantiation serves every type of number.
struct DistinctSum {
  static constexpr bool kKeepsValues = true;
  using Bits = std::array<uint64_t, 2>;

  absl::flat_hash_map<Bits, int64_t> rows;
  Total total;
  bool has_doubles = false;

  void add(const Sample<AnyType>& sample) { change(bits_of(*sample.first_argument, sample.row), 1); }
  void retract(const Sample<AnyType>& sample) { change(bits_of(*sample.first_argument, sample.row), -1); }
  void merge(const DistinctSum& other) {
    has_doubles |= other.has_doubles;
    for (const auto& [bits, times] : other.rows) change(bits, times);
  }
  void unmerge(const DistinctSum& other) {
    for (const auto& [bits, times] : other.rows) change(bits, -times);
  }
  void finish(const Result& result) const { total.finish(result); }

  Bits bits_of(const Column& column, size_t row) {
    has_doubles = column.type().kind == Kind::Double;
    if (!has_doubles)
      return std::bit_cast<Bits>(column.type().kind == Kind::Decimal ? column.values<Int128>()[row]
                                                                     : Int128{column.values<int64_t>()[row]});
    const double value = column.values<double>()[row];
    return {std::bit_cast<uint64_t>(std::isnan(value) ? double{NAN} : value + 0.0)};  // one NaN, and one zero
  }

  void change(const Bits& bits, int64_t times) {
    int64_t& count = rows[bits];
    const bool was_there = count > 0;
    count += times;
    const int sign = static_cast<int>(count > 0) - static_cast<int>(was_there);
    if (count == 0) rows.erase(bits);
    if (sign == 0) return;
    has_doubles ? total.change(std::bit_cast<double>(bits[0]), sign)
                : total.change(std::bit_cast<Int128>(bits), sign);
  }
};

// The commonest aggregate, in half the room: 128 bits hold any number of 64-bit terms.
struct [[gnu::packed, gnu::aligned(8)]] WholeSum {
  Int128 sum = 0;
  int64_t count = 0;

  void add(const Sample<int64_t>& sample) { merge({sample.value, 1}); }
  void retract(const Sample<int64_t>& sample) { merge({-Int128{sample.value}, -1}); }
  void merge(const WholeSum& other) {
    sum += other.sum;
    count += other.count;
  }
  void finish(const Result& result) const {
    if (!fits<int64_t>(sum)) fail_overflow(result.call, decimal_text(sum, 0));
    count > 0 ? result.set(static_cast<int64_t>(sum)) : result.set_null();
  }
};

// The same in two thirds of the memory, where no row is retracted.
struct GrowingWholeSum {
  int64_t low = 0;
  int64_t wraps : 56 = 0;  // of `low`, upwards less downwards
  bool has_rows = false;

  void add(const Sample<int64_t>& sample) {
    if (__builtin_add_overflow(low, sample.value, &low)) [[unlikely]]
      wraps += sample.value < 0 ? -1 : 1;
    has_rows = true;
  }
  void merge(const GrowingWholeSum& other) {
    if (__builtin_add_overflow(low, other.low, &low)) wraps += other.low < 0 ? -1 : 1;
    wraps += other.wraps;
    has_rows |= other.has_rows;
  }
  void finish(const Result& result) const {
    WholeSum{low + wraps * (Int128{1} << 64), has_rows ? 1 : 0}.finish(result);
  }
};
static_assert(sizeof(GrowingWholeSum) == 2 * sizeof(int64_t));

template <class T>
using QuickestSum = std::conditional_t<std::is_same_v<T, int64_t>, WholeSum, Sum<T>>;

std::unique_ptr<Accumulator> accumulate_sum(const AggregateCall& call) {
  if (call.types.back().is_whole() && !call.may_retract) return accumulate<GrowingWholeSum, int64_t>(call);
  return accumulate_numbers<QuickestSum>(call);
}

// The variants of Spread.
constexpr int kOfSample = 1;
constexpr int kIsRoot = 2;

template <class T>
struct Spread {
  Sum<T> values;
  ExactSum squares;

  void add(const Sample<T>& sample) {
    values.add(sample);
    squares.add_square(sample.value);
  }
  void retract(const Sample<T>& sample) {
    values.retract(sample);
    squares.add_square(sample.value, -1);
  }
  void merge(const Spread& other) {
    values.merge(other.values);
    squares.merge(other.squares);
  }
  void finish(const Result& result) const {
    const bool of_sample = (result.variant() & kOfSample) != 0;
    if (values.count < (of_sample ? 2 : 1)) return result.set_null();
    const double spread = values.sum.spread(
        squares, {values.count, result.call.types[0].scale, of_sample, (result.variant() & kIsRoot) != 0});
    if (std::isinf(spread)) values.fail(result);
    result.set(spread);
  }
};

}  // namespace

std::vector<AggregateFunction> summing_functions() {
  using Takes = AggregateFunction::Takes;
  using Gives = AggregateFunction::Gives;
  return {
      {{"count"}, "count()", "The number of rows.", {}, Gives::Count, accumulate<Count>},
      {{"count"},
       "count(x)",
       "The number of values that are not NULL.",
       {Takes::Label},
       Gives::Count,
       accumulate<Count>},
      {{"count_if"},
       "count_if(cond)",
       "The number of rows that meet the condition.",
       {Takes::Condition},
       Gives::Count,
       accumulate<CountIf, int64_t>},
      {{"sum"}, "sum(x)", "The exact sum.", {Takes::Number}, Gives::Total, accumulate_sum},
      {{"avg", "mean"}, "avg(x)", "The mean.", {Takes::Number}, Gives::Double, accumulate_numbers<Sum>},
      {{"sum_distinct"},
       "sum_distinct(x)",
       "The sum of the different values. Also sum(DISTINCT x).",
       {Takes::Number},
       Gives::Total,
       accumulate<DistinctSum>},
      {{"avg_distinct"},
       "avg_distinct(x)",
       "Their mean. Also avg(DISTINCT x).",
       {Takes::Number},
       Gives::Double,
       accumulate<DistinctSum>},
      {{"stddev", "stddev_samp"},
       "stddev(x)",
       "The standard deviation of a sample; NULL for one value.",
       {Takes::Number},
       Gives::Double,
       accumulate_numbers<Spread>,
       kOfSample | kIsRoot},
      {{"stddev_pop"},
       "stddev_pop(x)",
       "The standard deviation of a population.",
       {Takes::Number},
       Gives::Double,
       accumulate_numbers<Spread>,
       kIsRoot},
      {{"variance", "var_samp", "variance_samp"},
       "variance(x)",
       "The variance of a sample; NULL for one value.",
       {Takes::Number},
       Gives::Double,
       accumulate_numbers<Spread>,
       kOfSample},
      {{"var_pop", "variance_pop"},
       "var_pop(x)",
       "The variance of a population.",
       {Takes::Number},
       Gives::Double,
       accumulate_numbers<Spread>},
  };
}

}  // namespace windowcli
