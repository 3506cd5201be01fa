#include "input/json_lines.h"

#include <simdjson.h>

#include <functional>

#include "base/error.h"
#include "base/phrases.h"
#include "input/json_layout.h"
#include "input/json_patterns.h"
#include "input/kafka_dump.h"
#include "input/spelling.h"
#include "table/packed_row.h"
#include "table/sparse_row.h"

namespace windowcli {
namespace {

namespace json = simdjson::ondemand;

static_assert(kReadPadding >= simdjson::SIMDJSON_PADDING);

struct Member {
  enum class Shape { Scalar, String, Null, Object, Payload };

  const std::string& name;
  Shape shape;
  std::string_view text;  // as it was written; of a string or in a payload, only until the next line is read
  std::string_view token = text;  // a string too as it was written
};

// Visits every field of an object, checking all of the line on the way.
class LineWalker {
 public:
  using Visitor = std::function<void(const Member&)>;

  LineWalker(const JsonFields& fields, Visitor visit)
      : is_kcat_(fields.are_of_kcat()), visit_(std::move(visit)) {}

  // Returns what is wrong with the line, if anything.
  std::optional<std::string> walk(std::string_view line) {
    if (is_kcat_) return walk_kcat(line);
    if (line.starts_with('{')) return walk_json(line);
    const std::optional<ConsoleRecord> record = read_console_record(line);
    if (!record) return walk_json(line);
    for (const auto& [label, number] : record->numbers)
      visit_({std::string(label), Member::Shape::Scalar, number});
    const auto visit_text = [this](const std::string& name, std::string_view text) {
      visit_({name, text == "null" ? Member::Shape::Null : Member::Shape::Scalar, text});
    };
    if (record->key) visit_text("Key", *record->key);
    if (record->value.starts_with('{')) return walk_json(record->value);
    visit_text("Value", record->value);
    return std::nullopt;
  }

 private:
  std::optional<std::string> walk_kcat(std::string_view line) {
    payload_.clear();
    if (std::optional<std::string> fault = walk_json(line, kKcatPrefix); fault || payload_.empty())
      return fault;
    const std::string_view payload(payload_.data(), payload_.size() - kReadPadding);
    if (!walk_json(payload)) return std::nullopt;
    return fmt::format("the payload {} is not valid JSON, or is nested deeper than the limit of {}",
                       quote(payload), kDeepestJson);
  }

  std::optional<std::string> walk_json(std::string_view line, std::string_view prefix = {}) {
    try {
      name_ = prefix;
      is_in_record_ = !prefix.empty();
      document_ = parser_.iterate(line.data(), line.size(), line.size() + kReadPadding);
      if (!line.starts_with('{')) throw simdjson::simdjson_error(simdjson::INCORRECT_TYPE);
      walk_object(document_.get_object(), 1, true);
      if (document_.current_location().error() == simdjson::SUCCESS)
        throw simdjson::simdjson_error(simdjson::TAPE_ERROR);
      return std::nullopt;
    } catch (const simdjson::simdjson_error& problem) {
      if (problem.error() == simdjson::MEMALLOC) throw std::bad_alloc();
      if (problem.error() == simdjson::DEPTH_ERROR)
        return fmt::format("the JSON is nested deeper than the limit of {}", kDeepestJson);
      return fmt::format(
          "{} is not valid JSON, or not one whole object. "
          "JSON Lines has one on each line, which `jq -c` writes",
          quote(line));
    }
  }

  void walk_object(json::object object, int depth, bool is_named) {
    const size_t prefix = name_.size();
    for (auto field : object) {
      name_.resize(prefix);
      if (depth > 1) name_ += '.';
      name_ += field.unescaped_key().value();
      walk_value(field.value().value(), depth, is_named);
    }
    name_.resize(prefix);
  }

  // What is inside an array has no name, and is only checked.
  void walk_value(json::value value, int depth, bool is_named) {
    std::string_view text = trim(value.raw_json_token());
    std::string_view token = text;
    Member::Shape shape = Member::Shape::Scalar;
    const bool is_payload = is_in_record_ && depth == 1 && name_ == kKcatPayload;
    if (text.starts_with('{') || text.starts_with('[')) {
      if (depth >= kDeepestJson) throw simdjson::simdjson_error(simdjson::DEPTH_ERROR);
      if (text[0] == '{') {
        shape = Member::Shape::Object;
        walk_object(value.get_object(), depth + 1, is_named && !is_payload);
      } else {
        for (auto element : value.get_array()) walk_value(element.value(), depth + 1, false);
      }
      const char* end = document_.current_location();
      token = text = trim({text.data(), static_cast<size_t>(end - text.data())});
    } else if (text.starts_with('"')) {
      shape = Member::Shape::String;
      text = value.get_string();
    } else if (text == "null") {
      shape = Member::Shape::Null;
    } else if (!parse_number(text) && !is_one_of(text, {"true", "false", "NaN", "Infinity", "-Infinity"})) {
      throw simdjson::simdjson_error(simdjson::TAPE_ERROR);  // Python writes those last three
    }
    if (const std::optional<std::string_view> object = is_payload ? json_in_payload(text) : std::nullopt) {
      // It is walked once the record has been, as the parser holds one document at a time.
      payload_.assign(*object).append(kReadPadding, ' ');
      text = {payload_.data(), object->size()};
      shape = Member::Shape::Payload;
    }
    if (is_named) visit_({name_, shape, text, token});
  }

  bool is_kcat_;
  bool is_in_record_ = false;  // of kcat, and not in its payload
  std::string payload_;        // padded
  Visitor visit_;
  json::parser parser_;
  json::document document_;
  std::string name_;
};

// Makes the cells of one chunk.
class JsonSplitter {
 public:
  // `on_new_field` hears of each field that the header lacks, or knows only as an object.
  using FieldWatcher = std::function<void(const std::string& name, bool is_known, int64_t line)>;

  JsonSplitter(const JsonFields& fields, const Header& header, std::span<const size_t> wanted,
               FieldWatcher on_new_field)
      : fields_(fields), header_(header), wanted_(wanted), on_new_field_(std::move(on_new_field)) {
    for (size_t place = 0; place < wanted.size(); ++place) {
      if (wanted[place] == kOtherJsonFields) {
        others_place_ = place;
      } else {
        columns_[wanted[place]].place = place;
      }
    }
  }

  Cells split(const Chunk& chunk) {
    cells_ = cells_for(chunk, wanted_.size());
    cells_.have_strings.resize(wanted_.size() + (others_place_ ? header_.size() : 0));
    number_ = chunk.first_line;
    for (std::string_view rest = chunk.text;; ++number_) {
      patterns_.read_rows(rest, number_, cells_);
      if (rest.empty()) return std::move(cells_);
      const std::string_view before = rest;
      line_ = trim(take_line(rest));
      if (!is_beside_json(line_)) parse(before.substr(0, before.size() - rest.size()));
    }
  }

 private:
  struct ColumnState {
    std::optional<size_t> place;  // among those wanted
    int64_t seen_on = 0;
    std::string_view cell;
  };

  void parse(std::string_view whole_line) {
    fault_.reset();
    others_.clear();
    parsed_.reset();
    if (!others_place_ && !patterns_.is_full() && line_.starts_with('{') &&
        std::count(line_.begin(), line_.end(), '{') < kDeepestJson / 2)
      parsed_ = {whole_line};
    if (const std::optional<std::string> cause = walker_.walk(line_)) fault_ = {number_, "", *cause};
    if (fault_) return cells_.bad_rows.push_back(*fault_);
    if (parsed_) patterns_.learn(*parsed_);
    add_row();
  }

  void visit(const Member& member) {
    const std::optional<size_t> column = fields_.find(member.name);
    const bool is_data = column && header_[*column].use == Field::Use::Data;
    const bool is_value = member.shape == Member::Shape::Scalar || member.shape == Member::Shape::String;
    if (!column || (is_value && !is_data)) on_new_field_(member.name, column.has_value(), number_);
    const std::optional<size_t> place = column ? columns_[*column].place : std::nullopt;
    if (parsed_ && !add_to_pattern(member, place, column && !is_data)) parsed_.reset();
    if (!column || (!place && !(others_place_ && is_data))) return;

    ColumnState& state = columns_[*column];
    if (std::exchange(state.seen_on, number_) == number_)
      fault_ = {number_, member.name, "the object has this field twice"};
    if (!place && member.shape != Member::Shape::Null) others_.push_back({*column});
    if (member.shape == Member::Shape::String && contains(member.text, '\0')) {
      // Kafka's keys are often numbers in binary.
      if (member.name == "kafka.key" || (member.name == "key" && is_kcat_record(line_))) {
        state.cell = cells_.arena.copy(replace_all(member.text, {"\0", 1}, "␀"));
        return;
      }
      fault_ = {number_, member.name, "the text holds a NUL character"};
    }
    const bool is_fleeting = member.shape == Member::Shape::String || fields_.are_of_kcat();
    state.cell = is_fleeting ? cells_.arena.copy(member.text) : member.text;
    const size_t noted_at = place.value_or(wanted_.size() + *column);
    if (member.shape == Member::Shape::String && !cells_.have_strings[noted_at])
      cells_.have_strings[noted_at] = is_telling_string(member.text);
    if (member.shape == Member::Shape::Null) state.cell = {};
  }

  // Returns false if another value in its place could mean more than a pattern can tell.
  bool add_to_pattern(const Member& member, std::optional<size_t> place, bool was_an_object) {
    const bool is_in_payload = parsed_->payload_value.has_value() &&
                               std::less_equal()(parsed_->payload.data(), member.token.data()) &&
                               std::less_equal()(member.token.data(), &parsed_->payload.back());
    if (member.shape == Member::Shape::Object) return !place;
    if (member.shape == Member::Shape::Payload) {
      if (place || parsed_->payload_value || !member.token.starts_with('"')) return false;
      parsed_->payload_value = parsed_->values.size();
      parsed_->payload = member.text;
    } else if (was_an_object || (fields_.are_of_kcat() && member.name == kKcatPayload)) {
      return false;
    }
    (is_in_payload ? parsed_->payload_values : parsed_->values).push_back({member.token, place});
    return true;
  }

  void add_row() {
    cells_.lines.push_back(number_);
    for (size_t place = 0; place < wanted_.size(); ++place) {
      if (place == others_place_) continue;
      const ColumnState& state = columns_[wanted_[place]];
      cells_.columns[place].push_back(state.seen_on == number_ ? state.cell : std::string_view());
    }
    if (!others_place_) return;
    for (auto& [column, text] : others_)
      text = columns_[column].cell.empty() ? kEmptyText : columns_[column].cell;
    bundle_cells(others_, bundle_);
    cells_.columns[*others_place_].push_back(cells_.arena.copy(bundle_));
  }

  const JsonFields& fields_;
  const Header& header_;
  std::span<const size_t> wanted_;
  FieldWatcher on_new_field_;
  std::vector<ColumnState> columns_{header_.size()};
  std::optional<size_t> others_place_;
  LineWalker walker_{fields_, [this](const Member& member) { visit(member); }};
  JsonPatterns patterns_;
  Cells cells_;

  // Of the line in hand.
  int64_t number_ = 0;
  std::string_view line_;
  std::optional<BadRow> fault_;
  std::optional<JsonPatterns::Parsed> parsed_;  // while it may become a pattern
  SparseCells others_;
  std::string bundle_;
};

}  // namespace

void JsonFields::discover(const Chunk& chunk, const Names& wanted_names, bool keeps_all) {
  const WantedNames wanted(wanted_names);
  LineWalker walker(*this, [&](const Member& member) {
    const bool is_object = member.shape >= Member::Shape::Object;
    if (const std::optional<size_t> known = find(member.name)) {
      if (!is_object && member.shape != Member::Shape::Null) fields_[*known].use = Field::Use::Data;
      return;
    }
    if (!keeps_all && wanted.count_among({member.name}) == 0) return;
    if (fields_.size() == kMostColumns)
      fail("the JSON has more fields than the limit of {} columns", with_commas(kMostColumns));
    positions_.emplace(member.name, fields_.size());
    fields_.push_back({member.name, is_object ? Field::Use::Hidden : Field::Use::Data});
  });
  for (std::string_view rest = chunk.text; !rest.empty();) {
    if (const std::string_view line = trim(take_line(rest)); !is_beside_json(line)) walker.walk(line);
  }
}

JsonLinesFormat::JsonLinesFormat(JsonFields fields, const Names& wanted_names, bool wants_all)
    : fields_(std::move(fields)), wanted_names_(wanted_names), wants_all_(wants_all) {
  header = fields_.are_of_kcat() ? kcat_header(fields_.fields()) : Header(fields_.fields());
  style.nulls = CellStyle::Nulls::Json;
}

Cells JsonLinesFormat::split(const Chunk& chunk, std::span<const size_t> wanted) const {
  const auto on_new_field = [this](const std::string& name, bool is_known, int64_t line) {
    if (wants_all_ || (!is_known && wanted_names_.count_among({name}) > 0))
      throw BrokenGuess{{line, name, "no earlier row has this field"}};
  };
  return JsonSplitter(fields_, header, wanted, on_new_field).split(chunk);
}

}  // namespace windowcli
