// The scene of a job with windows.
#include <set>

#include "base/make_as.h"
#include "base/phrases.h"
#include "plot/band_sample.h"
#include "plot/scene_listener.h"
#include "report/event_text.h"
#include "report/latest_times.h"
#include "report/result_text.h"
#include "report/trigger_text.h"
#include "table/packed_row.h"

namespace windowcli {
namespace {

constexpr size_t kMostBandsInAPicture = 400;
constexpr size_t kMostBandsInAPage = 4000;
constexpr size_t kMostIdleNamed = 3;
// Past these, results are not followed.
constexpr int64_t kFewWindowsOfARow = 32;
constexpr int64_t kMostPlacementsFollowed = 20'000'000;

Scene::Mark mark_of(const Verdict& verdict) {
  switch (verdict.outcome_in(0)) {
    case Verdict::Outcome::Counted: return Scene::Mark::Counted;
    case Verdict::Outcome::CountedLate: return Scene::Mark::Late;
    case Verdict::Outcome::Dropped:
      return verdict.placement.dropped < verdict.placement.windows ? Scene::Mark::PartlyDropped
                                                                   : Scene::Mark::Dropped;
    default: return Scene::Mark::Outside;
  }
}

// From the rules' own deadlines, for the first and the last row that a window is the earliest of.
std::optional<Scene::Limit> limit_of(Rules rules) {
  WindowRule& rule = rules.window;
  if (!rules.drops_rows() || !rule.follows_watermark() || rule.shape == WindowRule::Shape::Global)
    return std::nullopt;
  rule.zone.reset();
  const auto most_late = [&](const Window& window, Tick time) {
    return rules.watermark.time_for(rules.too_late_at(window, time)) - time - 1;
  };
  if (rule.shape == WindowRule::Shape::Grid)
    return Scene::Limit{most_late({-rule.size, 0}, -1),
                        most_late({-rule.size, 0}, -std::min(rule.hop, rule.size))};
  const Tick end = rule.includes_end() ? 0 : std::max<Tick>(rule.size, 1);
  const Moment limit = most_late({0, end}, 0);
  const bool depends_on_row = rule.has_row_gaps || rules.sessions_rescue_rows() ||
                              rules.lateness.test == LatenessRule::Test::KeyHasMovedOn;
  return Scene::Limit{limit, depends_on_row ? kNever : limit};
}

class WindowScene final : public SceneListener {
 public:
  WindowScene(const Plan& plan, Scene& scene, SceneWants wants)
      : SceneListener(scene, wants),
        can_start_over_(!plan.job().is_live()),
        bands_(scene, wants.page ? kMostBandsInAPage : kMostBandsInAPicture) {
    const int64_t windows = windows_per_row(legend_.windows);
    if (wants.results() && windows > kMostWindowsFollowed) throw TooManyWindows{windows};
    scene.limit = limit_of(plan.rules());
    scene.thinned.windows_per_row = wants.too_many_windows;
    scene.files = legend_.files.all();
    for (const Heading& heading : legend_.key_headings()) scene.key_names.push_back(heading.name);
  }

  Interest interest() const override {
    return {.results = wants_.results() ? Interest::Results::Every : Interest::Results::None,
            .every_step = true,
            .taps = wants_.page && wants_.results()};
  }

  void batch_began(Moment stamp, const Watermark& watermark) override {
    standing_ = watermark;
    steps_.begin_batch(stamp);
    bands_.begin_batch(stamp);
  }

  void watermark_rose(const Watermark& watermark) override {
    risen_ = watermark;
    order_of_rise_ = steps_.next_order();
    if (legend_.runs_apart()) steps_.add_reading(watermark.origin.partition, watermark.value, false);
  }

  void partition_changed(const PartitionEvent& event) override {
    const PartitionId id = event.watermark.origin.partition;
    const bool is_idle = event.kind == PartitionEvent::Kind::WentIdle;
    if (is_finite(event.watermark.value)) steps_.add_reading(id, event.watermark.value, is_idle);
    if (event.kind == PartitionEvent::Kind::Rose) return;
    if (is_idle) {
      idle_.insert(id);
    } else {
      idle_.erase(id);
    }
    if (Scene::Note* note = steps_.add_note(Kind::Partition)) note->sentence = words_.idleness(event) + '.';
  }

  void judged(const Verdict& verdict) override {
    if (!verdict.has_time()) return;
    count_placements(verdict.placement.windows);
    bands_.judged(verdict);
    const Moment lateness =
        legend_.watermark.moves == WatermarkStrategy::Moves::Never
            ? latest_times_.add(verdict.block, verdict.row)
            : std::max<Moment>(legend_.watermark.time_for(verdict.watermark.value) - verdict.time(), 0);
    add_row(
        {verdict.block.stamps[verdict.row], verdict.time(), lateness, steps_.next_order(), mark_of(verdict)},
        [this, &verdict](Scene::Row& row) { describe(verdict, row); });
  }

  void merged(const SessionMerge& merge) override {
    bands_.merged(merge);
    Scene::Note* note = merge.parts.size() > 1 ? steps_.add_note(Kind::Merge) : nullptr;
    if (note == nullptr) return;
    Names parts;
    for (const Window& part : merge.parts) parts.push_back(legend_.window_text(part));
    note->sentence = fmt::format("{} merge into {}.", listed(parts), words_.result(merge));
  }

  void fired(const Firing& firing) override {
    ++steps_.step().results;
    if (Scene::Result* result = bands_.fired(firing);
        result != nullptr && wants_.values && !scene_.is_crowded()) {
      if (legend_.trigger.tree) result->pane = firing.pane;
      result->key = short_cells(firing.key);
      result->values = short_cells(value_cells(firing, legend_));
    }
    Scene::Note* note = steps_.add_note(Kind::Result);
    if (note == nullptr) return;
    const std::string cause = words_.cause(firing);
    note->sentence = fmt::format("{} is emitted: {}{}{}.", words_.result(firing), words_.values(firing),
                                 legend_.trigger.tree ? " (" + pane_text(firing) + ')' : "",
                                 cause.empty() ? "" : ", as " + cause);
    note->cells =
        short_cells(cells_.begin_row(firing.window).append(firing.key) +
                    (legend_.keys > 0 ? std::string(1, kCellBreak) : "") + value_cells(firing, legend_));
  }

  void retracted(const Retraction& retraction) override {
    if (retraction.cause != Retraction::Cause::NoRowsLeft)
      bands_.close(retraction, retraction.cause == Retraction::Cause::SessionChanged);
  }

  void expired(const Expiry& expiry) override {
    // A fixed window closes for all its keys at once.
    const bool is_grid = legend_.windows.shape == WindowRule::Shape::Grid;
    const std::pair closing(expiry.window, expiry.partition);
    if (is_grid && std::exchange(last_closed_, closing) == closing) return;
    bands_.close(expiry, false);
    if (Scene::Note* note = wants_.results() ? steps_.add_note(Kind::Close) : nullptr) {
      note->sentence = fmt::format("{} closes, as {}.",
                                   is_grid ? legend_.window_text(expiry.window) : words_.result(expiry),
                                   words_.cause(expiry));
    }
  }

  void finish(const Metrics& metrics) override {
    // The end of input comes with an infinite watermark, so the last batch's is taken from its last rise.
    standing_ = risen_;
    standing_.value = std::max(risen_.value, legend_.watermark.start);
    standing_.holder = metrics.holder;
    if (scene_.steps.size() > 1) end_step(scene_.steps[scene_.steps.size() - 2]);

    if (metrics.held.count > 0) steps_.step().state = words_.held_at_end(metrics) + '.';

    bands_.finish();
    finish_rows();
    if (legend_.partitions != nullptr) scene_.partitions = legend_.partitions->names();
    if (legend_.partitioning != Partitioning::ShareOne) scene_.tracks.resize(scene_.partitions.size());
    for (PartitionId id = 0; id < scene_.tracks.size(); ++id)
      scene_.tracks[id].name = legend_.partitions->text(id);
  }

 private:
  void end_step(Scene::Step& step) override {
    if (!legend_.runs_apart()) step.watermark = standing_.value;
    if (standing_.holder) step.holder = standing_.holder->partition;
    if (!wants_.page || legend_.watermark.moves == WatermarkStrategy::Moves::Never ||
        legend_.has_only_processing_time)
      return;
    if (const std::optional<int64_t> order = std::exchange(order_of_rise_, std::nullopt))
      step.notes.push_back({Kind::Watermark, *order, words_.watermark_rise(risen_) + '.'});
    if (!legend_.runs_apart()) step.state = words_.watermark_at_batch(standing_) + '.' + who_is_idle();
  }

  std::string who_is_idle() const {
    if (idle_.empty()) return "";
    Names names;
    for (auto id = idle_.begin(); id != idle_.end() && names.size() < kMostIdleNamed; ++id)
      names.push_back(legend_.partitions->text(*id));
    if (idle_.size() > names.size())
      names.push_back(with_commas(std::ssize(idle_) - std::ssize(names)) + " more");
    return fmt::format(" {} {} idle.", capitalised(listed(names)), names.size() == 1 ? "is" : "are");
  }

  void count_placements(int64_t windows) {
    scene_.placements += windows;
    if (scene_.placements > kMostPlacementsFollowed && wants_.results() && can_start_over_ &&
        windows > kFewWindowsOfARow)
      throw TooManyWindows{windows};
  }

  void describe(const Verdict& verdict, Scene::Row& row) const {
    const Block& block = verdict.block;
    row.line = verdict.line();
    row.key = short_cells(verdict.key());
    row.partition = block.partitions.empty() ? 0 : block.partitions[verdict.row];
    row.sentence = words_.verdict(verdict);
    row.setter = verdict.watermark.origin;
    const Column* argument = block.columns.empty() ? nullptr : block.columns[0].get();
    if (argument != nullptr && argument->type().is_number() && has_diff(verdict.kind()) &&
        argument->has(verdict.row))
      append_cell(row.value, *argument, verdict.row);
    if (Scene::is_drop(row.mark) && legend_.patience) {
      const Moment enough =
          legend_.patience_value + verdict.shortfall(remedy_by(*legend_.patience)).value_or(kNever);
      if (fits<Tick>(enough)) row.needs = enough;
    }
  }

  bool can_start_over_;
  EventText words_{legend_};
  ResultText cells_{legend_};
  BandSample bands_;
  LatestTimes latest_times_{legend_.partitioning};
  Watermark standing_;  // as the last batch left it
  Watermark risen_;
  std::optional<int64_t> order_of_rise_;  // if there was one in this step
  std::set<PartitionId> idle_;
  std::optional<std::pair<Window, PartitionId>> last_closed_;
};

}  // namespace

std::unique_ptr<SceneListener> SceneListener::of_windows(const Plan& plan, Scene& scene, SceneWants wants) {
  return make_as<SceneListener, WindowScene>(plan, scene, wants);
}

}  // namespace windowcli
