// libarchive recognises every kind of compression, but gzip and zstd are read with their own libraries. It
// never checks gzip's checksum, takes a member that is cut off in its header for the end, refuses what
// `zstd --long=31` writes, and holds the rows of a live pipe back until it has 64 KiB.
#include "input/compression.h"

#include "base/make_as.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include "base/error.h"
#include "base/text.h"
#include "input/archive.h"
#include "input/converter.h"

namespace windowcli {
namespace {

[[noreturn]] void fail_cut_off(const std::string& name, std::string_view kind) {
  fail("{}: the {} archive is cut off, so rows are missing. Copy or download it again", name, kind);
}

class GzipReader final : public Converter {
 public:
  GzipReader(std::unique_ptr<ByteReader> input, const std::string& name) : Converter(std::move(input), name) {
    constexpr int kGzipHeader = 16;
    if (inflateInit2(&stream_, MAX_WBITS + kGzipHeader) != Z_OK) throw std::bad_alloc();
  }
  GzipReader(const GzipReader&) = delete;
  ~GzipReader() override { inflateEnd(&stream_); }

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

  size_t finish(std::string_view /*unused_input*/, char* /*out*/, size_t /*size*/) override {
    if (!is_complete_) fail_cut_off(name_, "gzip");
    return 0;
  }

  z_stream stream_{};
  bool is_complete_ = false;
};

class ZstdReader final : public Converter {
 public:
  ZstdReader(std::unique_ptr<ByteReader> input, const std::string& name) : Converter(std::move(input), name) {
    if (!stream_) throw std::bad_alloc();
    const int longest = ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound;
    ZSTD_DCtx_setParameter(stream_.get(), ZSTD_d_windowLogMax, longest);
  }

 private:
  size_t convert(std::string_view& input, char* out, size_t size) override {
    if (is_complete_ && input.empty()) return 0;
    ZSTD_inBuffer from{input.data(), input.size(), 0};
    ZSTD_outBuffer to{out, size, 0};
    const size_t status = ZSTD_decompressStream(stream_.get(), &to, &from);
    if (ZSTD_isError(status) != 0)
      fail("{}: cannot decompress the zstd archive ({})", name_, ZSTD_getErrorName(status));
    is_complete_ = status == 0;
    input.remove_prefix(from.pos);
    return to.pos;
  }

  size_t finish(std::string_view /*unused_input*/, char* /*out*/, size_t /*size*/) override {
    if (!is_complete_) fail_cut_off(name_, "zstd");
    return 0;
  }

  std::unique_ptr<ZSTD_DStream, decltype(&ZSTD_freeDStream)> stream_{ZSTD_createDStream(), ZSTD_freeDStream};
  bool is_complete_ = false;
};

bool begins_as_text(std::string_view head) {
  constexpr int kCharactersLookedAt = 64;
  for (int i = 0; i < kCharactersLookedAt && !head.empty(); ++i) {
    const int32_t c = take_code_point(head);
    if (c == U'\uFFFD' || (c < ' ' && !is_space(static_cast<char>(c)))) return false;
  }
  return true;
}

}  // namespace

std::optional<Compression> compression_of(std::string_view head) {
  if (begins_as_text(head)) return std::nullopt;  // so that the usual run never loads libarchive's pages
  constexpr size_t kLongestHeader = 32;           // so that a file that is cut off in it is still recognised
  std::string padded(head);
  padded.resize(std::max(head.size(), kLongestHeader));
  using enum Compression;
  for (const Compression compression : {Gzip, Zstd, Xz, Bzip2, Zip}) {
    if (is_compressed_with(compression, padded)) return compression;
  }
  return std::nullopt;
}

std::unique_ptr<ByteReader> decompress(Source& source, Compression compression) {
  if (compression == Compression::Gzip)
    return make_as<ByteReader, GzipReader>(source.read_from_start(), source.name());
  if (compression == Compression::Zstd)
    return make_as<ByteReader, ZstdReader>(source.read_from_start(), source.name());
  return read_archive(source, compression);
}

}  // namespace windowcli
