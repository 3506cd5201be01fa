#include "input/header.h"

#include <utf8proc.h>

#include "base/error.h"
#include "base/phrases.h"
#include "base/ranges.h"

namespace windowcli {
namespace {

bool is_called(const Field& field, std::string_view name) {
  return field.name == name || (!name.empty() && field.alias == name);
}

}  // namespace

std::optional<size_t> Header::find(std::string_view name) const {
  const std::string loose = loose_name(name);
  for (const bool exactly : {true, false}) {
    std::optional<size_t> found;
    for (size_t column = 0; column < fields_.size() && !name.empty(); ++column) {
      const std::string& candidate = fields_[column].name;
      if (exactly ? !is_called(fields_[column], name) : loose.empty() || loose_name(candidate) != loose)
        continue;
      if (found) {
        fail("{} could be column {} ({}) or column {} ({}). {}", quote(name), *found + 1,
             quote(fields_[*found].name), column + 1, quote(candidate),
             exactly ? "Rename one of them in the header" : "Give its exact name");
      }
      found = column;
    }
    if (found) return found;
  }
  return std::nullopt;
}

std::optional<size_t> Header::find_exact(std::string_view name) const {
  const auto has_name = [name](const Field& field) { return is_called(field, name); };
  return any_of(fields_, has_name) ? find(name) : std::nullopt;
}

std::vector<size_t> Header::columns_of(Field::Use use) const {
  std::vector<size_t> columns;
  for (size_t column = 0; column < fields_.size(); ++column) {
    if (fields_[column].use == use) columns.push_back(column);
  }
  return columns;
}

Names Header::data_names() const {
  Names names;
  for (const size_t column : columns_of(Field::Use::Data)) names.push_back(fields_[column].name);
  return names;
}

std::string loose_name(std::string_view name) {
  constexpr int32_t kNoBreakSpace = 0xA0;
  constexpr int32_t kByteOrderMark = 0xFEFF;
  std::string loose;
  while (!name.empty()) {
    // Finding the header asks this of many cells, at every start.
    if (is_letter(name[0]) || is_digit(name[0])) {
      loose += static_cast<char>(name[0] | 0x20);
      name.remove_prefix(1);
      continue;
    }
    const int32_t code_point = take_code_point(name);
    const bool is_leading_underscore = code_point == '_' && loose.find_first_not_of('_') == std::string::npos;
    const bool is_filler = code_point == kNoBreakSpace || code_point == kByteOrderMark ||
                           (code_point < 0x80 && contains(" \t\r\n_-*`", static_cast<char>(code_point)));
    if (is_leading_underscore || !is_filler) append_code_point(loose, utf8proc_tolower(code_point));
  }
  return loose;
}

WantedNames::WantedNames(const Names& names) {
  for (const std::string& name : names) {
    std::string loose = loose_name(name);
    if (!loose.empty() && std::count(loose_.begin(), loose_.end(), loose) == 0)
      loose_.push_back(std::move(loose));
  }
}

size_t WantedNames::count_among(const std::vector<std::string_view>& cells) const {
  constexpr size_t kLongestName = 1024;
  std::vector<size_t> found;
  for (const std::string_view cell : cells) {
    if (cell.size() > kLongestName) continue;
    const size_t place = std::find(loose_.begin(), loose_.end(), loose_name(cell)) - loose_.begin();
    if (place < loose_.size() && std::count(found.begin(), found.end(), place) == 0) found.push_back(place);
  }
  return found.size();
}

}  // namespace windowcli
