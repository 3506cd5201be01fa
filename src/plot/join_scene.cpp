// The scene of a job with joins. It draws the first: its two sides stand where partitions otherwise do.
#include <deque>

#include "base/make_as.h"
#include "base/phrases.h"
#include "plot/scene_listener.h"
#include "report/join_text.h"

namespace windowcli {
namespace {

class JoinScene final : public SceneListener, private JoinListener {
 public:
  JoinScene(Scene& scene, SceneWants wants) : SceneListener(scene, wants) {
    const JoinShape& shape = words_.rule().shape;
    if (const int64_t windows = windows_per_row(shape.windows); windows > kMostWindowsFollowed)
      fail("each row is in {} windows, and plot follows a join through at most {}. Use a longer hop",
           with_commas(windows), with_commas(kMostWindowsFollowed));
    Legend& legend = scene.legend;
    legend.watermark.name = words_.rule().clock_name;
    if (!has_times_) {
      legend.times = scene.stamp_scale();
      legend.time_name = "processing time";
    }
    scene.key_names = words_.legend().inputs[kLeft].keys;
    scene.partitions = {"left", "right"};
    name_files();
  }

  JoinListener* joins() override { return this; }
  Listener::Interest interest() const override { return {.every_step = true, .taps = wants_.page}; }

  void batch_began(Moment stamp, const Watermark& /*watermark*/) override {
    steps_.begin_batch(stamp_ = stamp);
    if (stamp != kEndOfInput) last_stamp_ = static_cast<Tick>(stamp);
  }
  void batch_ended() override { settle(); }

  void finish(const Metrics& /*metrics*/) override {
    if (scene_.steps.size() > 1) end_step(scene_.steps[scene_.steps.size() - 2]);
    for (size_t side = 0; side < scene_.tracks.size(); ++side)
      scene_.tracks[side].name = scene_.partitions[side] + " side";
    finish_rows();
    if (scene_.is_crowded()) fates_.items.clear();
    for (const EvenSample<Link>* sample : {&pairs_, &lost_, &fates_})
      scene_.links.insert(scene_.links.end(), sample->items.begin(), sample->items.end());
    for (const auto& entry : worst_lost_.items) {
      if (lost_.leaves_out(entry.second.order)) scene_.links.push_back(entry.second);
    }
  }

 private:
  using What = JoinStep::What;
  using Link = Scene::Link;

  // A row whose fate is not yet known. In a window join it arrives once for each of its windows.
  struct Arrival {
    JoinRow row;
    std::string key;
    int64_t order;
    int64_t windows = 1;
    int64_t drops = 0;
    std::optional<std::pair<What, JoinReason>> mishap;
  };

  // Where a row came from, which a pair must know however old the row is.
  struct RowOrigin {
    uint64_t arrival;  // the row's last JoinRow::arrival
    int64_t line;
    Tick stamp;
  };

  JoinListener::Interest join_interest() const override { return {.losses = true, .every_step = true}; }

  void name_files() {
    const auto& inputs = words_.legend().inputs;
    for (const Side side : kSides) {
      first_file_[side] = scene_.files.size();
      if (!inputs[side].source) {
        scene_.files.push_back(fmt::format("{} row", name_of(side)));
        continue;
      }
      const bool is_self_join = inputs[kLeft].source == inputs[kRight].source;
      for (const std::string& file : legend_.input_files[*inputs[side].source].all())
        scene_.files.push_back(is_self_join ? fmt::format("{} ({})", file, name_of(side)) : file);
    }
  }

  void stepped(const JoinStep& step) override {
    if (step.join == 0 && step.what == What::Arrived) return arrive(step);
    const bool is_mishap = step.what == What::Dropped || step.what == What::Stale;
    if (step.join == 0 && is_mishap && arriving_ && step.row.arrival == origins_.back().arrival) {
      arriving_->drops += step.what == What::Dropped;
      arriving_->mishap = {step.what, step.reason};
      return;
    }
    const bool emits = step.what == What::Paired || step.what == What::Padded;
    if (Scene::Note* note = steps_.add_note(is_mishap ? Kind::Loss : emits ? Kind::Result : Kind::Close))
      note->sentence = in_join(step.join) + JoinText(legend_, step.join).step(step);
    if (step.join != 0) return;
    steps_.step().results += emits;
    steps_.step().pairs += step.what == What::Paired;
    if (emits) add_link(step.what == What::Paired ? Link::Kind::Paired : Link::Kind::Padded, step);
    if (step.what == What::Unpaired || step.what == What::Unpadded) add_link(Link::Kind::Retracted, step);
    if (step.what == What::Evicted) add_link(Link::Kind::Evicted, step);
  }

  void lost(const LostPair& pair) override {
    // Its sentence has several lines.
    const auto sentence = [&] {
      const std::string text = JoinText(legend_, pair.join).loss(pair);
      Names lines;
      for (const std::string_view line : split(text, '\n')) lines.emplace_back(trim(line));
      return in_join(pair.join) + join(lines, " ");
    };
    ++steps_.step().lost_pairs;
    if (Scene::Note* note = steps_.add_note(Kind::Loss)) note->sentence = sentence();
    if (pair.join != 0) return;

    const int64_t order = steps_.next_order();
    const bool is_sampled = lost_.make_room_for(order);
    const bool is_among_worst = worst_lost_.wants(pair.shortfall.value_or(0));
    if (!is_sampled && !is_among_worst) return;
    Link link = link_of(Link::Kind::Lost, order, pair.later, &pair.earlier, pair.key);
    link.sentence = sentence();
    link.lateness = std::max<Moment>(latest_of_side_[pair.later.side] - pair.later.time, 0);
    if (pair.shortfall && legend_.patience) link.needs = needs_of(*pair.shortfall);
    if (is_among_worst) worst_lost_.add(pair.shortfall.value_or(0), link);
    if (is_sampled) lost_.items.push_back(std::move(link));
  }

  void clock_rose(size_t join, const JoinClock& clock) override {
    if (join != 0) return;
    if (clock.of == JoinClock::Of::OwnSide) steps_.add_reading(clock.side, clock.value, false);
    if (clock.of != JoinClock::Of::OwnSide) shared_watermark_ = clock;
    risen_ = {clock, steps_.next_order()};
  }

  void joins_ended(std::span<const JoinMetrics> metrics) override {
    if (metrics[0].waiting > 0) steps_.step().state = words_.waiting_at_end(metrics[0]) + '.';
  }

  void end_step(Scene::Step& step) override {
    step.watermark = shared_watermark_.value;
    if (shared_watermark_.of == JoinClock::Of::BothWatermarks && is_finite(step.watermark)) {
      step.holder = shared_watermark_.side;
      step.state = fmt::format("the {} is {}, which the {} side set.", legend_.watermark.name,
                               words_.time(step.watermark), name_of(shared_watermark_.side));
    }
    if (risen_ && wants_.page)
      step.notes.push_back({Kind::Watermark, risen_->second, words_.rise(risen_->first)});
    risen_.reset();
  }

  std::string in_join(size_t join) const {
    return legend_.joins.size() > 1 ? fmt::format("in {}, ", JoinText(legend_, join).name()) : "";
  }

  Moment needs_of(Moment shortfall) const {
    return shortfall + (legend_.has_one_patience ? legend_.patience_value : 0);
  }

  void arrive(const JoinStep& step) {
    const JoinRow& row = step.row;
    if (arriving_ && words_.legend().operation.assigns_windows && arriving_->row.line == row.line &&
        arriving_->row.side == row.side) {
      ++arriving_->windows;
      origins_.back().arrival = row.arrival;
      return;
    }
    settle();
    arriving_ = {row, std::string(step.key), steps_.next_order()};
    origins_.push_back(
        {row.arrival, line_of(row), stamp_ == kEndOfInput ? Scene::Point::kAtEnd : last_stamp_});
  }

  // A row that an operator made has no line, and is numbered.
  int64_t line_of(const JoinRow& row) {
    ++rows_so_far_[row.side];
    return line_in(first_file_[row.side],
                   words_.legend().inputs[row.side].source ? row.line : rows_so_far_[row.side]);
  }

  static Scene::Mark mark_of(const Arrival& arrival) {
    if (!arrival.mishap) return Scene::Mark::Counted;
    if (arrival.mishap->second.cause == JoinReason::Cause::NullKey) return Scene::Mark::Outside;
    if (arrival.mishap->first == What::Stale) return Scene::Mark::Late;
    return arrival.drops < arrival.windows ? Scene::Mark::PartlyDropped : Scene::Mark::Dropped;
  }

  void settle() {
    if (!arriving_) return;
    const Arrival& arrival = *arriving_;
    const Tick time = has_times_ ? arrival.row.time : last_stamp_;
    Moment& latest = latest_of_side_[arrival.row.side];
    latest = std::max<Moment>(latest, time);
    const Scene::Point point{origins_.back().stamp, time, latest - time, arrival.order, mark_of(arrival)};
    add_row(point, [&](Scene::Row& row) {
      const auto [what, reason] = arrival.mishap.value_or(std::pair(What::Arrived, JoinReason()));
      const JoinStep step{0, what, arrival.row, nullptr, arrival.key, reason};
      row.line = origins_.back().line;
      row.key = short_cells(arrival.key);
      row.partition = arrival.row.side;
      row.sentence = words_.step(step);
      if (const std::optional<Moment> shortfall = shortfall_of(step, words_.rule());
          shortfall && Scene::is_drop(point.mark) && legend_.patience)
        row.needs = needs_of(*shortfall);
    });
    arriving_.reset();
  }

  Link::End end_at(const JoinRow& row) const {
    const auto is_earlier = [&row](const RowOrigin& origin) { return origin.arrival < row.arrival; };
    const RowOrigin& origin = *std::partition_point(origins_.begin(), origins_.end() - 1, is_earlier);
    const bool is_at_end = origin.stamp == Scene::Point::kAtEnd;
    return {is_at_end ? kEndOfInput : origin.stamp,
            has_times_  ? row.time
            : is_at_end ? last_stamp_
                        : origin.stamp,
            origin.line};
  }

  Link link_of(Link::Kind kind, int64_t order, const JoinRow& row, const JoinRow* partner,
               std::string_view key) const {
    Link link{kind, order, stamp_, short_cells(key)};
    link.ends[row.side] = end_at(row);
    if (partner != nullptr) link.ends[partner->side] = end_at(*partner);
    return link;
  }

  void add_link(Link::Kind kind, const JoinStep& step) {
    const bool is_pair = kind == Link::Kind::Paired;
    EvenSample<Link>& sample = is_pair ? pairs_ : fates_;
    const int64_t order = steps_.next_order();
    if ((!is_pair && scene_.is_crowded()) || !sample.make_room_for(order)) return;
    sample.items.push_back(link_of(kind, order, step.row, step.partner, step.key));
    sample.items.back().sentence = words_.step(step);
  }

  JoinText words_{legend_, 0};
  const bool has_times_ = words_.rule().shape.kind != JoinShape::Kind::Regular;
  std::array<size_t, 2> first_file_{};
  std::array<int64_t, 2> rows_so_far_{};
  std::array<Moment, 2> latest_of_side_ = {kBeforeAll, kBeforeAll};
  Moment stamp_ = kBeforeAll;
  Tick last_stamp_ = 0;
  std::optional<Arrival> arriving_;
  std::deque<RowOrigin> origins_;
  JoinClock shared_watermark_;
  std::optional<std::pair<JoinClock, int64_t>> risen_;  // the last rise in this step, and its order
  EvenSample<Link> pairs_{5000}, lost_{3000};
  Extremes<Link> worst_lost_{200};
  EvenSample<Link> fates_{4 * kMostPointsDrawn};  // padded, retracted and evicted
};

}  // namespace

std::unique_ptr<SceneListener> SceneListener::of_joins(Scene& scene, SceneWants wants) {
  return make_as<SceneListener, JoinScene>(scene, wants);
}

}  // namespace windowcli
