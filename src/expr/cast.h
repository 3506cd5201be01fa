#pragma once

#include "expr/lift.h"

// Spark's casts, with ANSI mode off.
namespace windowcli {

struct CastTarget {
  Type type;
  int64_t size = 0;        // most digits of a decimal, or bits of another number; 0 for all that the kind has
  bool is_strict = false;  // try_cast: NULL where a cast would cut or wrap
};

// Nothing if Spark has no such cast.
std::optional<Expression> cast(const Expression& value, const CastTarget& target, Dialect dialect);

// The type that both are cast to in CASE, IN and coalesce.
std::optional<Type> widest_type(const Type& a, const Type& b);

// Wraps to the type's width in Spark's dialect; overflows in the exact one.
Outcome<int64_t> narrowed(Int128 value, int bits, Dialect dialect);
inline int bits_of(const Type& type) { return type.kind == Kind::Int ? 32 : 64; }
// From a product or sum that has not overflowed 128 bits.
Outcome<Int128> checked_decimal(std::optional<Int128> units, Dialect dialect);
// As Java rounds: half up, on the shortest decimal that reads back as the double.
std::optional<Int128> double_to_decimal(double value, int scale);

}  // namespace windowcli
