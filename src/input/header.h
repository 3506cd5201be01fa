#pragma once

#include <optional>

#include "base/text.h"

namespace windowcli {

inline constexpr size_t kMostColumns = 100'000;

struct Field {
  enum class Use {
    Data,
    RowId,   // Pathway's unnamed first column: not data, but part of what a retraction repeats
    Hidden,  // an index column, or a JSON object whose members are columns of their own
  };

  std::string name;
  Use use = Use::Data;
  std::string alias;  // another exact name for it, if any

  bool operator==(const Field&) const = default;
};

class Header {
 public:
  Header() = default;
  explicit Header(std::vector<Field> fields) : fields_(std::move(fields)) {}

  // The exact name wins; failing that, case, spaces and underscores do not matter. Fails if two columns
  // match.
  std::optional<size_t> find(std::string_view name) const;
  std::optional<size_t> find_exact(std::string_view name) const;
  std::vector<size_t> columns_of(Field::Use use) const;
  Names data_names() const;

  size_t size() const { return fields_.size(); }
  const Field& operator[](size_t column) const { return fields_[column]; }
  bool operator==(const Header&) const = default;

 private:
  std::vector<Field> fields_;
};

// The form in which "Event Time", "eventTime" and "event_time" are equal, but "time" and "__time__" are not.
std::string loose_name(std::string_view name);

// The names that a job mentions. How many of them a row has is how a header is told from a title.
class WantedNames {
 public:
  explicit WantedNames(const Names& names);
  size_t count_among(const std::vector<std::string_view>& cells) const;

 private:
  Names loose_;
};

}  // namespace windowcli
