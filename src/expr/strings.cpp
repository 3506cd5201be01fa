// Lengths and positions count code points, from 1.
#include <fmt/core.h>
#include <utf8proc.h>

#include "base/ranges.h"
#include "expr/functions.h"

namespace windowcli {
namespace {

constexpr int64_t kToTheEnd = std::numeric_limits<int64_t>::max();

using Text = std::string_view;

int64_t length_of(Text text) {
  return count_if(text, [](char c) { return !is_continuation_byte(c); });
}

// In bytes.
size_t offset_of(Text text, int64_t code_points) {
  size_t offset = 0;
  for (; offset < text.size() && code_points > 0; --code_points) {
    for (++offset; offset < text.size() && is_continuation_byte(text[offset]);) ++offset;
  }
  return offset;
}

Text substring(Text text, int64_t position, int64_t length) {
  const int64_t start = position > 0 ? position - 1 : position < 0 ? length_of(text) + position : 0;
  if (start < 0 && length > 0) length += start;
  text.remove_prefix(offset_of(text, start));
  return text.substr(0, offset_of(text, length));
}

std::string upper(Text text) {
  std::string out;
  while (!text.empty()) {
    const int32_t c = take_code_point(text);
    if (c == U'ß') {
      out += "SS";
    } else {
      append_code_point(out, utf8proc_toupper(c));
    }
  }
  return out;
}

std::string initcap(Text text) {
  std::string out;
  while (!text.empty()) {
    const int32_t c = utf8proc_tolower(take_code_point(text));
    append_code_point(out, out.empty() || out.back() == ' ' ? utf8proc_totitle(c) : c);
  }
  return out;
}

Text last_character(Text text) {
  size_t begin = text.size() - 1;
  while (begin > 0 && is_continuation_byte(text[begin])) --begin;
  return text.substr(begin);
}

// Spark puts the characters first in ltrim and rtrim, and last in btrim.
Expression trim_ends(const Call& call, bool at_start, bool at_end) {
  const size_t subject = at_start && at_end ? 0 : call.size() - 1;
  return lift(
      kText,
      [=](Text text, Text characters) {
        while (at_start && !text.empty() && contains(characters, text.substr(0, offset_of(text, 1))))
          text.remove_prefix(offset_of(text, 1));
        while (at_end && !text.empty() && contains(characters, last_character(text)))
          text.remove_suffix(last_character(text).size());
        return text;
      },
      call.text(subject), call.text_or(1 - subject, " "));
}

Outcome<std::string> too_long() { return {"", State::Overflow, Cause::TextTooLong}; }

Expression pad(const Call& call, bool at_start) {
  return lift(
      kText,
      [=](Text text, int64_t length, Text filler) -> Outcome<std::string> {
        if (length > kLongestMadeText) return too_long();
        const int64_t missing = std::max<int64_t>(length, 0) - length_of(text);
        if (missing <= 0 || filler.empty()) return {std::string(text.substr(0, offset_of(text, length)))};
        std::string padding;
        for (int64_t left = missing, each = std::max<int64_t>(length_of(filler), 1); left > 0; left -= each) {
          padding += filler.substr(0, offset_of(filler, left));
        }
        return {at_start ? padding.append(text) : std::string(text).append(padding)};
      },
      call.text(0), call.whole(1), call.text_or(2, " "));
}

Expression repeat(const Call& call) {
  return lift(
      kText,
      [](Text text, int64_t times) -> Outcome<std::string> {
        if (Int128{times} * text.size() > kLongestMadeText) return too_long();
        std::string out;
        for (int64_t i = 0; i < times && !text.empty(); ++i) out += text;
        return {out};
      },
      call.text(0), call.whole(1));
}

Expression replace(const Call& call) {
  return lift(
      kText,
      [](Text text, Text from, Text to) -> Outcome<std::string> {
        int64_t growth = 0;
        for (size_t at = text.find(from); !from.empty() && at != Text::npos;
             at = text.find(from, at + from.size())) {
          growth += std::ssize(to) - std::ssize(from);
        }
        return growth > kLongestMadeText ? too_long() : Outcome<std::string>{replace_all(text, from, to)};
      },
      call.text(0), call.text(1), call.text_or(2, ""));
}

Expression locate(const Call& call, size_t part, size_t subject) {
  return lift(
      int_type(call.dialect),
      [](Text wanted, Text text, int64_t start) -> int64_t {
        const size_t found = start < 1 ? Text::npos : text.find(wanted, offset_of(text, start - 1));
        return found == Text::npos ? 0 : length_of(text.substr(0, found)) + 1;
      },
      call.text(part), call.text(subject), call.whole_or(2, 1));
}

TextList parts_of(Text text, Text delimiter) {
  TextList parts;
  for (size_t at = text.find(delimiter); !delimiter.empty() && at != Text::npos; at = text.find(delimiter)) {
    parts.push_back(text.substr(0, at));
    text.remove_prefix(at + delimiter.size());
  }
  parts.push_back(text);
  return parts;
}

// From 1, or from the end if negative. Spark fails on 0 in any mode.
Outcome<Text> element_at(const TextList& list, int64_t position) {
  if (position == 0) return {{}, State::Overflow, Cause::ZeroIndex};
  const int64_t index = position < 0 ? std::ssize(list) + position : position - 1;
  return index >= 0 && index < std::ssize(list) ? Outcome<Text>{list[index]}
                                                : failure<Text>(Cause::BadIndex, Dialect::Spark);
}

Outcome<Text> split_part(Text text, Text delimiter, int64_t position) {
  const Outcome<Text> part = element_at(parts_of(text, delimiter), position);
  return part.state == State::Null ? Outcome<Text>{text.substr(0, 0)} : part;
}

// Delimiters may overlap.
Text substring_index(Text text, Text delimiter, int64_t count) {
  if (count == 0 || delimiter.empty()) return text.substr(0, 0);
  size_t at = count > 0 ? text.find(delimiter) : text.rfind(delimiter);
  for (Int128 left = magnitude(count); left > 1 && at != Text::npos; --left)
    at = count > 0 ? text.find(delimiter, at + 1) : at == 0 ? Text::npos : text.rfind(delimiter, at - 1);
  if (at == Text::npos) return text;
  return count > 0 ? text.substr(0, at) : text.substr(at + delimiter.size());
}

// Spark's concat and reverse of an array give an array, and not its text.
Expression text_and_no_array(const Call& call, size_t i) {
  if (call.kind(i) == Kind::List)
    call.lack_at(i, fmt::format("{} takes no array here. array_join makes text of one", call.name()));
  return call.text(i);
}

std::string reverse(Text text) {
  std::string out;
  for (; !text.empty(); text.remove_suffix(last_character(text).size())) out += last_character(text);
  return out;
}

std::string translate(Text text, Text from, Text to) {
  std::string out;
  for (; !text.empty(); text.remove_prefix(offset_of(text, 1))) {
    const Text character = text.substr(0, offset_of(text, 1));
    const size_t found = from.find(character);
    out += found == Text::npos ? character : substring(to, length_of(from.substr(0, found)) + 1, 1);
  }
  return out;
}

// With a separator, which comes first, NULLs are left out; without one they spread.
Expression concat(const Call& call, bool has_separator) {
  Expressions parts;
  for (size_t i = 0; i < call.size(); ++i) {
    const bool is_joined = has_separator && i > 0 && call.kind(i) == Kind::List;
    parts.push_back(is_joined ? call.invoke("array_join", {call[i], call.text(0)})
                              : text_and_no_array(call, i));
  }
  auto evaluate = [parts, has_separator](Frame& frame) -> ColumnPtr {
    std::vector<ColumnPtr> columns;
    for (const Expression& part : parts) columns.push_back(part.evaluate(frame));
    auto out = std::make_shared<Column>(kText, frame.rows);
    std::string text;
    for (size_t row = 0; row < frame.rows; ++row) {
      State& state = out->states()[row];
      text.clear();
      for (size_t i = 0, joined = 0; i < columns.size(); ++i) {
        if (has_separator && i > 0 && columns[i]->states()[row] == State::Null) continue;
        state = std::max(state, columns[i]->states()[row]);
        if (has_separator && i == 0) continue;
        if (has_separator && joined++ > 0) text += columns[0]->values<Text>()[row];
        text += columns[i]->values<Text>()[row];
      }
      if (state == State::Present) out->values<Text>()[row] = frame.arena.copy(text);
    }
    return out;
  };
  return {kText, evaluate, all_constant(parts)};
}

Expression text_to_text(const Call& call, std::string (*function)(Text)) {
  return lift(
      kText, [function](Text text) { return function(text); }, text_and_no_array(call, 0));
}

Expression array_join(const Call& call) {
  return lift(
      kText,
      [](const TextList& list, Text separator) -> Outcome<std::string> {
        if (std::ssize(list) * std::ssize(separator) > kLongestMadeText) return too_long();
        return {join({list.begin(), list.end()}, separator)};
      },
      call.as(0, {Kind::List}), call.text(1));
}

std::string character(int64_t code) {
  std::string text;
  if (code > 0 && code % 256 != 0) append_code_point(text, static_cast<int32_t>(code % 256));
  return text;
}

int64_t find_in_set(Text wanted, Text list) {
  const TextList parts = parts_of(list, ",");
  const auto found = std::find(parts.begin(), parts.end(), wanted);
  return found == parts.end() ? 0 : found - parts.begin() + 1;
}

Expression list_of(const Call& call) { return call.as(0, {Kind::List}); }

}  // namespace

std::string unicode_lower(Text text) {
  std::string out;
  while (!text.empty()) append_code_point(out, utf8proc_tolower(take_code_point(text)));
  return out;
}

std::span<const Function> string_functions() {
  using C = const Call&;
  static constexpr Function kFunctions[] = {
      {"||", "a, b", "", [](C c) { return concat(c, false); }},
      {"concat", "s, ...", "The texts joined; NULL if any is.", [](C c) { return concat(c, false); }},
      {"concat_ws", "separator, s, ...", "The texts that are not NULL, joined.",
       [](C c) { return concat(c, true); }},
      {"upper ucase", "s", "In capitals.", [](C c) { return text_to_text(c, upper); }},
      {"lower lcase", "s", "In small letters.", [](C c) { return text_to_text(c, unicode_lower); }},
      {"initcap", "s", "A capital after each space, and small letters elsewhere.",
       [](C c) { return text_to_text(c, initcap); }},
      {"reverse", "s", "Backwards.", [](C c) { return text_to_text(c, reverse); }},
      {"length len char_length character_length", "s", "The number of characters.",
       [](C c) {
         return lift(
             int_type(c.dialect), [](Text s) { return length_of(s); }, c.text(0));
       }},
      {"octet_length", "s", "The number of bytes.",
       [](C c) {
         return lift(
             int_type(c.dialect), [](Text s) { return s.size(); }, c.text(0));
       }},
      {"ascii", "s", "The code point of the first character.",
       [](C c) {
         return lift(
             int_type(c.dialect), [](Text s) { return s.empty() ? 0 : take_code_point(s); }, c.text(0));
       }},
      {"chr char", "n", "The character whose code point is n modulo 256.",
       [](C c) {
         return lift(
             kText, [](int64_t n) { return character(n); }, c.whole(0));
       }},
      {"space", "n", "That many spaces.",
       [](C c) {
         return c.invoke("repeat", {constant(" "), c.whole(0)});
       }},
      {"find_in_set", "s, list", "The place of s among the parts between the commas of list, or 0.",
       [](C c) {
         return lift(
             int_type(c.dialect), [](Text s, Text list) { return find_in_set(s, list); }, c.text(0),
             c.text(1));
       }},
      {"btrim trim", "s[, characters]",
       "Without spaces, or these characters, at either end. Also trim(BOTH c FROM s).",
       [](C c) { return trim_ends(c, true, true); }},
      {"ltrim", "[characters, ]s", "The same, at the start only.",
       [](C c) { return trim_ends(c, true, false); }},
      {"rtrim", "[characters, ]s", "The same, at the end only.",
       [](C c) { return trim_ends(c, false, true); }},
      {"lpad", "s, length[, filler]", "Filled on the left, or cut, to that length.",
       [](C c) { return pad(c, true); }},
      {"rpad", "s, length[, filler]", "Filled on the right, or cut, to that length.",
       [](C c) { return pad(c, false); }},
      {"repeat", "s, times", "s, that many times.", repeat},
      {"substring substr", "s, start[, length]", "A part; a negative start counts from the end.",
       [](C c) {
         return lift(
             kText, [](Text s, int64_t at, int64_t n) { return substring(s, at, n); }, c.text(0), c.whole(1),
             c.whole_or(2, kToTheEnd));
       }},
      {"left", "s, length", "The first characters.",
       [](C c) {
         return lift(
             kText, [](Text s, int64_t n) { return substring(s, 1, n); }, c.text(0), c.whole(1));
       }},
      {"right", "s, length", "The last characters.",
       [](C c) {
         return lift(
             kText, [](Text s, int64_t n) { return n > 0 ? substring(s, -n, n) : s.substr(0, 0); }, c.text(0),
             c.whole(1));
       }},
      {"replace", "s, from[, to]", "With every from replaced, or removed.", replace},
      {"translate", "s, from, to", "With each character of from replaced by its match in to.",
       [](C c) {
         return lift(
             kText, [](Text s, Text from, Text to) { return translate(s, from, to); }, c.text(0), c.text(1),
             c.text(2));
       }},
  };
  return kFunctions;
}

std::span<const Function> search_functions() {
  using C = const Call&;
  static constexpr Function kFunctions[] = {
      {"instr", "s, part", "Where part first is, or 0.", [](C c) { return locate(c, 1, 0); }},
      {"locate position", "part, s[, start]", "The same, from a start.", [](C c) { return locate(c, 0, 1); }},
      {"contains", "s, part", "Whether part is in s.",
       [](C c) {
         return lift(
             kBool, [](Text s, Text part) { return contains(s, part); }, c.text(0), c.text(1));
       }},
      {"startswith", "s, part", "Whether s starts with part.",
       [](C c) {
         return lift(
             kBool, [](Text s, Text part) { return s.starts_with(part); }, c.text(0), c.text(1));
       }},
      {"endswith", "s, part", "Whether s ends with part.",
       [](C c) {
         return lift(
             kBool, [](Text s, Text part) { return s.ends_with(part); }, c.text(0), c.text(1));
       }},
      {"split_part", "s, delimiter, n", "The nth part, from the end if n is negative.",
       [](C c) {
         return lift(
             kText, [](Text s, Text delimiter, int64_t n) { return split_part(s, delimiter, n); }, c.text(0),
             c.text(1), c.whole(2));
       }},
      {"substring_index", "s, delimiter, n",
       "All before the nth delimiter; if n is negative, after the nth from the end.",
       [](C c) {
         return lift(
             kText, [](Text s, Text delimiter, int64_t n) { return substring_index(s, delimiter, n); },
             c.text(0), c.text(1), c.whole(2));
       }},
  };
  return kFunctions;
}

std::span<const Function> array_functions() {
  using C = const Call&;
  static constexpr Function kFunctions[] = {
      {"get", "array, index", "An element, from 0. Also array[index].",
       [](C c) {
         return lift(
             kText,
             [cause = c.is_subscript() ? Cause::BadIndex : Cause::None](const TextList& list, int64_t i) {
               return i >= 0 && i < std::ssize(list) ? Outcome<Text>{list[i]}
                                                     : failure<Text>(cause, Dialect::Spark);
             },
             list_of(c), c.whole(1));
       }},
      {"element_at", "array, n", "An element, from 1, or from the end if n is negative.",
       [](C c) {
         return lift(
             kText, [](const TextList& list, int64_t n) { return element_at(list, n); }, list_of(c),
             c.whole(1));
       }},
      {"size cardinality", "array", "The number of elements; -1 for NULL.",
       [](C c) {
         const Type type = int_type(c.dialect);
         return c.invoke("coalesce", {lift(
                                          type, [](const TextList& list) { return list.size(); }, list_of(c)),
                                      constant(type, -1)});
       }},
      {"array_join", "array, separator", "The elements, joined.", array_join},
      {"array_contains", "array, s", "Whether s is an element.",
       [](C c) {
         return lift(
             kBool,
             [](const TextList& list, Text s) {
               return std::find(list.begin(), list.end(), s) != list.end();
             },
             list_of(c), c.text(1));
       }},
  };
  return kFunctions;
}

}  // namespace windowcli
