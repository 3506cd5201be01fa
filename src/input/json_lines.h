#pragma once

#include <absl/container/flat_hash_map.h>

#include "input/format.h"

namespace windowcli {

inline constexpr int kDeepestJson = 200;

// The fields that a JSON Lines input has shown so far, in the order they came. Nested ones have dotted names.
class JsonFields {
 public:
  JsonFields() = default;
  explicit JsonFields(bool are_of_kcat) : are_of_kcat_(are_of_kcat) {}

  // Adds those of a chunk; unless `keeps_all`, only those with a wanted name.
  void discover(const Chunk& chunk, const Names& wanted_names, bool keeps_all);

  std::optional<size_t> find(const std::string& name) const {
    const auto found = positions_.find(name);
    return found == positions_.end() ? std::nullopt : std::optional(found->second);
  }
  const std::vector<Field>& fields() const { return fields_; }
  bool are_of_kcat() const { return are_of_kcat_; }

 private:
  bool are_of_kcat_ = false;
  std::vector<Field> fields_;
  absl::flat_hash_map<std::string, size_t> positions_;
};

// Wanted in place of a column, it gives the fields that are data and are not wanted otherwise, as one cell:
// see bundle_cells(). Cells::have_strings then goes on with every column of the header.
inline constexpr size_t kOtherJsonFields = ~size_t{0};
// With more, field names vary, and a cell for each would cost a row far more than its values.
inline constexpr size_t kMostFieldsApart = 64;

// One JSON object on each line, perhaps after the labels of Kafka's console consumer. Its columns are a
// guess: a field that was not known breaks it, if it matters.
class JsonLinesFormat final : public Format {
 public:
  JsonLinesFormat(JsonFields fields, const Names& wanted_names, bool wants_all);

  Cells split(const Chunk& chunk, std::span<const size_t> wanted) const override;

 private:
  JsonFields fields_;
  WantedNames wanted_names_;
  bool wants_all_;
};

}  // namespace windowcli
