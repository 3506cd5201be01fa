#pragma once

#include "base/spool.h"
#include "export/inputs.h"

namespace windowcli {

// The rows that a check feeds to the engine, as JSON Lines: in the replay's order, with their batches, and
// with each cell written as plainly as an engine needs it.
class SampleInput final : public Listener {
 public:
  // Marks those of `inputs` that hold a NULL.
  SampleInput(const Plan& plan, std::vector<JobInput>& inputs, Legend legend)
      : plan_(plan), legend_(std::move(legend)), inputs_(inputs) {}

  Interest interest() const override { return {.every_step = true}; }
  void batch_began(Moment stamp, const Watermark& watermark) override;
  void judged(const Verdict& verdict) override;

  // `label` is further members of the line, each with a comma after it.
  std::string line_of(const Block& block, size_t row, std::string_view label);

  const Spool& lines() const { return lines_; }
  int64_t batches() const { return batches_; }

 private:
  std::optional<std::string> cell(const JobInput& input, const Block& block, size_t row) const;
  std::optional<std::string> text_cell(const JobInput& input, const Block& block, size_t row) const;
  std::optional<std::string> time_cell(const JobInput& input, const Block& block, size_t row) const;
  [[noreturn]] void refuse(const JobInput& input, const Block& block, size_t row,
                           std::string_view cause) const;

  const Plan& plan_;
  Legend legend_;
  std::vector<JobInput>& inputs_;
  Spool lines_;
  int64_t batches_ = 0;
};

}  // namespace windowcli
