// The man page, the shell completions and the manual's list of flags, all from the one table of flags.
#include <absl/functional/function_ref.h>
#include <fmt/core.h>

#include <array>

#include "cli/command.h"
#include "format/table_writer.h"
#include "job/job.h"

namespace windowcli {
namespace {

Names engine_names() {
  Names names;
  for (const Engine& engine : engines()) names.push_back(engine.name());
  return names;
}

// With spaces between them; empty if the value is free.
std::string choices_of(const Flag& flag) {
  if (flag.name() == "--engine") return join(engine_names(), " ");
  return contains(flag.value, '|') ? replace_all(flag.value, "|", " ") : "";
}

std::vector<Flag> flags_of(const Command& command) {
  std::vector<Flag> flags;
  std::copy_if(all_flags().begin(), all_flags().end(), std::back_inserter(flags),
               [&](const Flag& flag) { return command.takes(flag); });
  return flags;
}

std::string takers_of(const Flag& flag) {
  Names names;
  for (const Command& command : commands()) {
    if (command.takes(flag)) names.emplace_back(command.name);
  }
  return join(names, ", ");
}

// Calls `heading` before each run of flags that share a title and commands.
std::string flag_sections(absl::FunctionRef<std::string(std::string_view, const std::string&)> heading,
                          std::string (*entry)(const Flag&)) {
  std::string text;
  std::optional<Group> group;
  for (const Flag& flag : all_flags()) {
    if (std::exchange(group, flag.group) != flag.group)
      text += heading(title_of(flag.group), takers_of(flag));
    text += entry(flag);
  }
  return text;
}

std::string roff(std::string_view text) {
  const std::string escaped =
      replace_all(replace_all(replace_all(text, "\\", "\\e"), "-", "\\-"), "'", "\\(aq");
  return (escaped.starts_with('.') ? "\\&" : "") + escaped;
}

std::string man_page() {
  std::string page = ".TH WINDOWCLI 1 \"\" \"windowcli " WINDOWCLI_VERSION
                     "\"\n.SH NAME\n"
                     "windowcli \\- replay a table through event\\-time windows as a stream engine would\n"
                     ".SH SYNOPSIS\n.B windowcli\n.I command\n.RI [ input ]\n.RI [ flags ]\n.SH COMMANDS\n";
  for (const Command& command : commands()) {
    page += fmt::format(".SS \"{} {}\"\n{}\n.PP\n.nf\n{}.fi\n", command.name, command.operands.usage,
                        replace_all(roff(command.about), "\n", "\n.PP\n"), roff(command.examples));
  }
  page += ".SH OPTIONS\n";
  page += flag_sections(
      [](std::string_view title, const std::string& takers) {
        return fmt::format(".SS \"{}\"\nFor {}.\n", title, takers);
      },
      [](const Flag& flag) {
        return fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(replace_all(flag.names, ",", ", ")),
                           roff(flag.value), roff(flag.help));
      });
  return page +
         ".SH EXIT STATUS\n0 if done, 1 if a check said no, "
         "and 2 for bad usage or input, or a failed write.\n"
         ".SH ENVIRONMENT\n.TP\n.B TMPDIR\nWhere piped input, "
         "large output and large sorts are kept.\n.TP\n.B NO_COLOR\nTurns colour off.\n";
}

std::string markdown_page() {
  return "# Flags\n\nThis page is the output of `windowcli generate markdown`.\n" +
         flag_sections(
             [](std::string_view title, const std::string& takers) {
               return fmt::format("\n## {}\n\nFor {}.\n\n| Flag | Meaning |\n|---|---|\n", title, takers);
             },
             [](const Flag& flag) {
               const std::string usage = replace_all(flag.names, ",", ", ") +
                                         (flag.value.empty() ? "" : " ") +
                                         replace_all(flag.value, "|", "\\|");
               return fmt::format("| `{}` | {} |\n", usage, escape_markdown(flag.help));
             });
}

std::string bash_completion() {
  std::string by_flag;
  for (const Flag& flag : all_flags()) {
    if (flag.value.empty() || flag.value == "FILE") continue;
    by_flag +=
        fmt::format("    {}) words=\"{}\" ;;\n", replace_all(flag.names, ",", " | "), choices_of(flag));
  }
  Names names;
  std::string by_command;
  for (const Command& command : commands()) {
    names.emplace_back(command.name);
    Names flags;
    for (const Flag& flag : flags_of(command)) flags.push_back(replace_all(flag.names, ",", " "));
    by_command += fmt::format("      {}) words=\"{}\" ;;\n", command.name, join(flags, " "));
  }
  return fmt::format(R"(_windowcli() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} words=""
  case ${{COMP_WORDS[COMP_CWORD - 1]}} in
{}    engines) words="{}" ;;
  esac
  if ((COMP_CWORD == 1)); then
    words="{} --help --version"
  elif [[ $current == -* ]]; then
    case ${{COMP_WORDS[1]}} in
{}    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}}
complete -o default -F _windowcli windowcli
)",
                     by_flag, join(engine_names(), " "), join(names, " "), by_command);
}

// The first sentence, in a form that both zsh and fish take inside single quotes.
std::string hint(std::string_view help) {
  std::string text(help.substr(0, std::min(help.find(". "), help.size() - 1)));
  std::erase_if(text, [](char c) { return contains("'[]\\", c); });
  return replace_all(text, ":", " -");
}

std::string zsh_completion() {
  std::string names;
  std::string by_command;
  for (const Command& command : commands()) {
    names += fmt::format("    '{}:{}'\n", command.name, hint(command.summary));
    by_command += fmt::format("  {})\n    _arguments \\\n", command.name);
    for (const Flag& flag : flags_of(command)) {
      const std::string action = flag.value == "FILE"       ? "_files"
                                 : choices_of(flag).empty() ? " "
                                                            : '(' + choices_of(flag) + ')';
      for (const std::string_view name : split(flag.names, ',')) {
        by_command +=
            fmt::format("      '{}{}[{}]{}' \\\n", flag.is_repeatable() ? "*" : "", name, hint(flag.help),
                        flag.value.empty() ? "" : fmt::format(":{}:{}", flag.value, action));
      }
    }
    by_command += command.name == "engines"
                      ? fmt::format("      ':engine:({})' ;;\n", join(engine_names(), " "))
                      : "      '*:file:_files' ;;\n";
  }
  return fmt::format(
      "#compdef windowcli\nif ((CURRENT == 2)); "
      "then\n  local -a names=(\n{}  )\n  _describe command names\n  return\nfi\n"
      "shift words\n((CURRENT--))\ncase $words[1] in\n{}esac\n",
      names, by_command);
}

std::string fish_completion() {
  std::string text =
      fmt::format("complete -c windowcli -n '__fish_seen_subcommand_from engines' -f -a '{}'\n",
                  join(engine_names(), " "));
  for (const Command& command : commands()) {
    text += fmt::format("complete -c windowcli -n __fish_use_subcommand -f -a {} -d '{}'\n", command.name,
                        hint(command.summary));
  }
  for (const Flag& flag : all_flags()) {
    text += fmt::format("complete -c windowcli -n '__fish_seen_subcommand_from {}'",
                        replace_all(takers_of(flag), ",", ""));
    for (const std::string_view name : split(flag.names, ','))
      text += name.starts_with("--") ? fmt::format(" -l {}", name.substr(2))
                                     : fmt::format(" -s {}", name.substr(1));
    if (!flag.value.empty())
      text += flag.value == "FILE" ? " -r" : fmt::format(" -x -a '{}'", choices_of(flag));
    text += fmt::format(" -d '{}'\n", hint(flag.help));
  }
  return text;
}

Status run_generate(const Options& options, const Console& console) {
  constexpr std::array kMakers = {man_page, bash_completion, zsh_completion, fish_completion, markdown_page};
  const std::string kind = options.operands.empty() ? "" : options.operands[0];
  console.out(
      kMakers.at(parse_choice("what to generate", kind, {"man", "bash", "zsh", "fish", "markdown"}))());
  return Status::Done;
}

}  // namespace

Command generate_command() {
  return {"generate",
          {"man|bash|zsh|fish|markdown", 1},
          "Print the man page, or a shell's completions.",
          "Prints the man page, the completions for a shell, or the list of flags as markdown. "
          "The packages install the first two.",
          "  source <(windowcli generate bash)\n",
          {Group::General},
          run_generate};
}

}  // namespace windowcli
