#pragma once

#include "analysis/focus.h"
#include "output/palette.h"
#include "replay/run.h"

namespace windowcli {

// The whole story would be too long to read. Tell it again, briefly.
struct StoryTooLong {};

// `explain` for people: the run batch by batch, then the summary.
class Story final : public Audience {
 public:
  enum class Length { Brief, IfShort, Whole };

  // `open_output` is called each time that the run starts.
  Story(Focus focus, Length length, Palette palette, std::function<ByteSink()> open_output);
  Story(const Story&) = delete;
  ~Story() override;

  Needs needs() const override {
    return {length_ == Length::Brief ? Needs::Values::None : Needs::Values::Aggregates};
  }
  Listener& begin(const Job& job) override;
  void skipped(const BadRow& row) override;
  void end(const Job& job, const Tally& tally) override;

 private:
  class Teller;

  Focus focus_;
  Length length_;
  Palette palette_;
  std::function<ByteSink()> open_output_;
  std::unique_ptr<Teller> teller_;
};

}  // namespace windowcli
