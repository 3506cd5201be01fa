#include "base/phrases.h"

#include <fmt/core.h>

#include <numeric>

namespace windowcli {
namespace {

constexpr size_t kLongestQuote = 80;
constexpr size_t kLongestList = 30;

// Insertions, deletions, replacements and swaps of neighbours.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> older(b.size() + 1);
  std::vector<size_t> previous(b.size() + 1);
  std::vector<size_t> current(b.size() + 1);
  std::iota(current.begin(), current.end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    older.swap(previous);
    previous.swap(current);
    current[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      current[j] = std::min({previous[j] + 1, current[j - 1] + 1, previous[j - 1] + (a[i - 1] != b[j - 1])});
      const bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
      if (swapped) current[j] = std::min(current[j], older[j - 2] + 1);
    }
  }
  return current.back();
}

}  // namespace

std::string printable(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const int32_t code_point = take_code_point(text);
    if (code_point == '\n') {
      out += "\\n";
    } else if (code_point == '\t') {
      out += "\\t";
    } else if (is_control(code_point)) {
      out += code_point < 0x100 ? fmt::format("\\x{:02x}", code_point) : fmt::format("\\u{:04x}", code_point);
    } else {
      append_code_point(out, code_point);
    }
  }
  return out;
}

std::string quote(std::string_view text) {
  if (text.size() <= kLongestQuote) return fmt::format("'{}'", printable(text));
  size_t end = kLongestQuote;
  while (end > 0 && is_continuation_byte(text[end])) --end;
  return fmt::format("'{}...'", printable(text.substr(0, end)));
}

std::string quote_if_needed(std::string_view text) {
  std::string quoted = quote(text);
  return text.empty() || contains(quoted, ' ') ? quoted : quoted.substr(1, quoted.size() - 2);
}

std::string with_commas(int64_t count) {
  std::string text = std::to_string(count);
  for (size_t at = text.size(); at > 3 && is_digit(text[at - 4]); at -= 3) text.insert(at - 3, 1, ',');
  return text;
}

std::string counted(int64_t count, std::string_view noun) {
  const char* plural = noun.ends_with("ch") ? "es" : "s";
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : plural);
}

std::string listed(const Names& names, std::string_view conjunction) {
  if (names.size() < 2) return join(names, "");
  const size_t shown = std::min(names.size() - 1, kLongestList);
  const std::string last =
      shown + 1 == names.size() ? names.back() : fmt::format("{} more", names.size() - shown);
  const Names first(names.begin(), names.begin() + static_cast<ptrdiff_t>(shown));
  return fmt::format("{} {} {}", join(first, ", "), conjunction, last);
}

std::string did_you_mean(std::string_view word, const Names& names) {
  const std::string wanted = ascii_lower(word.substr(0, kLongestQuote));
  const size_t most_edits = std::clamp<size_t>(wanted.size() / 3, 1, 3);
  size_t best = most_edits + 1;
  const std::string* nearest = nullptr;
  for (const std::string& name : names) {
    const std::string candidate = ascii_lower(name.substr(0, kLongestQuote));
    size_t distance = edit_distance(wanted, candidate);
    if (wanted.size() >= 4 && candidate.starts_with(wanted)) distance = std::min(distance, most_edits);
    if (distance < best) {
      best = distance;
      nearest = &name;
    }
  }
  return nearest == nullptr ? "" : fmt::format(" Did you mean {}?", quote(*nearest));
}

}  // namespace windowcli
