#include <simdjson.h>

#include "expr/functions.h"

namespace windowcli {
namespace {

namespace json = simdjson::ondemand;
using Text = std::string_view;

struct Step {
  std::string name;
  std::optional<size_t> index;
};

// $.user.tags[0]['a name']
std::optional<std::vector<Step>> parse_path(Text path) {
  if (!path.starts_with('$')) return std::nullopt;
  std::vector<Step> steps;
  for (path.remove_prefix(1); !path.empty();) {
    size_t end = path.find(']');
    if (path.starts_with('.')) {
      end = std::min(path.find_first_of(".[", 1), path.size()) - 1;
      if (end == 0 || path.substr(1, end) == "*") return std::nullopt;
      steps.push_back({std::string(path.substr(1, end))});
    } else if (path.starts_with("['") && (end = path.find("']", 2)) != Text::npos) {
      steps.push_back({std::string(path.substr(2, end++ - 2))});
    } else if (path.starts_with('[') && end != Text::npos && all_digits(path.substr(1, end - 1))) {
      steps.push_back({"", parse_integer(path.substr(1, end - 1)).value_or(-1)});
    } else {
      return std::nullopt;
    }
    path.remove_prefix(end + 1);
  }
  return steps;
}

bool descend(json::value& value, const Step& step) {
  if (step.index) {
    json::array array;
    return value.get(array) == simdjson::SUCCESS && array.at(*step.index).get(value) == simdjson::SUCCESS;
  }
  json::object object;
  if (value.get(object) != simdjson::SUCCESS) return false;
  for (auto field : object) {
    Text name;
    if (field.unescaped_key().get(name) != simdjson::SUCCESS) return false;
    if (name == step.name) return field.value().get(value) == simdjson::SUCCESS;
  }
  return false;
}

// A string gives its value; anything else gives its JSON, so a number keeps all its digits.
std::optional<std::string> text_at(Text document, const std::vector<Step>& path) {
  thread_local json::parser parser;
  json::document root;
  json::value value;
  if (parser.iterate(document.data(), document.size(), document.size() + kReadPadding).get(root) !=
          simdjson::SUCCESS ||
      !trim(document).ends_with(trim(document).starts_with('[') ? ']' : '}') ||
      root.get_value().get(value) != simdjson::SUCCESS) {
    return std::nullopt;
  }
  for (const Step& step : path) {
    if (!descend(value, step)) return std::nullopt;
  }
  Text text = trim(value.raw_json_token());
  if (text.starts_with('"'))
    return value.get(text) == simdjson::SUCCESS ? std::optional(std::string(text)) : std::nullopt;
  if (!text.starts_with('{') && !text.starts_with('[')) {
    return parse_number(text) || text == "true" || text == "false" ? std::optional(std::string(text))
                                                                   : std::nullopt;
  }
  if (simdjson::to_json_string(value).get(text) != simdjson::SUCCESS) return std::nullopt;
  std::string compact(text.size() + kReadPadding, '\0');
  size_t size = 0;
  if (simdjson::minify(text.data(), text.size(), compact.data(), size) != simdjson::SUCCESS)
    return std::nullopt;
  compact.resize(size);
  return compact;
}

Expression get_json_object(const Call& call) {
  const std::optional<std::vector<Step>> path = parse_path(call.fixed_text(1));
  if (!path) call.fail_at(1, "a path is written as in '$.user.tags[0]', and has no wildcards");
  return lift(
      kText, [steps = *path](Text document) { return text_at(document, steps); }, call.text(0));
}

}  // namespace

std::vector<Function> json_functions() {
  return {{"get_json_object", "json, path",
           "The text at a path such as '$.user.tags[0]'; NULL if it is not there.", get_json_object}};
}

}  // namespace windowcli
