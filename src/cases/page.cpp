#include "cases/page.h"

#include <fmt/core.h>

#include <set>
#include <span>
#include <utility>

#include "base/phrases.h"
#include "base/ranges.h"
#include "cases/markdown.h"

namespace windowcli {
namespace {

using Line = MarkdownLine;

std::optional<int> status_of(std::string_view line) {
  line = trim(line);
  const bool is_status = line.size() == 3 && line[0] == '[' && is_digit(line[1]) && line[2] == ']';
  return is_status ? std::optional(line[1] - '0') : std::nullopt;
}

bool is_command(const Line& line) { return line.text.starts_with("$ ") || line.text == "$"; }

// "$ windowcli", behind any indent and any markers of lists and quotes.
bool looks_like_command(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of(" \t\f\v\r>-+*.)0123456789"), line.size()));
  if (!line.starts_with('$')) return false;
  line = trim(line.substr(1));
  return line.substr(0, line.find_first_of(" \t")) == "windowcli";
}

bool would_read_as_output(std::string_view line, bool is_last) {
  const bool is_fence = trim(line).starts_with("```") || trim(line).starts_with("~~~");
  return !is_fence && !is_one_of(line, {"$", "!"}) && !line.starts_with("$ ") && !line.starts_with("! ") &&
         !looks_like_command(line) && !(is_last && status_of(line));
}

class PageParser {
 public:
  explicit PageParser(std::string_view text) : text_(text), markdown_(text) {
    for (const Line& line : lines_) {
      if (looks_like_command(line.text)) page_.lines_not_run.insert(line.number);
    }
  }

  Page parse() {
    while (next_ < lines_.size()) {
      const Line& line = lines_[next_];
      if (const std::optional<Fence> fence = markdown_.fence_at(next_)) {
        const bool holds_case = same_ignoring_case(fence->language, "console");
        pass_over(*fence, holds_case);
        if (holds_case) add_commands(fence->body, line);
      } else if (trim(line.text).starts_with("<!--") || file_named_at(next_)) {
        take_comment();
      } else {
        note_heading(trim(line.text));
        ++next_;
      }
    }
    return std::move(page_);
  }

 private:
  void note_heading(std::string_view text) {
    const std::string_view title = text.substr(std::min(text.find_first_not_of('#'), text.size()));
    const std::string_view below = next_ + 1 < lines_.size() ? trim(lines_[next_ + 1].text) : "";
    const bool is_underlined = below.size() >= 3 && contains("=-", below[0]) &&
                               below.find_first_not_of(below[0]) == std::string_view::npos;
    if ((title.size() < text.size() && title.starts_with(' ')) || (is_underlined && !text.empty())) {
      heading_ = trim(title);
      starts_case_ = true;
    }
  }

  // One that is of no use here may end with its list item or quote. Any other would hide what follows it.
  void pass_over(const Fence& fence, bool is_used) {
    if (!fence.is_closed && (is_used || !fence.is_behind_marker))
      throw BrokenCase{lines_[next_].number, "this fence is never closed"};
    next_ += 1 + fence.body.size() + (fence.is_closed ? 1 : 0);
    const bool shows_a_page = is_one_of(ascii_lower(fence.language), {"markdown", "md"});
    if (!shows_a_page) return;
    for (const Line& line : fence.body) page_.lines_not_run.erase(line.number);
  }

  std::optional<std::string_view> file_named_at(size_t index) const {
    const std::string_view text = trim(markdown_.without_markers(index));
    if (!text.starts_with("<!--")) return std::nullopt;
    const std::string_view inside = trim(text.substr(4));
    if (!inside.starts_with("file:")) return std::nullopt;
    return trim(inside.substr(5, inside.find("-->") - 5));
  }

  void take_comment() {
    const Line& first = lines_[next_];
    const std::optional<std::string_view> name = file_named_at(next_);
    while (!contains(lines_[next_++].text, "-->")) {
      if (next_ == lines_.size()) throw BrokenCase{first.number, "this comment is never closed"};
    }
    if (!name) return;
    if (!is_contained(*name)) {
      throw BrokenCase{
          first.number,
          fmt::format("a file needs a plain name inside the scratch folder, not {}", quote(*name))};
    }
    page_.files.push_back({std::string(*name), take_file(first)});
  }

  std::string take_file(const Line& comment) {
    const bool is_quoted = contains(comment.text.substr(0, comment.text.find('<')), '>');
    const auto next_text = [&] {
      const std::string_view text = lines_[next_].text;
      return is_quoted ? text.substr(std::min(text.find_first_not_of(" \t>"), text.size())) : text;
    };
    while (next_ < lines_.size() && trim(next_text()).empty()) ++next_;
    std::string content;
    const std::optional<Fence> fence = next_ < lines_.size() ? markdown_.fence_at(next_) : std::nullopt;
    if (fence && fence->language != "console") {
      pass_over(*fence, true);
      for (const Line& line : fence->body) content.append(line.text).push_back('\n');
      return content;
    }
    for (; next_ < lines_.size() && contains(next_text(), '|') && !markdown_.fence_at(next_); ++next_)
      content.append(next_text()).push_back('\n');
    if (content.empty()) throw BrokenCase{comment.number, "no table or fence follows this file's name"};
    return content;
  }

  void add_commands(const std::vector<Line>& body, const Line& opening) {
    auto line = find_if(body, [](const Line& l) { return !trim(l.text).empty(); });
    if (line == body.end() || !is_command(*line)) {
      throw BrokenCase{line == body.end() ? opening.number : line->number,
                       "a console fence must begin with a command, as in $ windowcli replay ..."};
    }
    if (std::exchange(starts_case_, false)) page_.cases.push_back({std::string(heading_)});
    while (line != body.end()) {
      PageCommand command{
          .line = line->number,
          .text = std::string(trim(line->text.substr(1))),
          .margin = std::string(line->margin),
          .line_end = std::string(
              text_.substr(opening.begin, opening.end - opening.begin).ends_with("\r\n") ? "\r\n" : "\n"),
          .files_before = page_.files.size()};
      page_.lines_not_run.erase(line->number);
      while (command.text.ends_with('\\') && line + 1 != body.end()) {
        command.text.pop_back();
        command.text += trim((++line)->text);
      }
      command.expected_begin = command.expected_end = line++->end;
      const auto next = std::find_if(line, body.end(), is_command);
      read_expected({line, next}, command);
      line = next;

      command.arguments = split_words(command.text, command.line);
      if (command.arguments.empty() || command.arguments[0] != "windowcli") {
        throw BrokenCase{command.line, fmt::format("a case runs only windowcli's own commands, not {}",
                                                   quote(command.text))};
      }
      command.arguments.erase(command.arguments.begin());
      page_.cases.back().commands.push_back(std::move(command));
    }
  }

  static void read_expected(std::span<const Line> lines, PageCommand& command) {
    while (!lines.empty() && trim(lines.back().text).empty()) lines = lines.first(lines.size() - 1);
    for (const Line& line : lines) {
      if (looks_like_command(line.text)) {
        throw BrokenCase{line.number,
                         "this command would be taken for output. Begin its line with $ and a space"};
      }
      command.expected_end = line.end;
      const std::optional<int> status = &line == &lines.back() ? status_of(line.text) : std::nullopt;
      if (status) {
        command.expected.status = *status;
      } else if (line.text.starts_with("! ") || line.text == "!") {
        command.expected.err.emplace_back(line.text.substr(std::min<size_t>(line.text.size(), 2)));
      } else {
        command.expected.out.emplace_back(line.text);
      }
    }
  }

  std::string_view text_;
  const Markdown markdown_;
  const std::vector<Line>& lines_ = markdown_.lines();
  size_t next_ = 0;
  std::string_view heading_ = "(no heading)";
  bool starts_case_ = true;
  Page page_;
};

}  // namespace

Names Transcript::lines() const {
  Names all = out;
  for (const std::string& line : err) all.push_back(line.empty() ? "!" : "! " + line);
  if (status != 0) all.push_back(fmt::format("[{}]", status));
  return all;
}

std::string PageCommand::as_expected(const Transcript& actual) const {
  const Names lines = actual.lines();
  for (const std::string& output : actual.out) {
    if (would_read_as_output(output, &output == &actual.out.back() && lines.size() == actual.out.size()))
      continue;
    throw BrokenCase{
        line, fmt::format("the output line {} would not read back as output. Use --format markdown or jsonl",
                          quote(output))};
  }
  std::string written;
  for (const std::string& one : lines) {
    written += one.empty() ? margin.substr(0, margin.find_last_of('>') + 1) : margin;
    // A quote's marker takes one space with it.
    if (margin.ends_with('>') && one.starts_with(' ')) written += ' ';
    written += one + line_end;
  }
  return written;
}

Page parse_page(std::string_view text) { return PageParser(text).parse(); }

Names split_words(std::string_view command, int64_t line) {
  Names words;
  bool in_word = false;
  char mark = 0;
  for (size_t i = 0; i < command.size(); ++i) {
    char c = command[i];
    const char next = i + 1 < command.size() ? command[i + 1] : ' ';
    if (mark == 0 && c == '#' && !in_word) break;
    const bool expands = c == '`' || (c == '$' && (is_letter(next) || contains("({_", next)));
    if ((mark == 0 && contains("|&;<>", c)) || (mark != '\'' && expands)) {
      throw BrokenCase{
          line, fmt::format(
                    "{} needs a shell, and none is run. If it is part of a value, put that in single quotes",
                    quote({&c, 1}))};
    }
    if (mark == 0 && is_space(c)) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    if (mark == 0 ? c == '\'' || c == '"' : c == mark) {
      mark = mark == 0 ? c : '\0';
      continue;
    }
    if (c == '\\' && i + 1 < command.size() && (mark == 0 || (mark == '"' && contains("\"\\$`", next))))
      c = command[++i];
    words.back() += c;
  }
  if (mark != 0) throw BrokenCase{line, "a quote is never closed"};
  return words;
}

bool is_contained(std::string_view path) {
  if (path.starts_with("./")) path.remove_prefix(2);
  const auto parts = split(path, '/');
  return !contains(path, '\0') &&
         none_of(parts, [](std::string_view part) { return part.empty() || part[0] == '.'; });
}

}  // namespace windowcli
