#include "input/byte_scan.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "base/number.h"
#include "base/raw_vector.h"

#ifdef __x86_64__
#include <immintrin.h>
#elif defined(__AARCH64EL__)
#include <arm_neon.h>
#endif

namespace windowcli {
namespace {

ByteCounts portable_census(std::string_view text) {
  ByteCounts count_bytes;
  for (const char c : text) {
    count_bytes.line_ends += c == '\n';
    count_bytes.is_ascii &= (c & 0x80) == 0;
    count_bytes.has_nul |= c == '\0';
  }
  return count_bytes;
}

size_t mark_words(std::string_view text) { return (text.size() + 63) / 64; }

void clear_marks_past_end(std::string_view text, ByteMarks* marks) {
  if (text.size() % 64 == 0) return;
  for (uint64_t& bits : marks[text.size() / 64]) bits &= (uint64_t{1} << text.size() % 64) - 1;
}

void portable_mark(std::string_view text, std::array<char, 3> bytes, ByteMarks* out) {
  std::fill_n(out, mark_words(text), ByteMarks{});
  for (size_t at = 0; at < text.size(); ++at) {
    for (size_t i = 0; i < bytes.size(); ++i) out[at / 64][i] |= uint64_t{text[at] == bytes[i]} << at % 64;
  }
}

size_t portable_locate(std::span<const uint64_t> bits, uint32_t* out) {
  size_t count = 0;
  for (size_t word = 0; word < bits.size(); ++word) {
    uint64_t found = bits[word];
    uint32_t* next = out + count;
    count += __builtin_popcountll(found);
    // Eight at a time, needed or not: a loop of varying length would be mispredicted.
    do {
#pragma GCC unroll 8
      for (int i = 0; i < 8; ++i, found &= found - 1)
        next[i] = static_cast<uint32_t>(word * 64 + (found == 0 ? 64 : __builtin_ctzll(found)));
      next += 8;
    } while (found != 0);
  }
  return count;
}

constexpr size_t kMostDigits = 16;

size_t portable_read_digits(std::span<const std::string_view> cells, int64_t* out) {
  size_t count = 0;
  for (uint64_t value = 0; count < cells.size(); out[count++] = static_cast<int64_t>(value)) {
    if (cells[count].size() > kMostDigits || !quick_unsigned(cells[count].data(), cells[count].size(), value))
      break;
  }
  return count;
}

// The sixteen bytes from position n move n digits to the right end, and clear the rest.
[[maybe_unused]] constexpr std::array<int8_t, 2 * kMostDigits> kAlignRight = {
    -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1,
    0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15};

#ifdef __x86_64__
// Each scan ends with _mm256_zeroupper, which g++ can leave out. Without it, Intel processors stall in
// whatever code the thread runs next.
#define WINDOWCLI_AVX2 __attribute__((target("avx2,bmi,popcnt")))

WINDOWCLI_AVX2 __m256i load(const char* bytes) {
  return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(bytes));
}
WINDOWCLI_AVX2 uint32_t bits_of(__m256i flags) { return static_cast<uint32_t>(_mm256_movemask_epi8(flags)); }
WINDOWCLI_AVX2 __m256i equal(__m256i bytes, char c) { return _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(c)); }

WINDOWCLI_AVX2 ByteCounts avx2_census(std::string_view text) {
  const size_t whole = text.size() / 32 * 32;
  ByteCounts count_bytes = portable_census(text.substr(whole));
  __m256i high_bits = _mm256_setzero_si256();
  __m256i nuls = _mm256_setzero_si256();
  for (size_t at = 0; at < whole; at += 32) {
    const __m256i bytes = load(text.data() + at);
    count_bytes.line_ends += _mm_popcnt_u32(bits_of(equal(bytes, '\n')));
    high_bits |= bytes;
    nuls |= equal(bytes, '\0');
  }
  count_bytes.is_ascii &= bits_of(high_bits) == 0;
  count_bytes.has_nul |= bits_of(nuls) != 0;
  _mm256_zeroupper();
  return count_bytes;
}

WINDOWCLI_AVX2 void avx2_mark(std::string_view text, std::array<char, 3> bytes, ByteMarks* out) {
  for (size_t word = 0; word < mark_words(text); ++word) {
    const __m256i low = load(text.data() + word * 64);
    const __m256i high = load(text.data() + word * 64 + 32);
#pragma GCC unroll 3
    for (size_t i = 0; i < bytes.size(); ++i)
      out[word][i] = bits_of(equal(low, bytes[i])) | uint64_t{bits_of(equal(high, bytes[i]))} << 32;
  }
  _mm256_zeroupper();
  clear_marks_past_end(text, out);
}

// For each byte, the positions of its set bits, a byte each.
constexpr std::array<uint64_t, 256> kSetBits = [] {
  std::array<uint64_t, 256> table{};
  for (unsigned byte = 1; byte < table.size(); ++byte)
    table[byte] = table[byte & (byte - 1)] << 8 | static_cast<unsigned>(std::countr_zero(byte));
  return table;
}();

WINDOWCLI_AVX2 size_t avx2_locate(std::span<const uint64_t> bits, uint32_t* out) {
  uint32_t* next = out;
  __m256i start = _mm256_setzero_si256();
  for (const uint64_t& word : bits) {
#pragma GCC unroll 8
    for (size_t i = 0; i < sizeof word; ++i) {
      const unsigned byte = reinterpret_cast<const uint8_t*>(&word)[i];
      const __m256i found = _mm256_cvtepu8_epi32(_mm_loadu_si64(&kSetBits[byte]));
      _mm256_storeu_si256(reinterpret_cast<__m256i*>(next), found | start);
      next += _mm_popcnt_u32(byte);
      start += _mm256_set1_epi32(8);
    }
  }
  _mm256_zeroupper();
  return next - out;
}

WINDOWCLI_AVX2 __m256i load_pair(const void* low, const void* high) {
  return _mm256_loadu2_m128i(static_cast<const __m128i*>(high), static_cast<const __m128i*>(low));
}

// One cell in each half, as the values of its digits.
WINDOWCLI_AVX2 __m256i digits_of(std::string_view low, std::string_view high) {
  return _mm256_shuffle_epi8(load_pair(low.data(), high.data()) ^ _mm256_set1_epi8('0'),
                             load_pair(&kAlignRight[low.size()], &kAlignRight[high.size()]));
}

WINDOWCLI_AVX2 __m256i groups_of_four(__m256i digits) {
  return _mm256_madd_epi16(_mm256_maddubs_epi16(digits, _mm256_set1_epi16(0x010A)),
                           _mm256_set1_epi32(0x00010064));
}

WINDOWCLI_AVX2 size_t avx2_read_digits(std::span<const std::string_view> cells, int64_t* out) {
  size_t count = 0;
  for (; count + 4 <= cells.size(); count += 4) {
    const std::string_view* four = &cells[count];
    if (((four[0].size() - 1) | (four[1].size() - 1) | (four[2].size() - 1) | (four[3].size() - 1)) >=
        kMostDigits)
      break;
    const __m256i even = digits_of(four[0], four[2]);
    const __m256i odd = digits_of(four[1], four[3]);
    const __m256i above_nine =
        _mm256_subs_epu8(even, _mm256_set1_epi8(9)) | _mm256_subs_epu8(odd, _mm256_set1_epi8(9));
    if (_mm256_testz_si256(above_nine, above_nine) == 0) break;
    const __m256i eights = _mm256_madd_epi16(_mm256_packus_epi32(groups_of_four(even), groups_of_four(odd)),
                                             _mm256_set1_epi32(0x00012710));
    const __m256i values =
        _mm256_mul_epu32(eights, _mm256_set1_epi64x(100'000'000)) + _mm256_srli_epi64(eights, 32);
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(out + count), values);
  }
  _mm256_zeroupper();
  return count +
         portable_read_digits(cells.subspan(count, std::min<size_t>(cells.size() - count, 4)), out + count);
}

// Only with VBMI2, as the processors that have AVX-512 without it slow down to use it.
#define WINDOWCLI_AVX512 __attribute__((target("avx512f,avx512bw,avx512vbmi2,bmi,popcnt")))

WINDOWCLI_AVX512 void avx512_mark(std::string_view text, std::array<char, 3> bytes, ByteMarks* out) {
  for (size_t word = 0; word < mark_words(text); ++word) {
    const __m512i all = _mm512_loadu_si512(text.data() + word * 64);
#pragma GCC unroll 3
    for (size_t i = 0; i < bytes.size(); ++i)
      out[word][i] = _mm512_cmpeq_epi8_mask(all, _mm512_set1_epi8(bytes[i]));
  }
  _mm256_zeroupper();
  clear_marks_past_end(text, out);
}

WINDOWCLI_AVX512 size_t avx512_locate(std::span<const uint64_t> bits, uint32_t* out) {
  alignas(64) std::array<uint8_t, 64> offsets{};
  std::iota(offsets.begin(), offsets.end(), 0);
  const __m512i all = _mm512_load_si512(offsets.data());
  size_t count = 0;
  __m512i start = _mm512_setzero_si512();
  for (const uint64_t word : bits) {
    // The form that zeroes the rest waits for its last result on AMD's processors.
    __m512i found = _mm512_mask_compress_epi8(all, word, all);
    uint32_t* next = out + count;
    count += _mm_popcnt_u64(word);
    while (true) {
      const __m128i first = _mm512_maskz_extracti32x4_epi32(0xF, found, 0);
      _mm512_storeu_si512(next, _mm512_maskz_cvtepu8_epi32(0xFFFF, first) | start);
      if ((next += 16) >= out + count) [[likely]]
        break;
      found = _mm512_maskz_alignr_epi32(0xFFFF, found, found, 4);
    }
    start += _mm512_set1_epi32(64);
  }
  _mm256_zeroupper();
  return count;
}
#elif defined(__AARCH64EL__)
uint8x16_t neon_load(const void* bytes) { return vld1q_u8(static_cast<const uint8_t*>(bytes)); }
uint8x16_t neon_equal(uint8x16_t bytes, char c) { return vceqq_u8(bytes, vdupq_n_u8(c)); }

ByteCounts neon_census(std::string_view text) {
  constexpr size_t kMostPerLane = 255;
  const size_t whole = text.size() / 16 * 16;
  ByteCounts counts = portable_census(text.substr(whole));
  uint8x16_t highest = vdupq_n_u8(0);
  uint8x16_t lowest = vdupq_n_u8(0xFF);
  for (size_t at = 0; at < whole;) {
    uint8x16_t line_ends = vdupq_n_u8(0);
    for (const size_t end = std::min(whole, at + 16 * kMostPerLane); at < end; at += 16) {
      const uint8x16_t bytes = neon_load(text.data() + at);
      line_ends = vsubq_u8(line_ends, neon_equal(bytes, '\n'));  // a match is -1
      highest = vmaxq_u8(highest, bytes);
      lowest = vminq_u8(lowest, bytes);
    }
    counts.line_ends += vaddlvq_u8(line_ends);
  }
  counts.is_ascii &= vmaxvq_u8(highest) < 0x80;
  counts.has_nul |= vminvq_u8(lowest) == 0;
  return counts;
}

// A bit for each of 64 bytes. NEON has no movemask, so each match keeps its own bit and neighbours are added.
uint64_t neon_matches(const char* text, char wanted) {
  const auto bits_at = [&](size_t at) {
    return neon_equal(neon_load(text + at), wanted) & vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201));
  };
  const uint8x16_t fours = vpaddq_u8(vpaddq_u8(bits_at(0), bits_at(16)), vpaddq_u8(bits_at(32), bits_at(48)));
  return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(fours, fours)), 0);
}

void neon_mark(std::string_view text, std::array<char, 3> bytes, ByteMarks* out) {
  for (size_t word = 0; word < mark_words(text); ++word) {
    const char* part = text.data() + word * 64;
    out[word] = {neon_matches(part, bytes[0]), neon_matches(part, bytes[1]), neon_matches(part, bytes[2])};
  }
  clear_marks_past_end(text, out);
}

size_t neon_read_digits(std::span<const std::string_view> cells, int64_t* out) {
  size_t count = 0;
  for (; count < cells.size() && cells[count].size() - 1 < kMostDigits; ++count) {
    const uint8x16_t digits = vqtbl1q_u8(neon_load(cells[count].data()) ^ vdupq_n_u8('0'),
                                         neon_load(&kAlignRight[cells[count].size()]));
    if (vmaxvq_u8(digits) > 9) break;
    const uint16x8_t twos = vpaddlq_u8(digits * vreinterpretq_u8_u16(vdupq_n_u16(0x010A)));
    const uint32x4_t fours = vpaddlq_u16(twos * vreinterpretq_u16_u32(vdupq_n_u32(0x00010064)));
    const uint64x2_t eights = vpaddlq_u32(fours * vreinterpretq_u32_u64(vdupq_n_u64(0x0000000100002710)));
    out[count] = static_cast<int64_t>(vgetq_lane_u64(eights, 0) * 100'000'000 + vgetq_lane_u64(eights, 1));
  }
  return count;
}
#endif

// Each thread's room for a scan.
class ByteScan {
 public:
  // Leaves as many `bits` to fill.
  std::span<const ByteMarks> mark(std::string_view text, std::array<char, 3> bytes) {
    marks_.resize(mark_words(text));
    bits.resize(marks_.size());
    best_scanner().mark(text, bytes, marks_.data());
    return marks_;
  }
  std::span<uint32_t> locate() {
    if (positions_.size() < bits.size() * 64 + kReadPadding) {
      positions_.clear();  // so that growing touches none of a buffer that is mostly never used
      positions_.resize(bits.size() * 64 + kReadPadding);
    }
    return {positions_.data(), best_scanner().locate(bits, positions_.data())};
  }

  RawVector<uint64_t> bits;

 private:
  RawVector<ByteMarks> marks_;
  RawVector<uint32_t> positions_;
};

ByteScan& scan_of_thread() {
  thread_local ByteScan scan;
  return scan;
}

// Each bit says whether an odd number of bits up to it are set.
uint64_t running_parity(uint64_t bits) {
  for (const int shift : {1, 2, 4, 8, 16, 32}) bits ^= bits << shift;
  return bits;
}

}  // namespace

std::span<const ByteScanner> usable_scanners() {
  static constexpr std::array kScanners = {
      ByteScanner{portable_census, portable_mark, portable_locate, portable_read_digits},
#ifdef __x86_64__
      ByteScanner{avx2_census, avx2_mark, avx2_locate, avx2_read_digits},
      ByteScanner{avx2_census, avx512_mark, avx512_locate, avx2_read_digits},
#elif defined(__AARCH64EL__)
      ByteScanner{neon_census, neon_mark, portable_locate, neon_read_digits},
#endif
  };
#ifdef __x86_64__
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi")) return {kScanners.data(), 1};
  if (!__builtin_cpu_supports("avx512vbmi2") || !__builtin_cpu_supports("avx512bw"))
    return {kScanners.data(), 2};
#endif
  return kScanners;
}

std::span<uint32_t> find_bytes(std::string_view text, std::array<char, 3> bytes) {
  ByteScan& scan = scan_of_thread();
  const std::span<const ByteMarks> marks = scan.mark(text, bytes);
  for (size_t word = 0; word < marks.size(); ++word)
    scan.bits[word] = marks[word][0] | marks[word][1] | marks[word][2];
  return scan.locate();
}

std::optional<CellEnds> find_cell_ends(std::string_view text, char delimiter, char quote) {
  ByteScan& scan = scan_of_thread();
  const std::span<const ByteMarks> marks = scan.mark(text, {delimiter, '\n', quote});
  uint64_t* const bits = scan.bits.data();
  uint64_t any_quotes = 0;
  for (size_t word = 0; word < marks.size(); ++word) {
    bits[word] = marks[word][0] | marks[word][1];
    any_quotes |= marks[word][2];
  }
  if (any_quotes == 0) return CellEnds{scan.locate(), false};

  // Of the last byte before each word.
  uint64_t was_inside = 0;
  uint64_t was_end = 1;
  uint64_t was_closing = 0;
  for (size_t word = 0; word < marks.size(); ++word) {
    const uint64_t quotes = marks[word][2];
    const uint64_t inside = running_parity(quotes) ^ -was_inside;
    const uint64_t ends = bits[word] &= ~inside;
    const uint64_t closing = quotes & ~inside;
    if ((quotes & inside & ~(ends << 1 | was_end)) != 0) return std::nullopt;
    for (uint64_t after = (closing << 1 | was_closing) & ~ends; after != 0; after &= after - 1) {
      const char* next = text.data() + word * 64 + std::countr_zero(after);
      if (next[0] != '\r' || next[1] != '\n') return std::nullopt;
    }
    was_inside = inside >> 63;
    was_end = ends >> 63;
    was_closing = closing >> 63;
  }
  if (was_inside != 0) return std::nullopt;
  return CellEnds{scan.locate(), true};
}

}  // namespace windowcli
