#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

// The loops that touch every byte of the input. Text must be followed by kReadPadding readable bytes.
namespace windowcli {

struct ByteCounts {
  int64_t line_ends = 0;
  bool is_ascii = true;
  bool has_nul = false;

  bool operator==(const ByteCounts&) const = default;
};

// Where each of three bytes is.
using ByteMarks = std::array<uint64_t, 3>;

struct ByteScanner {
  ByteCounts (*count_bytes)(std::string_view text);
  // Each has a bit for each of 64 bytes, and none past the end of the text.
  void (*mark)(std::string_view text, std::array<char, 3> bytes, ByteMarks* out);
  // Writes the position of each bit, and returns how many there are. `out` needs room for kReadPadding more.
  size_t (*locate)(std::span<const uint64_t> bits, uint32_t* out);
  // Reads cells of 1 to 16 digits, up to the first that is anything else. Returns how many it read.
  size_t (*read_digits)(std::span<const std::string_view> cells, int64_t* out);
};

// Those that this processor can run, from the portable one to the one with the widest vectors.
std::span<const ByteScanner> usable_scanners();
inline const ByteScanner& best_scanner() { return usable_scanners().back(); }

// What each of these two gives lasts until this thread calls either again.
std::span<uint32_t> find_bytes(std::string_view text, std::array<char, 3> bytes);

struct CellEnds {
  std::span<const uint32_t> positions;  // of the delimiters and line ends outside quotes
  bool has_quotes;
};
// Nothing unless each quote is one of a pair around a whole cell.
std::optional<CellEnds> find_cell_ends(std::string_view text, char delimiter, char quote);

}  // namespace windowcli
