// The only file that includes CLI11, which is slow to compile.
#include <CLI/CLI.hpp>

#include "base/error.h"
#include "base/phrases.h"
#include "base/ranges.h"
#include "cases/page.h"
#include "cli/command.h"
#include "job/script.h"

namespace windowcli {
namespace {

bool is_named(const Flag& flag, std::string_view name) {
  if (!contains(flag.names, name)) return false;
  const auto names = split(flag.names, ',');
  return std::find(names.begin(), names.end(), name) != names.end();
}

std::string_view name_in(std::string_view argument) { return argument.substr(0, argument.find('=')); }

// Short flags may be joined, as in -qo.
bool may_use(std::string_view argument, const Flag& flag) {
  if (argument.starts_with("--")) return is_named(flag, name_in(argument));
  const auto is_its_letter = [&flag](char letter) { return is_named(flag, std::string{'-', letter}); };
  return argument.starts_with('-') && std::any_of(argument.begin() + 1, argument.end(), is_its_letter);
}

[[noreturn]] void fail_unknown(const Command& command, std::string_view argument) {
  const std::string_view name = name_in(argument);
  Names known;
  for (const Flag& flag : all_flags()) {
    for (const std::string_view alias : split(flag.names, ',')) {
      if (command.takes(flag)) known.emplace_back(alias);
    }
  }
  Names takers;
  for (const Command& other : commands()) {
    const auto has_it = [&](const Flag& flag) { return other.takes(flag) && is_named(flag, name); };
    if (any_of(all_flags(), has_it)) takers.emplace_back(other.name);
  }
  fail("{0} has no flag {1}.{2} See windowcli {0} --help", command.name, quote(name),
       takers.empty() ? did_you_mean(name, known) : fmt::format(" It belongs to {}.", listed(takers)));
}

void store(const Flag& flag, const Names& values, Options& options) {
  if (const auto* setting = std::get_if<Setting>(&flag.target)) options.spec.set(*setting, values);
  if (const auto* is_on = std::get_if<bool Options::*>(&flag.target)) options.** is_on = true;
  if (const auto* one = std::get_if<Options::Value Options::*>(&flag.target)) options.** one = values[0];
  if (const auto* many = std::get_if<Names Options::*>(&flag.target)) options.** many = values;
}

// Every value is taken as text, since CLI11 reads 010 as 8 and saturates on overflow.
void add_flag(CLI::App& app, const Flag& flag, Options& options) {
  const std::string names(flag.names);
  if (flag.value.empty()) {
    app.add_flag_callback(names, [&] { store(flag, {""}, options); })->disable_flag_override();
    return;
  }
  const auto take = [&options, &flag](const CLI::results_t& values) {
    for (const std::string& value : values) {
      const bool is_a_flag = value.starts_with("--") && is_letter(value[2]) && flag.value != "SETTINGS";
      if (is_a_flag) fail("{} needs a value, {}, before {}", flag.name(), flag.value, quote(value));
    }
    if (!flag.is_repeatable() && std::count(values.begin(), values.end(), values[0]) != std::ssize(values))
      fail("{} is given more than once, with different values. Keep one", flag.name());
    store(flag, flag.is_repeatable() ? values : Names{values[0]}, options);
    return true;
  };
  app.add_option(names, take)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)->allow_extra_args(false);
}

JobSpec parse_settings(std::string_view flag, const std::string& text) {
  try {
    return parse_options({.name = flag == "--with" ? "compare" : "replay", .groups = with_settings({})},
                         split_words(text, 0))
        .spec;
  } catch (const BrokenCase& broken) {
    fail("{} {}: {}", flag, quote(text), broken.cause);
  } catch (const Error& error) {
    fail("{} {}: {}", flag, quote(text), error.what());
  }
}

}  // namespace

Options parse_options(const Command& command, const Names& arguments) {
  Options options;
  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  // Declaring a flag is slow enough to show in the start-up time, so only those that may be used are.
  for (const Flag& flag : all_flags()) {
    const auto mentions = [&](const std::string& argument) { return may_use(argument, flag); };
    if (command.takes(flag) && any_of(arguments, mentions)) add_flag(app, flag, options);
  }
  try {
    Names reversed;
    for (auto argument = arguments.rbegin(); argument != arguments.rend(); ++argument) {
      // CLI11 would take the next argument as the value of "--flag=".
      const bool has_empty_value = argument->starts_with("--") && argument->find('=') + 1 == argument->size();
      if (has_empty_value) reversed.emplace_back();
      reversed.push_back(has_empty_value ? std::string(name_in(*argument)) : *argument);
    }
    app.parse(reversed);
  } catch (const CLI::ParseError& error) {
    const std::string_view problem = error.what();
    const std::string_view name = problem.substr(0, problem.find(':'));
    if (contains(problem, "missing")) fail("{} needs a value. See windowcli {} --help", name, command.name);
    if (contains(problem, "override"))
      fail("--{} is a switch, and takes no value", problem.substr(0, problem.find(' ')));
    fail("{}. See windowcli {} --help", printable(problem), command.name);
  }

  bool flags_have_ended = false;
  for (const std::string& argument : app.remaining()) {
    if (!flags_have_ended && argument == "--") {
      flags_have_ended = true;
      continue;
    }
    if (!flags_have_ended && argument.size() > 1 && argument[0] == '-') fail_unknown(command, argument);
    options.operands.push_back(argument);
  }
  if (options.operands.size() > command.operands.most) {
    fail("{} has no use for {}. A value with spaces in it needs quotes. See windowcli {} --help",
         command.name, quote(options.operands[command.operands.most]), command.name);
  }
  if (const std::optional<std::string> right = options.spec.text(Setting::Right))
    options.spec.set_nested(Setting::Right, parse_settings("--right", *right));
  return options;
}

JobSpec parse_changes(const std::string& text) { return parse_settings("--with", text); }

Names files_in_settings(const Options& options) {
  Names files = files_named(options.spec);
  for (const std::string& changes : options.with) {
    for (std::string& file : files_named(parse_changes(changes))) files.push_back(std::move(file));
  }
  return files;
}

}  // namespace windowcli
