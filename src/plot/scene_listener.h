#pragma once

#include <absl/functional/function_ref.h>

#include "job/plan.h"
#include "join/events.h"
#include "plot/row_sample.h"
#include "plot/step_log.h"

namespace windowcli {

// The rows are in so many windows that following each result would take too long. The caller runs again
// without.
struct TooManyWindows {
  int64_t per_row;
};

struct SceneWants {
  bool page = false;             // sentences for each step, and the result table
  bool values = false;           // of the results
  int64_t too_many_windows = 0;  // for each row, as an earlier run found

  bool results() const { return too_many_windows == 0; }
};

// Builds the scene of one run. This is what a job with windows and one with joins have in common.
class SceneListener : public Listener {
 public:
  // These may throw TooManyWindows.
  static std::unique_ptr<SceneListener> of_windows(const Plan& plan, Scene& scene, SceneWants wants);
  static std::unique_ptr<SceneListener> of_joins(Scene& scene, SceneWants wants);

  virtual JoinListener* joins() { return nullptr; }
  virtual void finish(const Metrics& metrics) = 0;

  void passed(size_t tap, const Block& block, size_t row) final;

 protected:
  using Kind = Scene::Note::Kind;

  SceneListener(Scene& scene, SceneWants wants);

  // Following results costs time and memory for each window of each row.
  static constexpr int64_t kMostWindowsFollowed = 100'000;
  static int64_t windows_per_row(const WindowRule& rule);

  // `describe` fills in the rest of a row, if it is one that the plot can explain.
  void add_row(const Scene::Point& point, absl::FunctionRef<void(Scene::Row&)> describe);
  void finish_rows();
  // Says where the watermark stands as the step ends.
  virtual void end_step(Scene::Step& step) = 0;

  Scene& scene_;
  const Legend& legend_ = scene_.legend;
  SceneWants wants_;
  StepLog steps_;

 private:
  PointSample points_;
  RowSample rows_;
  Moment latest_ = kBeforeAll;
};

}  // namespace windowcli
