#include "input/json_patterns.h"

#include "input/spelling.h"

namespace windowcli {
namespace {

// Each skip_ function returns the end of what it skips, or null for anything that is left to the parser. None
// passes a control character, so none leaves its line.

constexpr uint64_t each_byte(uint8_t byte) { return 0x0101010101010101U * byte; }

// The lowest bit that is set marks the first byte below `limit`.
uint64_t bytes_below(uint64_t word, uint8_t limit) {
  return (word - each_byte(limit)) & ~word & each_byte(0x80);
}

[[gnu::always_inline]] inline const char* skip_json_digits(const char* text) {
  for (;; text += 8) {
    const uint64_t word = load_word(text) ^ each_byte('0');
    if (const uint64_t others = ((word + each_byte(0x76)) | word) & each_byte(0x80); others != 0)
      return text + std::countr_zero(others) / 8;
  }
}

[[gnu::always_inline]] inline const char* skip_json_number(const char* text) {
  const char* end = skip_json_digits(text);
  if (end == text) return nullptr;
  if (*end == '.') end = skip_json_digits(end + 1);
  return end;
}

[[gnu::always_inline]] inline const char* skip_plain_characters(const char* text) {
  for (;; text += 8) {
    const uint64_t word = load_word(text);
    const uint64_t others = bytes_below(word ^ each_byte('"'), 1) | bytes_below(word ^ each_byte('\\'), 1) |
                            bytes_below(word, ' ');
    if (others != 0) return text + std::countr_zero(others) / 8;
  }
}

// What a backslash and this stand for; NUL for \u, and for what is no escape.
char escaped_by(char c) {
  switch (c) {
    case '"':
    case '\\':
    case '/': return c;
    case 'b': return '\b';
    case 'f': return '\f';
    case 'n': return '\n';
    case 'r': return '\r';
    case 't': return '\t';
    default: return '\0';
  }
}

[[gnu::always_inline]] inline const char* skip_json_string(const char* text) {
  for (++text;; text += 2) {
    text = skip_plain_characters(text);
    if (*text == '"') return text + 1;
    if (*text != '\\' || escaped_by(text[1]) == '\0') return nullptr;
  }
}

[[gnu::always_inline]] inline const char* skip_json_scalar(const char* text) {
  if (*text == '"') return skip_json_string(text);
  if (*text <= '9') return skip_json_number(*text == '-' ? text + 1 : text);
  for (const std::string_view word : {"null", "true", "false"}) {
    if (std::string_view(text, word.size()) == word) return text + word.size();
  }
  return nullptr;
}

const char* skip_flat_array(const char* text) {
  if (text[1] == ']') return text + 2;
  do {
    text = skip_json_scalar(text + (text[1] == ' ' ? 2 : 1));
  } while (text != nullptr && *text == ',');
  return text != nullptr && *text == ']' ? text + 1 : nullptr;
}

// The text of a string that skip_json_string() has passed. A NUL and padding follow it.
std::string_view unescape_json(std::string_view token, std::string& buffer) {
  if (buffer.size() < token.size() + kReadPadding) buffer.resize(token.size() + kReadPadding);
  char* out = buffer.data();
  for (const char* in = token.data() + 1;; in += 2) {
    for (const char* end = skip_plain_characters(in); in < end;) {
      const ptrdiff_t size = std::min<ptrdiff_t>(end - in, 16);
      std::memcpy(out, in, 16);  // a fixed size needs no call
      in += size;
      out += size;
    }
    if (*in == '"') break;
    *out++ = escaped_by(in[1]);
  }
  *out = '\0';
  return {buffer.data(), static_cast<size_t>(out - buffer.data())};
}

}  // namespace

JsonPatterns::Skeleton::Skeleton(std::string_view text, std::span<const Value> values) {
  for (const Value& value : values) {
    const auto before = static_cast<size_t>(value.token.data() - text.data());
    add(text.substr(0, before), true);
    text.remove_prefix(before + value.token.size());
  }
  add(text, false);
}

void JsonPatterns::Skeleton::add(std::string_view text, bool leads_value) {
  for (; !text.empty(); text.remove_prefix(words_.back().size)) {
    const auto size = static_cast<uint32_t>(std::min<size_t>(text.size(), 8));
    const uint64_t mask = ~uint64_t{0} >> (64 - 8 * size);
    words_.push_back({load_word(text.data()) & mask, mask, size, leads_value && size == text.size()});
  }
}

[[gnu::always_inline]] inline const char* JsonPatterns::Skeleton::match(const char* text,
                                                                        Token* tokens) const {
  for (const Word& word : words_) {
    if ((load_word(text) & word.mask) != word.bytes) return nullptr;
    text += word.size;
    if (!word.leads_value) continue;
    const char* end = *text == '[' ? skip_flat_array(text) : skip_json_scalar(text);
    if (end == nullptr) return nullptr;
    *tokens++ = {text, end};
    text = end;
  }
  return text;
}

void JsonPatterns::learn(const Parsed& parsed) {
  Pattern& pattern = patterns_.emplace_back(Pattern{Skeleton(parsed.line, parsed.values)});
  pattern.first_in_payload = parsed.values.size();
  if (parsed.payload_value) {
    pattern.payload.emplace(parsed.payload, parsed.payload_values);
    pattern.payload_token = *parsed.payload_value;
  }
  size_t token = 0;
  for (const std::vector<Value>* values : {&parsed.values, &parsed.payload_values}) {
    for (const Value& value : *values) {
      if (value.place) pattern.wanted.emplace_back(*value.place, token);
      ++token;
    }
  }
  tokens_.resize(std::max(tokens_.size(), token));
}

[[gnu::always_inline]] inline const char* JsonPatterns::match(const Pattern& pattern, const char* text) {
  const char* end = pattern.line.match(text, tokens_.data());
  if (end == nullptr || !pattern.payload) return end;
  const Token& token = tokens_[pattern.payload_token];
  if (*token.begin != '"') return nullptr;
  const std::string_view payload = unescape_json({token.begin, token.end}, payload_);
  const char* payload_end = pattern.payload->match(payload.data(), tokens_.data() + pattern.first_in_payload);
  return payload_end == payload.data() + payload.size() ? end : nullptr;
}

[[gnu::always_inline]] inline void JsonPatterns::add_row(const Pattern& pattern, Cells& cells) {
  for (const auto& [place, token] : pattern.wanted) {
    const char first = *tokens_[token].begin;
    const bool is_string = first == '"';
    const char* begin = tokens_[token].begin + (is_string ? 1 : 0);
    const char* end = tokens_[token].end - (is_string ? 1 : 0);
    TextColumn& column = cells.columns[place];
    if (first == 'n') {
      column.push_back(std::string_view());
    } else if (is_string && skip_plain_characters(begin) != end) {
      column.push_back(cells.arena.copy(unescape_json({begin - 1, end + 1}, unescaped_)));
    } else if (token >= pattern.first_in_payload) {
      column.push_back(cells.arena.copy({begin, end}));
    } else {
      column.emplace_back(begin, end);
    }
    if (is_string && !cells.have_strings[place]) cells.have_strings[place] = is_telling_string(column.back());
  }
  if (pattern.wanted.size() == cells.columns.size()) return;
  for (TextColumn& column : cells.columns) {
    if (column.size() < cells.size()) column.push_back(std::string_view());
  }
}

void JsonPatterns::read_rows(std::string_view& text, int64_t& line, Cells& cells) {
  for (auto pattern = patterns_.begin(); pattern != patterns_.end() && !text.empty();) {
    const char* end = match(*pattern, text.data());
    if (end == nullptr) {
      ++pattern;
      continue;
    }
    cells.lines.push_back(line++);
    add_row(*pattern, cells);
    text.remove_prefix(end - text.data());
    pattern = patterns_.begin();
  }
}

}  // namespace windowcli
