#include "input/encoding.h"

#include <iconv.h>
#include <simdjson.h>

#include <array>
#include <cerrno>

#include "base/error.h"
#include "base/make_as.h"
#include "base/phrases.h"
#include "input/converter.h"

namespace windowcli {
namespace {

// Converts to UTF-8.
class Iconv {
 public:
  struct Result {
    size_t written;
    bool met_bad_byte;
  };

  explicit Iconv(const std::string& encoding) : handle_(iconv_open("UTF-8", encoding.c_str())) {
    if (reinterpret_cast<intptr_t>(handle_) == -1) {
      fail("--encoding {} is not known. Try utf-8, utf-16, windows-1252, or a name from `iconv -l`",
           quote(encoding));
    }
  }
  Iconv(const Iconv&) = delete;
  ~Iconv() { iconv_close(handle_); }

  // Removes what it uses from `input`.
  Result convert(std::string_view& input, char* out, size_t size) {
    if (input.empty()) return {0, false};
    char* from = const_cast<char*>(input.data());  // iconv does not write there
    size_t left = input.size();
    char* to = out;
    const bool has_failed = iconv(handle_, &from, &left, &to, &size) == static_cast<size_t>(-1);
    input.remove_prefix(input.size() - left);
    return {static_cast<size_t>(to - out), has_failed && errno == EILSEQ};
  }

  // Some encodings hold a letter back, in case an accent follows.
  size_t flush(char* out, size_t size) {
    char* to = out;
    iconv(handle_, nullptr, nullptr, &to, &size);
    return to - out;
  }

 private:
  iconv_t handle_;
};

class Transcoder final : public Converter {
 public:
  Transcoder(std::unique_ptr<ByteReader> input, const std::string& name, const std::string& encoding,
             const std::string& iconv_name)
      : Converter(std::move(input), name), encoding_(printable(encoding)), iconv_(iconv_name) {}

 private:
  size_t convert(std::string_view& input, char* out, size_t size) override {
    const auto [written, met_bad_byte] = iconv_.convert(input, out, size);
    line_ += std::count(out, out + written, '\n');
    if (met_bad_byte)
      fail("{}, line {}: the text is not {}. Give the right --encoding", name_, line_, encoding_);
    return written;
  }

  size_t finish(std::string_view unused_input, char* out, size_t size) override {
    if (unused_input.empty()) return iconv_.flush(out, size);
    fail("{}, line {}: the file ends inside a {} character. It was cut off, or needs another --encoding",
         name_, line_, encoding_);
  }

  std::string encoding_;
  Iconv iconv_;
  int64_t line_ = 1;
};

// glibc's iconv and GNU libiconv disagree on the dashes in these names, and on the order of bytes that have
// no mark.
std::string iconv_name_of(const std::string& encoding, std::string_view head) {
  const std::string name = ascii_upper(replace_all(encoding, "-", ""));
  if (is_one_of(name, {"UTF16", "UTF32"})) {
    const bool is_big_endian =
        head.substr(name == "UTF32" && head.size() > 2 ? 2 : 0).starts_with("\xFE\xFF");
    return "UTF-" + name.substr(3) + (is_big_endian ? "BE" : "LE");
  }
  if (is_one_of(name, {"UTF16LE", "UTF16BE", "UTF32LE", "UTF32BE"})) return "UTF-" + name.substr(3);
  return name == "LATIN1" ? name : encoding;
}

}  // namespace

// The one under which the text begins with a byte order mark, or in ASCII.
std::optional<std::string> wide_encoding_of(std::string_view head) {
  const bool may_be_wide =
      contains(head.substr(0, 4), '\0') || head.starts_with('\xFE') || head.starts_with('\xFF');
  if (!may_be_wide) return std::nullopt;
  for (const char* encoding : {"UTF-32LE", "UTF-32BE", "UTF-16LE", "UTF-16BE"}) {
    std::array<char, 4> buffer;
    std::string_view rest = head;
    const std::string_view text(buffer.data(),
                                Iconv(encoding).convert(rest, buffer.data(), buffer.size()).written);
    const auto is_ascii = [](char c) { return c != '\0' && static_cast<unsigned char>(c) < 0x80; };
    if (text.starts_with("\uFEFF") || (text.size() >= 2 && is_ascii(text[0]) && is_ascii(text[1])))
      return encoding;
  }
  return std::nullopt;
}

std::unique_ptr<ByteReader> transcode(std::unique_ptr<ByteReader> input, const std::string& name,
                                      const std::string& encoding, std::string_view head) {
  return make_as<ByteReader, Transcoder>(std::move(input), name, encoding, iconv_name_of(encoding, head));
}

bool is_utf8(std::string_view text) { return simdjson::validate_utf8(text.data(), text.size()); }

std::string windows_1252_to_utf8(std::string_view text) {
  thread_local Iconv converter("WINDOWS-1252");
  std::string out;
  while (!text.empty()) {
    std::array<char, 4096> buffer;
    const auto [written, met_bad_byte] = converter.convert(text, buffer.data(), buffer.size());
    out.append(buffer.data(), written);
    if (!met_bad_byte) continue;
    // Windows and browsers read the five unassigned bytes as the controls of the same number.
    append_code_point(out, static_cast<unsigned char>(text[0]));
    text.remove_prefix(1);
  }
  return out;
}

}  // namespace windowcli
