#include "base/phrases.h"
#include "base/ranges.h"
#include "cases/page_runner.h"
#include "cli/invocation.h"

namespace windowcli {
namespace {

CommandHost::Paths paths_of(const PageCommand& page_command) {
  const Names& arguments = page_command.arguments;
  const auto is_named = [&](const Command& command) {
    return !arguments.empty() && command.name == arguments[0];
  };
  const auto command = find_if(commands(), is_named);
  if (command == commands().end()) {
    const bool only_prints = !arguments.empty() && (arguments[0].starts_with('-') || arguments[0] == "help");
    if (only_prints || page_command.expected.status == 2) return {};
    throw BrokenCase{page_command.line,
                     fmt::format("{} is not one of windowcli's commands", quote(page_command.text))};
  }
  Options options;
  CommandHost::Paths paths;
  try {
    options = parse_options(*command, {arguments.begin() + 1, arguments.end()});
    paths.read = files_in_settings(options);
  } catch (const Error&) {
    return {};  // it will fail in the same way when it runs, before it touches any file
  }
  if (options.help) return {};
  if (command->name == "test") throw BrokenCase{page_command.line, "a case cannot run windowcli test"};

  if (command->operands.are_input) {
    paths.read.insert(paths.read.end(), options.operands.begin(), options.operands.end());
    const bool needs_operand =
        !options.spec.has(Setting::Table) && !(options.plan && options.spec.has(Setting::Sql));
    if ((options.operands.empty() && needs_operand) ||
        std::count(paths.read.begin(), paths.read.end(), "-") > 0)
      throw BrokenCase{page_command.line, "a case has no standard input. Name a file of the page"};
  }
  if (command->name == "init")
    paths.read.insert(paths.read.end(), options.operands.begin(), options.operands.end());
  if (options.expect) (options.update ? paths.written : paths.read).push_back(*options.expect);
  if (options.output) paths.written.push_back(*options.output);
  return paths;
}

int run_captured(const Names& arguments, std::string& out, std::string& err) {
  const Console console{[&out](std::string_view text) { out += text; },
                        [&err](std::string_view text) { err += text; }};
  return static_cast<int>(run_command_line(arguments, console));
}

std::string describe(const CaseResult& result, const Palette& palette) {
  const std::string verdict = result.verdict == CaseResult::Verdict::Updated  ? palette.green("updated")
                              : result.verdict == CaseResult::Verdict::Failed ? palette.red("FAILED")
                                                                              : palette.red("BROKEN");
  std::string text =
      fmt::format("{}:{}: {}: {}\n", printable(result.page), result.line, verdict, printable(result.name));
  for (std::string_view details = result.details; !details.empty();) {
    const std::string_view line = take_line(details);
    text += fmt::format("    {}\n", line.starts_with("- ")   ? palette.red(line)
                                    : line.starts_with("+ ") ? palette.green(line)
                                                             : std::string(line));
  }
  return text;
}

Status run_test(const Options& options, const Console& console) {
  const Invocation invocation(options, console);
  if (options.operands.empty()) fail("test needs the pages or folders to run, as in windowcli test docs");
  const Names pages = find_pages(options.operands);
  if (options.junit) check_writable(*options.junit);
  for (const std::string& page : pages) {
    if (options.junit && is_same_file(*options.junit, page))
      fail("--junit would overwrite the page {}", printable(page));
  }

  const PageOptions page_options{options.update, options.filter.value_or(""), options.cases, options.list,
                                 options.root ? std::optional(real_folder(*options.root)) : std::nullopt};
  const ByteSink out = [&console](std::string_view text) {
    try {
      console.out(text);
    } catch (const ClosedPipe&) {
      return;  // the verdict stands, however much of it is read
    }
  };

  std::vector<CaseResult> results;
  for (const std::string& page : pages) {
    for (CaseResult& result : run_page(page, page_options, {paths_of, run_captured})) {
      if (result.verdict != CaseResult::Verdict::Passed) {
        const bool is_error = result.verdict == CaseResult::Verdict::Broken;
        (is_error ? console.err
                  : out)(describe(result, is_error ? invocation.err_palette() : invocation.out_palette()));
      }
      results.push_back(std::move(result));
    }
  }
  if (options.list) {
    out(case_list(results));
    const auto is_failure = [](const CaseResult& result) { return result.is_failure(); };
    return any_of(results, is_failure) ? Status::Failed : Status::Done;
  }
  if (options.github) out(github_annotations(results));
  for (const std::string& name : options.cases) {
    if (none_of(results, [&](const CaseResult& each) { return each.name == name || each.is_failure(); }))
      fail("--case {}: no case has that heading. --list gives those that there are", quote(name));
  }
  if (results.empty()) {
    fail("no case was found{}. A case is a heading with a console fence below it",
         options.filter ? " with " + quote(*options.filter) + " in its name" : "");
  }
  if (options.junit) write_file(*options.junit, junit_report(results));
  const auto failed = count_if(results, [](const CaseResult& result) { return result.is_failure(); });
  out(fmt::format("{} passed, {} failed\n", std::ssize(results) - failed, failed));
  if (any_of(results, [](const CaseResult& result) { return result.verdict == CaseResult::Verdict::Broken; }))
    return Status::Failed;
  return failed > 0 ? Status::CheckFailed : Status::Done;
}

}  // namespace

Command test_command() {
  return {"test",
          {"PATH...", std::numeric_limits<size_t>::max()},
          "Run golden cases kept in markdown pages.",
          "Runs the cases in markdown pages; a folder is searched for *.md. A heading names a case. "
          "A comment such as <!-- file: clicks.md --> makes a file of the table or fence below it. "
          "A console fence holds commands that begin with \"$ windowcli\", "
          "each followed by its output and, if it is not 0, its status in brackets. "
          "Lines of standard error begin with \"! \".\n"
          "No shell is run, and a case cannot write outside its scratch folder.",
          "  windowcli test README.md docs\n  windowcli test cases --filter session --update\n",
          {Group::Test, Group::General},
          run_test};
}

}  // namespace windowcli
