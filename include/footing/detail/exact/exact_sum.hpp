// Sums of products of doubles, without error: the exact stage of the filtered predicates.
//
// Each product is an integer times a power of two, and they are added in one long fixed-point
// number, as in a Kulisch accumulator. Unlike floating-point expansions, this works in integers, so
// no compiler flag or floating-point mode can disturb it, and nothing overflows or underflows.
#pragma once

#include "../base/floats.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// fraction * 2^exponent: a double with no limit on its exponent.
struct Scaled {
  double fraction = 0;
  int exponent = 0;
};

/// `x` as a plain double, which may overflow or underflow.
inline double value_of(Scaled x) noexcept {
  return x.exponent == 0 ? x.fraction : std::ldexp(x.fraction, x.exponent);
}

/// a / b for a non-zero `b`. It never overflows: a quotient beyond ±2^1001 is scaled down to that.
inline double ratio(Scaled a, Scaled b) noexcept {
  if (a.exponent == b.exponent && abs_of(a.fraction) * 0x1p-900 < abs_of(b.fraction))
    return a.fraction / b.fraction;
  int a_exponent = 0;
  int b_exponent = 0;
  const double quotient = std::frexp(a.fraction, &a_exponent) / std::frexp(b.fraction, &b_exponent);
  return std::ldexp(quotient, min_of(a.exponent + a_exponent - b.exponent - b_exponent, 1000));
}

/// The three values over one common power of two, chosen so that none overflows.
FOOTING_NOINLINE inline Vec3<double> common_scale(const std::array<Scaled, 3>& values) noexcept {
  if (values[0].exponent == 0 && values[1].exponent == 0 && values[2].exponent == 0) {
    return {values[0].fraction, values[1].fraction, values[2].fraction};
  }
  int top = -(1 << 20);
  for (const Scaled& value : values) {
    if (value.fraction != 0) top = max_of(top, value.exponent + std::ilogb(value.fraction));
  }
  const auto shifted = [top](Scaled value) {
    return std::ldexp(value.fraction, value.exponent - top);
  };
  return {shifted(values[0]), shifted(values[1]), shifted(values[2])};
}

/// Adds up to `MaxTerms` products of `Factors` finite doubles each. It lives on the stack.
///
/// `add` stores a term, which stands for ±digits * 2^exponent. Sizes are in bytes:
///
///                                                          2 factors   3 factors
///     digits     the mantissas' product, in base 2^32,         20          28
///                lowest digit first
///     exponent   of the lowest bit                              4           4
///     negative   with its padding                               4           4
///     a term                                                   28          36
///
/// `value` shifts each term by its exponent less the lowest one, and adds it to the limbs:
///
///     limb        0    1    2    3    4    5    6    7    8   ...     8 bytes each
///     term A    [ d0 | d1 | d2 | d3 | d4 ]                            the lowest exponent
///     term B                [ d0 | d1 | d2 | d3 | d4 ]                77 higher
///
/// A limb is a digit in base 2^32, kept in 64 signed bits so that carries can wait until the end.
/// The exponents of doubles span 2,045 bits, which is under 64 limbs for each factor: there is room
/// for 1,080 bytes of limbs with two factors and 1,608 with three. Only those in use are touched.
template <std::size_t Factors, std::size_t MaxTerms>
class ExactSum {
 public:
  /// Adds the product of `factors`. The caller adds no more than `MaxTerms`.
  void add(const std::array<double, Factors>& factors) noexcept {
    Term term{{1}, 0, false};
    std::size_t length = 1;
    for (const double factor : factors) {
      const std::uint64_t bits = magnitude_bits(factor);
      if (bits == 0) return;
      // A double is its 53-bit mantissa times 2^(biased - 1075). A denormal has no hidden bit.
      const auto biased = static_cast<int>(bits >> 52);
      const std::uint64_t hidden = biased == 0 ? 0 : std::uint64_t{1} << 52;
      multiply(term.digits, length, (bits & ((std::uint64_t{1} << 52) - 1)) | hidden);
      length += 2;
      term.exponent += max_of(biased, 1) - 1075;
      term.negative ^= bits != bit_cast<std::uint64_t>(factor);
    }
    terms_[count_++] = term;
  }

  /// The sum, with the right sign and a relative error below 3u. Zero only if it is exactly zero.
  ///
  /// It is made from the top three limbs. The first is at least 1, so the rest are less than 2^-64
  /// of the sum, and joining the three rounds twice.
  [[nodiscard]] Scaled value() const noexcept {
    if (count_ == 0) return {};
    int low = terms_[0].exponent;
    int high = low;
    for (std::size_t t = 1; t < count_; ++t) {
      low = min_of(low, terms_[t].exponent);
      high = max_of(high, terms_[t].exponent);
    }
    Limbs limbs;
    std::size_t size = static_cast<std::size_t>(high - low) / 32 + digit_count + 2;
    for (std::size_t i = 0; i < size; ++i) limbs[i] = 0;
    for (std::size_t t = 0; t < count_; ++t) accumulate(terms_[t], low, limbs);

    const bool negative = carry(limbs, size) < 0;
    if (negative) {
      for (std::size_t i = 0; i < size; ++i) limbs[i] = -limbs[i];
      carry(limbs, size);
    }
    while (size > 0 && limbs[size - 1] == 0) --size;
    if (size == 0) return {};
    double fraction = 0;
    for (int taken = 0; taken < 3 && size > 0; ++taken) {
      fraction = fraction * 0x1p32 + static_cast<double>(limbs[--size]);
    }
    return {negative ? -fraction : fraction, low + 32 * static_cast<int>(size)};
  }

 private:
  static constexpr std::size_t digit_count = 2 * Factors + 1;
  static constexpr std::uint64_t digit_mask = 0xFFFFFFFF;
  using Digits = std::array<std::uint32_t, digit_count>;
  using Limbs = std::array<std::int64_t, Factors * 64 + digit_count + 2>;

  struct Term {
    Digits digits;
    int exponent;
    bool negative;
  };

  /// Multiplies the `length` digits in use by a mantissa, which makes two more.
  static void multiply(Digits& digits, std::size_t length, std::uint64_t mantissa) noexcept {
    std::uint64_t pending = 0;
    for (std::size_t i = 0; i < length + 2; ++i) {
      const std::uint64_t low = digits[i] * (mantissa & digit_mask) + (pending & digit_mask);
      pending = (pending >> 32) + (low >> 32) + digits[i] * (mantissa >> 32);
      digits[i] = static_cast<std::uint32_t>(low);
    }
  }

  static void accumulate(const Term& term, int lowest_exponent, Limbs& limbs) noexcept {
    const auto shift = static_cast<std::size_t>(term.exponent - lowest_exponent);
    const std::int64_t sign = term.negative ? -1 : 1;
    for (std::size_t i = 0; i < digit_count; ++i) {
      const std::uint64_t moved = std::uint64_t{term.digits[i]} << (shift % 32);
      limbs[shift / 32 + i] += sign * static_cast<std::int64_t>(moved & digit_mask);
      limbs[shift / 32 + i + 1] += sign * static_cast<std::int64_t>(moved >> 32);
    }
  }

  /// Brings every limb into 0..2^32 - 1. What falls off the top is -1 for a negative sum.
  static std::int64_t carry(Limbs& limbs, std::size_t size) noexcept {
    std::int64_t pending = 0;
    for (std::size_t i = 0; i < size; ++i) {
      pending += limbs[i];
      limbs[i] = pending & static_cast<std::int64_t>(digit_mask);
      pending >>= 32;
    }
    return pending;
  }

  std::array<Term, MaxTerms> terms_;
  std::size_t count_ = 0;
};

}  // namespace footing::detail::inline FOOTING_ISA
