#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include "base/error.h"
#include "input/decoding.h"

namespace windowcli {
namespace {

[[noreturn]] void fail_cut_off(const std::string& name, std::string_view kind) {
  fail("{}: the {} archive is cut off, so rows are missing. Copy or download it again", name, kind);
}

class Gzip final : public Converter {
 public:
  Gzip(std::unique_ptr<ByteReader> input, const std::string& name) : Converter(std::move(input), name) {
    constexpr int kGzipHeader = 16;
    if (inflateInit2(&stream_, MAX_WBITS + kGzipHeader) != Z_OK) throw std::bad_alloc();
  }
  Gzip(const Gzip&) = delete;
  ~Gzip() override { inflateEnd(&stream_); }

 private:
  size_t convert(std::string_view& input, char* out, size_t size) override {
    // Archives that were joined end to end are one archive, and tapes pad with zeros.
    if (is_complete_) input.remove_prefix(std::min(input.find_first_not_of('\0'), input.size()));
    if (is_complete_ && input.empty()) return 0;
    if (is_complete_) inflateReset(&stream_);
    stream_.next_in = reinterpret_cast<const Bytef*>(input.data());
    stream_.avail_in = static_cast<uInt>(input.size());
    stream_.next_out = reinterpret_cast<Bytef*>(out);
    stream_.avail_out = static_cast<uInt>(size);
    const int status = inflate(&stream_, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) {
      fail("{}: the gzip archive is damaged ({})", name_,
           stream_.msg != nullptr ? stream_.msg : zError(status));
    }
    is_complete_ = status == Z_STREAM_END;
    input.remove_prefix(input.size() - stream_.avail_in);
    return size - stream_.avail_out;
  }

  void check_end(std::string_view /*unused_input*/) const override {
    if (!is_complete_) fail_cut_off(name_, "gzip");
  }

  z_stream stream_{};
  bool is_complete_ = false;
};

class Zstd final : public Converter {
 public:
  Zstd(std::unique_ptr<ByteReader> input, const std::string& name) : Converter(std::move(input), name) {
    if (!stream_) throw std::bad_alloc();
  }

 private:
  size_t convert(std::string_view& input, char* out, size_t size) override {
    if (is_complete_ && input.empty()) return 0;
    ZSTD_inBuffer from{input.data(), input.size(), 0};
    ZSTD_outBuffer to{out, size, 0};
    const size_t status = ZSTD_decompressStream(stream_.get(), &to, &from);
    if (ZSTD_isError(status) != 0)
      fail("{}: cannot unpack the zstd archive ({})", name_, ZSTD_getErrorName(status));
    is_complete_ = status == 0;
    input.remove_prefix(from.pos);
    return to.pos;
  }

  void check_end(std::string_view /*unused_input*/) const override {
    if (!is_complete_) fail_cut_off(name_, "zstd");
  }

  std::unique_ptr<ZSTD_DStream, decltype(&ZSTD_freeDStream)> stream_{ZSTD_createDStream(), ZSTD_freeDStream};
  bool is_complete_ = false;
};

}  // namespace

std::unique_ptr<ByteReader> unpack_gzip(std::unique_ptr<ByteReader> input, const std::string& name) {
  return std::make_unique<Gzip>(std::move(input), name);
}

std::unique_ptr<ByteReader> unpack_zstd(std::unique_ptr<ByteReader> input, const std::string& name) {
  return std::make_unique<Zstd>(std::move(input), name);
}

}  // namespace windowcli
