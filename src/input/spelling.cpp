#include "input/spelling.h"

namespace windowcli {
namespace {

bool skip_prefix(std::string_view& text, std::initializer_list<std::string_view> prefixes) {
  for (const std::string_view prefix : prefixes) {
    if (!text.starts_with(prefix)) continue;
    text.remove_prefix(prefix.size());
    return true;
  }
  return false;
}

std::string_view trim_all_spaces(std::string_view text) {
  constexpr std::string_view kNoBreakSpace = "\u00A0";
  text = trim(text);
  if (text.ends_with(kNoBreakSpace)) text.remove_suffix(kNoBreakSpace.size());
  skip_prefix(text, {kNoBreakSpace});
  return text;
}

}  // namespace

bool is_null_word(std::string_view cell) {
  constexpr size_t kLongestWord = 6;
  cell = trim(cell);
  return cell.size() <= kLongestWord &&
         is_one_of(ascii_lower(cell), {"", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "(null)",
                                       "[null]", "<null>", "none", "nil", "\\n", "-", "–", "—", "ᴺᵁᴸᴸ"});
}

bool is_null_text(std::string_view cell, CellStyle::Nulls nulls) {
  if (nulls == CellStyle::Nulls::Json) return cell.data() == nullptr;
  if (cell.size() > 4) return false;
  return is_one_of(cell, {"", "NULL", "\\N"}) ||
         (nulls == CellStyle::Nulls::Pathway && is_one_of(cell, {"None", "NaN", "nan", "NA"}));
}

std::optional<bool> read_boolean(std::string_view cell) {
  if (same_ignoring_case(trim(cell), "true")) return true;
  if (same_ignoring_case(trim(cell), "false")) return false;
  return std::nullopt;
}

std::optional<WrittenNumber> read_number(std::string_view cell, char decimal_mark) {
  WrittenNumber written;
  cell = trim_all_spaces(cell);
  if (skip_prefix(cell, {"-", "−"})) {
    written.plain = '-';
  } else {
    skip_prefix(cell, {"+"});
  }
  if (same_ignoring_case(cell, "inf") || same_ignoring_case(cell, "infinity")) {
    written.plain += "inf";
    written.is_infinite = true;
    return written;
  }

  size_t digits = count_digits(cell);
  const bool may_be_grouped = digits >= 1 && digits <= 3 && cell[0] != '0';
  const std::string_view other_mark = decimal_mark == '.' ? "," : ".";
  while (true) {
    written.plain += cell.substr(0, digits);
    cell.remove_prefix(digits);
    if (!may_be_grouped || !skip_prefix(cell, {other_mark, " ", "'", "’", "\u00A0", "\u202F", "\u2009"}))
      break;
    digits = count_digits(cell);
    if (digits != 3) return std::nullopt;
    written.is_grouped = true;
  }
  if (contains(cell, other_mark) || cell.starts_with('-') || cell.starts_with('+')) return std::nullopt;
  for (const char c : cell) written.plain += c == decimal_mark ? '.' : c;

  const std::optional<Number> number = parse_number(written.plain);
  if (!number) return std::nullopt;
  written.number = *number;
  return written;
}

std::optional<DateTime> read_date_time(std::string_view cell, DateOrder order, const Spelling& spelling) {
  cell = trim_all_spaces(cell);
  if (spelling.pattern) {
    if (const std::optional<DateTime> time = spelling.pattern->parse(cell)) return time;
    return parse_date_time(cell);  // another column may be in ISO 8601
  }
  if (const std::optional<DateTime> time = parse_date_time(cell, order); time || order != DateOrder::Unknown)
    return time;
  const std::optional<DateTime> day_first = parse_date_time(cell, DateOrder::DayFirst);
  const std::optional<DateTime> month_first = parse_date_time(cell, DateOrder::MonthFirst);
  return day_first && month_first && day_first->seconds == month_first->seconds ? day_first : std::nullopt;
}

}  // namespace windowcli
