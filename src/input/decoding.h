#pragma once

#include "input/source.h"

// From the bytes of a file to text with LF or CRLF line ends.
namespace windowcli {

struct DecodedBytes {
  std::unique_ptr<ByteReader> reader;
  bool is_utf8;  // by its mark or the user's word; otherwise it may still prove to be Windows-1252
};

// Undoes gzip, zstd, UTF-16 (or `encoding`, if given), a byte order mark and CR line ends.
DecodedBytes decode(Source& source, const std::optional<std::string>& encoding);

std::string windows_1252_to_utf8(std::string_view text);

// A reader that turns its input into other bytes, a buffer at a time.
class Converter : public ByteReader {
 public:
  Converter(std::unique_ptr<ByteReader> input, std::string name)
      : name_(std::move(name)), input_(std::move(input)) {}
  size_t read(char* out, size_t size) final;

 protected:
  // Removes what it uses from `input`, and returns how many bytes it wrote.
  virtual size_t convert(std::string_view& input, char* out, size_t size) = 0;
  // Fails if the input may not end here.
  virtual void check_end(std::string_view unused_input) const = 0;

  std::string name_;

 private:
  std::unique_ptr<ByteReader> input_;
  std::string buffer_;
  std::string_view unused_;
};

std::unique_ptr<ByteReader> unpack_gzip(std::unique_ptr<ByteReader> input, const std::string& name);
std::unique_ptr<ByteReader> unpack_zstd(std::unique_ptr<ByteReader> input, const std::string& name);

}  // namespace windowcli
