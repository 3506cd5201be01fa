#include "input/json_layout.h"

#include "base/error.h"
#include "base/file_names.h"
#include "base/phrases.h"
#include "input/converter.h"

namespace windowcli {
namespace {

// Follows one object far enough to see where it ends. The parser checks the rest.
struct JsonNesting {
  int64_t depth = 0;
  bool is_in_string = false;
  bool is_escaped = false;

  void follow(char c) {
    if (is_in_string) {
      is_in_string = is_escaped || c != '"';
      is_escaped = !is_escaped && c == '\\';
    } else if (c == '"') {
      is_in_string = true;
    } else if (c == '{') {
      ++depth;
    } else if (c == '}') {
      --depth;
    }
  }

  // Returns how many objects begin on the line, before anything that has no place between them.
  int follow_line(std::string_view line) {
    int begun = 0;
    for (const char c : line) {
      if (depth == 0 && (is_space(c) || contains("[],", c))) continue;
      if (depth == 0 && c != '{') break;
      if (depth == 0) ++begun;
      follow(c);
    }
    return begun;
  }
};

enum class JsonShape { AsItIs, Spread, SharingLines };

JsonShape json_shape_of(std::string_view head) {
  head = trim(after_json_preamble(head));
  const std::string_view inside = head.starts_with('[') ? trim(head.substr(1)) : "no array";
  const bool is_array = inside.starts_with('{') || inside.empty() || inside == "]";
  if (!is_array && !head.starts_with('{')) return JsonShape::AsItIs;
  if (is_array && !contains(head, '\n') && head.size() > 1) return JsonShape::SharingLines;

  bool is_spread = is_array || trim(head.substr(0, head.find('\n'))) == "{";
  bool goes_on = false;  // the last line continues an object
  JsonNesting nesting;
  while (!head.empty()) {
    const std::string_view line = take_line(head);
    goes_on = nesting.depth > 0 && !nesting.is_in_string && !line.empty() && contains(" \t\"}", line[0]);
    // An object that breaks off is a torn row of JSON Lines, which can be skipped by itself.
    if (!goes_on && !is_spread) nesting = {};
    if (nesting.follow_line(line) > 1) return JsonShape::SharingLines;
    is_spread |= goes_on && nesting.depth == 0;
  }
  return is_spread || (goes_on && !nesting.is_in_string) ? JsonShape::Spread : JsonShape::AsItIs;
}

class ObjectPerLine final : public Converter {
 public:
  ObjectPerLine(std::unique_ptr<ByteReader> input, std::string name, bool keeps_lines)
      : Converter(std::move(input), std::move(name)), keeps_lines_(keeps_lines) {}

 private:
  size_t convert(std::string_view& input, char* out, size_t size) override {
    for (; !input.empty() && ready_.size() < size; input.remove_prefix(1)) {
      nesting_.depth > 0 ? take_in_object(input[0]) : take_between_objects(input[0]);
      if (input[0] == '\n') ++line_;
    }
    const size_t count = ready_.copy(out, size);
    ready_.erase(0, count);
    return count;
  }

  size_t finish(std::string_view /*unused_input*/, char* /*out*/, size_t /*size*/) override {
    if (nesting_.depth > 0)
      fail_at(object_line_, "an object begins here and never ends. Was the file cut off?");
    if (is_in_array_) fail_at(array_line_, "an array begins here and never ends. Was the file cut off?");
    return 0;
  }

  void take_in_object(char c) {
    if (c == '\n' && nesting_.is_in_string) fail_at(line_, "a JSON string is not closed on its line");
    const bool is_layout = is_space(c) && !nesting_.is_in_string;
    if (!std::exchange(follows_layout_, is_layout) || !is_layout) ready_ += is_layout ? ' ' : c;
    nesting_.follow(c);
    if (nesting_.depth > 0) return;
    ready_ += '\n';
    ++line_written_;
  }

  void take_between_objects(char c) {
    is_in_comment_ = c != '\n' && (is_in_comment_ || contains("#/%`", c));
    if (is_in_comment_ || is_space(c) || c == ',') return;
    if (c == '{') return begin_object();
    if (c != (is_in_array_ ? ']' : '[')) {
      fail_at(line_, "something here is not a JSON object. Each row is one, alone or in an array");
    }
    is_in_array_ = !is_in_array_;
    array_line_ = line_;
  }

  void begin_object() {
    if (keeps_lines_ && line_written_ > line_) {
      fail_at(line_,
              "two objects begin on this line, unlike those above. "
              "`jq -c .`, or `jq -c '.[]'` for an array, puts each on its own");
    }
    for (; keeps_lines_ && line_written_ < line_; ++line_written_) ready_ += '\n';
    object_line_ = line_;
    take_in_object('{');
  }

  [[noreturn]] void fail_at(int64_t line, std::string_view cause) const {
    fail("{}, line {}: {}", name_, line, cause);
  }

  bool keeps_lines_;
  std::string ready_;
  JsonNesting nesting_;
  bool is_in_array_ = false;
  bool is_in_comment_ = false;
  bool follows_layout_ = false;
  int64_t line_ = 1;
  int64_t line_written_ = 1;
  int64_t object_line_ = 0;
  int64_t array_line_ = 0;
};

}  // namespace

bool is_beside_json(std::string_view line) {
  if (line.starts_with('{')) return false;
  return line.empty() || line.starts_with('#') || line.starts_with("//") || line.starts_with("```") ||
         line.starts_with('%') ||
         (line.ends_with(" messages") && contains(line, "Processed a total of ") && !contains(line, '\t'));
}

std::string_view after_json_preamble(std::string_view text) {
  for (std::string_view rest = text; !text.empty() && is_beside_json(trim(take_line(rest)));) text = rest;
  return text;
}

DecodedBytes as_json_lines(DecodedBytes bytes, const Source& source) {
  auto peeker = std::make_unique<Peeker>(std::move(bytes.reader), source.is_live());
  const JsonShape shape = json_shape_of(peeker->head());
  bytes.reader = std::move(peeker);
  if (shape == JsonShape::AsItIs) return bytes;
  bytes.reader =
      std::make_unique<ObjectPerLine>(std::move(bytes.reader), source.name(), shape == JsonShape::Spread);
  if (shape == JsonShape::SharingLines) bytes.first_line += kCountsObjects;
  return bytes;
}

}  // namespace windowcli
