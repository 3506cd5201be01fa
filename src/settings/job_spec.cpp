#include "settings/job_spec.h"

#include "base/error.h"
#include "base/phrases.h"
#include "base/ranges.h"

namespace windowcli {

void JobSpec::set(Setting setting, Names texts, std::string origin) {
  given_[setting] = {std::move(texts), std::move(origin)};
}

std::vector<Setting> JobSpec::given() const {
  std::vector<Setting> settings;
  settings.reserve(given_.size());
  for (const auto& entry : given_) settings.push_back(entry.first);
  return settings;
}

std::optional<std::string> JobSpec::text(Setting setting) const {
  return has(setting) ? std::optional(texts(setting).front()) : std::nullopt;
}

const Names& JobSpec::texts(Setting setting) const {
  static const Names none;
  return has(setting) ? given_.at(setting).texts : none;
}

std::string JobSpec::origin(Setting setting) const {
  const bool is_from_flag = !has(setting) || given_.at(setting).origin.empty();
  return is_from_flag ? std::string(flag_of(setting)) : given_.at(setting).origin;
}

std::optional<size_t> JobSpec::choice(Setting setting) const {
  if (!has(setting)) return std::nullopt;
  const auto choices = split(info_of(setting).value, '|');
  return parse_choice(origin(setting), texts(setting).front(), {choices.begin(), choices.end()});
}

size_t parse_choice(std::string_view origin, std::string_view value, const Names& choices) {
  const auto found = std::find(choices.begin(), choices.end(), value);
  if (found == choices.end())
    fail("{} is {}, not {}.{}", origin, listed(choices, "or"), quote(value), did_you_mean(value, choices));
  return found - choices.begin();
}

std::string as_flags(const JobSpec& spec, SettingInfo::Topic last) {
  Names words;
  for (const SettingInfo& info : all_settings()) {
    if (info.topic > last) continue;
    for (const std::string& text : spec.texts(info.setting)) {
      words.emplace_back(flag_of(info.setting));
      if (!info.value.empty()) words.push_back(shell_word(text));
    }
  }
  return join(words, " ");
}

std::string shell_word(const std::string& value) {
  const auto is_plain = [](char c) { return is_letter(c) || is_digit(c) || contains("_-.,:=/+%", c); };
  if (!value.empty() && all_of(value, is_plain)) return value;
  if (printable(value) != value)
    return fmt::format("$'{}'", printable(replace_all(replace_all(value, "\\", "\\\\"), "'", "\\'")));
  // The "$." of a JSON path means nothing to a shell.
  const bool expands = replace_all(value, "$.", "").find_first_of("\"$`\\!") != std::string::npos;
  if (contains(value, '\'') && !expands) return '"' + value + '"';
  return fmt::format("'{}'", replace_all(value, "'", "'\\''"));
}

}  // namespace windowcli
