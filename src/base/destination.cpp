#include "base/destination.h"

#include "base/error.h"

namespace windowcli {
namespace {

[[noreturn]] void fail_changed() {
  fail(
      "a later row changes how a column is read, and with it results that are already printed. "
      "Without --live the whole input is read before anything is printed");
}

}  // namespace

Destination::Destination(std::optional<std::string> path, ByteSink standard_output, bool is_live,
                         bool has_spare_thread)
    : path_(path == "-" ? std::nullopt : std::move(path)),
      standard_output_(std::move(standard_output)),
      is_live_(is_live && !path_),
      has_spare_thread_(has_spare_thread) {
  if (path_) check_writable(*path_);
}

ByteSink Destination::begin() {
  if (path_ && !is_written_in_place(*path_)) {
    to_draft_.emplace([this](std::string_view bytes) { draft_->write(bytes); }, has_spare_thread_);
    draft_.emplace(*path_);
    return [this](std::string_view bytes) { to_draft_->write(bytes); };
  }
  spool_.emplace();
  repeated_ = {};
  return [this](std::string_view bytes) { is_live_ ? write_live(bytes) : spool_->append(bytes); };
}

void Destination::commit() {
  if (repeated_.size < printed_.size) fail_changed();
  if (draft_) {
    to_draft_->finish();
    draft_->commit();
  }
  if (!spool_) return;
  const auto write = [this](const ByteSink& sink) { spool_->copy_to(sink); };
  while_read([&] { path_ ? write_file(*path_, write) : write(standard_output_); });
}

void Destination::while_read(absl::FunctionRef<void()> write) {
  try {
    if (has_reader_) write();
  } catch (const ClosedPipe&) {
    if (!outlasts_reader_) throw;
    has_reader_ = false;
  }
}

void Destination::write_live(std::string_view bytes) {
  const std::string_view again = bytes.substr(0, printed_.size - repeated_.size);
  repeated_.add(again);
  if (repeated_.size < printed_.size) return;
  if (repeated_.hash != printed_.hash) fail_changed();
  bytes.remove_prefix(again.size());
  repeated_.add(bytes);
  printed_ = repeated_;
  while_read([&] { standard_output_(bytes); });
}

// FNV-1a, which gives the same however the bytes are cut.
void Destination::Digest::add(std::string_view bytes) {
  for (const char c : bytes) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001B3U;
  size += bytes.size();
}

}  // namespace windowcli
