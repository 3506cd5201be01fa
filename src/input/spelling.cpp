#include "input/spelling.h"

#include <fmt/core.h>

#include "base/ranges.h"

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

// An abbreviation means different things around the world, so it counts only as one of --timezone.
std::optional<int32_t> offset_of(const NamedTime& named, const std::optional<Zone>& home) {
  if (is_one_of(named.zone, {"UTC", "GMT"})) return 0;
  if (!contains(named.zone, '/'))
    return home ? home->offset_called(named.zone, named.time.seconds) : std::nullopt;
  thread_local std::optional<Zone> latest;
  if (!latest || latest->name() != named.zone) latest = Zone::of_region(named.zone);
  if (!latest) return std::nullopt;
  const Zone::Local local = latest->locate(named.time.seconds);
  return local.occurs == Zone::Local::Occurs::Once ? std::optional(local.offset) : std::nullopt;
}

std::optional<DateTime> parse_with_zone(std::string_view cell, DateOrder order, const Spelling& spelling) {
  if (const std::optional<DateTime> time = parse_date_time(cell, order)) return time;
  std::optional<NamedTime> named = parse_named_time(cell, order);
  if (named) named->time.offset = offset_of(*named, spelling.zone);
  return named && named->time.offset ? std::optional(named->time) : std::nullopt;
}

// Whether only its numbers keep the cell from matching.
bool has_shape_of(const TimePattern& pattern, std::string_view cell) {
  std::string ones(cell);
  std::replace_if(ones.begin(), ones.end(), is_digit, '1');
  return pattern.parse(ones).has_value();
}

}  // namespace

bool is_null_word(std::string_view cell) {
  constexpr size_t kLongestWord = 6;
  cell = trim(cell);
  return cell.size() <= kLongestWord &&
         is_one_of(ascii_lower(cell), {"", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "(null)",
                                       "[null]", "<null>", "none", "nil", "\\n", "-", "–", "—", "ᴺᵁᴸᴸ"});
}

bool is_telling_string(std::string_view text) {
  return !is_null_word(text) && !is_one_of(text, {"Infinity", "-Infinity", "inf", "-inf"});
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

TextLoss loss_as_number(std::string_view cell) {
  constexpr size_t kShortestPhoneNumber = 8;
  if (cell.starts_with('0') && count_digits(cell) > 1)
    return all_digits(cell) ? TextLoss::Identity : TextLoss::Padding;
  if (cell.starts_with('+') && cell.size() >= kShortestPhoneNumber && all_digits(cell.substr(1)))
    return TextLoss::Identity;
  return cell.find_first_of("+eE") == std::string_view::npos ? TextLoss::Nothing : TextLoss::Notation;
}

std::string column_as_sql(std::string_view name) {
  const bool is_word = !name.empty() && !is_digit(name[0]) &&
                       all_of(name, [](char c) { return is_letter(c) || is_digit(c) || c == '_'; });
  return is_word ? std::string(name) : '`' + replace_all(name, "`", "``") + '`';
}

std::optional<std::string> expression_without_unit(std::string_view column, std::string_view cell) {
  constexpr size_t kLongestUnit = 10;
  const std::string_view whole = trim_all_spaces(cell);
  std::string_view amount = whole;
  const bool is_money = skip_prefix(amount, {"$", "€", "£", "¥", "₹"});
  if (!is_money) amount = whole.substr(0, whole.find_last_of("0123456789") + 1);
  const std::string_view unit =
      is_money ? whole.substr(0, whole.size() - amount.size()) : whole.substr(amount.size());
  const std::optional<WrittenNumber> with_point = read_number(amount, '.');
  if (unit.empty() || unit.size() > kLongestUnit || unit.find_first_of("'\\") != std::string_view::npos ||
      (!with_point && !read_number(amount, ',')))
    return std::nullopt;

  std::string text = column_as_sql(column);
  const auto replace = [&](std::string_view from, std::string_view to) {
    text = fmt::format("replace({}, '{}', '{}')", text, from, to);
  };
  replace(trim(unit), "");
  if (!with_point && contains(amount, '.')) replace(".", "");
  if (contains(amount, ',')) replace(",", with_point ? "" : ".");
  return fmt::format("double({})", text);
}

bool is_shortened_by_spreadsheet(std::string_view cell) {
  constexpr int kDigitsShown = 6;
  constexpr int kDigitsOfEpochSeconds = 10;
  if (!contains(cell, '+')) return false;
  const std::optional<WrittenNumber> written = read_number(cell, contains(cell, ',') ? ',' : '.');
  return written && contains(ascii_lower(cell), "e+") && written->number.precision <= kDigitsShown &&
         written->number.whole_digits() >= kDigitsOfEpochSeconds;
}

std::optional<DateTime> read_date_time(std::string_view cell, DateOrder order, const Spelling& spelling) {
  cell = trim_all_spaces(cell);
  if (spelling.pattern) {
    if (const std::optional<DateTime> time = spelling.pattern->parse(cell)) return time;
    if (has_shape_of(*spelling.pattern, cell)) return std::nullopt;
    return parse_with_zone(cell, DateOrder::Unknown, spelling);  // another column may be in ISO 8601
  }
  if (const std::optional<DateTime> time = parse_with_zone(cell, order, spelling);
      time || order != DateOrder::Unknown)
    return time;
  const std::optional<DateTime> day_first = parse_with_zone(cell, DateOrder::DayFirst, spelling);
  const std::optional<DateTime> month_first = parse_with_zone(cell, DateOrder::MonthFirst, spelling);
  return day_first && month_first && day_first->seconds == month_first->seconds ? day_first : std::nullopt;
}

}  // namespace windowcli
