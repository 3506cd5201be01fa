#include "input/decoding.h"

#include <iconv.h>

#include <array>
#include <cerrno>

#include "base/error.h"
#include "base/phrases.h"

namespace windowcli {
namespace {

using namespace std::string_view_literals;

constexpr size_t kPeekSize = 16 << 10;

// Lets the first bytes be looked at before they are read.
class Peeker final : public ByteReader {
 public:
  Peeker(std::unique_ptr<ByteReader> input, bool is_live) : input_(std::move(input)), head_(kPeekSize, '\0') {
    size_t size = 0;
    while (size < head_.size() && !(is_live && contains(std::string_view(head_).substr(0, size), '\n'))) {
      const size_t count = input_->read(&head_[size], head_.size() - size);
      if (count == 0) break;
      size += count;
    }
    head_.resize(size);
  }

  std::string_view head() const { return head_; }
  bool skip(std::string_view prefix) {
    const bool found = head_.starts_with(prefix);
    if (found) head_.erase(0, prefix.size());
    return found;
  }

  size_t read(char* out, size_t size) override {
    if (head_.empty()) return input_->read(out, size);
    const size_t count = head_.copy(out, size);
    head_.erase(0, count);
    return count;
  }

 private:
  std::unique_ptr<ByteReader> input_;
  std::string head_;
};

class Transcoder final : public Converter {
 public:
  Transcoder(std::unique_ptr<ByteReader> input, const std::string& name, const std::string& encoding)
      : Converter(std::move(input), name),
        encoding_(encoding),
        handle_(iconv_open("UTF-8", encoding.c_str())) {
    if (reinterpret_cast<intptr_t>(handle_) == -1) {
      fail("--encoding {} is not known. Try utf-8, utf-16, windows-1252, or a name from `iconv -l`",
           quote(encoding));
    }
  }
  Transcoder(const Transcoder&) = delete;
  ~Transcoder() override { iconv_close(handle_); }

 private:
  size_t convert(std::string_view& input, char* out, size_t size) override {
    if (input.empty()) return 0;
    char* from = const_cast<char*>(input.data());  // iconv does not write there
    size_t left = input.size();
    char* to = out;
    const bool is_bad =
        iconv(handle_, &from, &left, &to, &size) == static_cast<size_t>(-1) && errno == EILSEQ;
    input.remove_prefix(input.size() - left);
    line_ += std::count(out, to, '\n');
    if (is_bad)
      fail("{}, line {}: the text is not {}. Give the right --encoding", name_, line_, printable(encoding_));
    return to - out;
  }

  void check_end(std::string_view unused_input) const override {
    if (unused_input.empty()) return;
    fail("{}, line {}: the file ends inside a {} character. It was cut off, or needs another --encoding",
         name_, line_, printable(encoding_));
  }

  std::string encoding_;
  iconv_t handle_;
  int64_t line_ = 1;
};

class CarriageReturns final : public Converter {
 public:
  using Converter::Converter;

 private:
  size_t convert(std::string_view& input, char* out, size_t size) override {
    size_t written = 0;
    for (; !input.empty() && written < size; input.remove_prefix(1)) {
      const char c = input[0];
      if (!std::exchange(follows_return_, c == '\r') || c != '\n') out[written++] = c == '\r' ? '\n' : c;
    }
    return written;
  }
  void check_end(std::string_view /*unused_input*/) const override {}

  bool follows_return_ = false;
};

// Without a mark, UTF-16 still shows in the zero half of each ASCII character.
std::optional<std::string> wide_encoding(std::string_view head) {
  if (head.starts_with("\xFF\xFE\0\0"sv)) return "UTF-32LE";
  if (head.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32BE";
  const auto is_ascii_at = [&](size_t at) {
    return head.size() >= 8 && head[at] > 0 && head[at ^ 1] == 0 && head[at + 2] > 0 &&
           head[(at ^ 1) + 2] == 0;
  };
  if (head.starts_with("\xFF\xFE") || is_ascii_at(0)) return "UTF-16LE";
  if (head.starts_with("\xFE\xFF") || is_ascii_at(1)) return "UTF-16BE";
  return std::nullopt;
}

void refuse_other_formats(std::string_view head, const std::string& name) {
  struct Magic {
    std::string_view bytes;
    std::string_view description;
  };
  constexpr std::array<Magic, 7> kMagics = {{
      {"PK\x03\x04", "a zip archive or a spreadsheet"},
      {"\xD0\xCF\x11\xE0", "an Excel workbook"},
      {"PAR1\x15", "Parquet"},
      {"Obj\x01", "Avro"},
      {"%PDF-", "a PDF"},
      {"\xFD\x37zXZ", "an xz archive"},
      {"BZh91AY", "a bzip2 archive"},
  }};
  for (const Magic& magic : kMagics) {
    if (!head.starts_with(magic.bytes)) continue;
    fail("{} is a binary file ({}). Unpack it, or save it as CSV or JSON Lines", name, magic.description);
  }
}

bool has_return_line_ends(std::string_view head) {
  const size_t line_end = head.find_first_of("\r\n");
  if (line_end == std::string_view::npos || head[line_end] == '\n') return false;
  const size_t next = head.find_first_not_of('\r', line_end);
  return next == std::string_view::npos ? head.size() < kPeekSize : head[next] != '\n';
}

}  // namespace

size_t Converter::read(char* out, size_t size) {
  constexpr size_t kBufferSize = 128 << 10;
  while (true) {
    const size_t before = unused_.size();
    if (const size_t written = convert(unused_, out, size); written > 0) return written;
    if (unused_.size() < before && !unused_.empty()) continue;
    buffer_.replace(0, unused_.size(), std::string(unused_));
    buffer_.resize(kBufferSize);
    const size_t count = input_->read(&buffer_[unused_.size()], kBufferSize - unused_.size());
    unused_ = std::string_view(buffer_).substr(0, unused_.size() + count);
    if (count == 0) {
      check_end(unused_);
      return 0;
    }
  }
}

DecodedBytes decode(Source& source, const std::optional<std::string>& encoding) {
  const std::string& name = source.name();
  const auto peek = [&](std::unique_ptr<ByteReader> reader) {
    return std::make_unique<Peeker>(std::move(reader), source.is_live());
  };
  auto bytes = peek(source.read_from_start());
  if (bytes->head().starts_with("\x1F\x8B")) {
    bytes = peek(unpack_gzip(std::move(bytes), name));
  } else if (bytes->head().starts_with("\x28\xB5\x2F\xFD") || bytes->head().starts_with("\x50\x2A\x4D\x18")) {
    bytes = peek(unpack_zstd(std::move(bytes), name));
  }
  refuse_other_formats(bytes->head(), name);

  const std::optional<std::string> from = encoding ? encoding : wide_encoding(bytes->head());
  if (from && !is_one_of(ascii_lower(*from), {"utf-8", "utf8", "utf-8-sig"})) {
    const std::string known = same_ignoring_case(*from, "latin-1") ? "latin1" : *from;
    bytes = peek(std::make_unique<Transcoder>(std::move(bytes), name, known));
  }
  const bool is_utf8 = bytes->skip("\xEF\xBB\xBF") || from;
  if (has_return_line_ends(bytes->head()))
    return {std::make_unique<CarriageReturns>(std::move(bytes), name), is_utf8};
  return {std::move(bytes), is_utf8};
}

std::string windows_1252_to_utf8(std::string_view text) {
  // The only bytes in which it differs from the first 256 code points.
  constexpr std::u16string_view kFrom0x80 = u"€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008DŽ\u008F\u0090‘’“”•–—˜™š›œ\u009DžŸ";
  static_assert(kFrom0x80.size() == 0x20);
  std::string out;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte < 0x80) {
      out += c;
    } else {
      append_code_point(out, byte < 0xA0 ? kFrom0x80[byte - 0x80] : byte);
    }
  }
  return out;
}

}  // namespace windowcli
