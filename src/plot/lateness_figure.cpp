// How late each row was as it arrived, with the limit as a line. Among many rows the timeline is a diagonal,
// which hides that.
#include <cmath>

#include "base/ranges.h"
#include "plot/drawing.h"
#include "plot/row_marks.h"

namespace windowcli {
namespace {

class LatenessFigure {
 public:
  LatenessFigure(const Scene& scene, const Axes& axes, Canvas& canvas)
      : scene_(scene), axes_(axes), canvas_(canvas) {
    std::vector<Moment> late;
    for (const Scene::Point& point : scene.points) {
      if (point.lateness > 0) late.push_back(point.lateness);
    }
    for (const Scene::Link& link : scene.links) most_ = std::max(most_, link.lateness);
    std::sort(late.begin(), late.end());
    // A wild time is drawn on the edge here too.
    most_ = std::min(std::max(most_, late.back()), axes.up.high() - axes.up.low());
    if (scene.limit) most_ = std::max(most_, scene.limit->from);
    most_ = round_duration(scale_, most_);
    usual_ = late[late.size() / 2];
  }

  void draw() {
    canvas_.axis_up(ticks(), is_logarithmic() ? "lateness (log scale)" : "lateness", kTop, kBottom);
    canvas_.axis_across(axes_.labels_across(), axes_.arrival_title, kBottom);
    RowMarks marks(scene_, canvas_, [this](const Scene::Point& point) {
      return RowMarks::Spot{axes_.x(point.arrival()), y_of(point.lateness)};
    });
    marks.draw_density();
    if (scene_.limit) draw_limit(*scene_.limit);
    marks.draw_crowded_drops("behind");
    if (scene_.has_joins()) draw_lost_pairs();
    name_latest_drop();
  }

 private:
  static constexpr double kTop = Axes::kHeight + 14;
  static constexpr double kBottom = Axes::kBottom + kLatenessHeight;

  // Where the latest row dwarfs the usual one.
  bool is_logarithmic() const { return most_ > 30 * usual_; }

  double y_of(Moment lateness) const {
    const auto warped = [this](Moment value) {
      const double ratio =
          static_cast<double>(std::clamp<Moment>(value, 0, most_)) / static_cast<double>(usual_);
      return is_logarithmic() ? std::asinh(ratio) : ratio;
    };
    return kBottom - 8 - warped(lateness) / warped(most_) * (kBottom - kTop - 16);
  }

  std::vector<Axis::Label> ticks() const {
    constexpr double kLeastGap = 22;
    const Moment step = round_duration(scale_, ceil_div<Moment>(most_, 6));
    std::vector<Axis::Label> labels = {{y_of(0), "0"}};
    for (Moment value = is_logarithmic() ? 1 : step; value <= most_;
         value = is_logarithmic() ? round_duration(scale_, value + 1) : value + step) {
      if (labels.back().position - y_of(value) >= kLeastGap)
        labels.push_back({y_of(value), scale_.duration_text(value)});
    }
    return labels;
  }

  void draw_limit(const Scene::Limit& limit) {
    const double y = y_of(limit.from);
    canvas_.path("too-late", box_path(Axes::kLeft, kTop, Axes::kRight, y));
    canvas_.path("limit", fmt::format("M{} {:.1f}H{}", Axes::kLeft, y, Axes::kRight));
    canvas_.key("limit", "m-7 0h14", Axes::kRight - 360, Axes::kLegendY + kLatenessHeight,
                fmt::format("limit: more than {} late {} dropped",
                            scale_.duration_text(std::max<Moment>(limit.from, 0)),
                            limit.always == limit.from ? "is" : "can be"));
  }

  void draw_lost_pairs() {
    constexpr std::string_view kRing = "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0z";
    std::string rings;
    for (const Scene::Link& link : scene_.links) {
      if (link.kind == Scene::Link::Kind::Lost)
        rings += fmt::format("M{:.0f} {:.0f}{}", axes_.x(link.stamp), y_of(link.lateness), kRing);
    }
    if (rings.empty()) return;
    canvas_.path("missed", rings);
    canvas_.key("missed", kRing, Axes::kRight - 360, Axes::kLegendY + kLatenessHeight,
                "the later row of a lost pair");
  }

  void name_latest_drop() {
    const Scene::Row* latest = nullptr;
    for (const Scene::Row& row : scene_.rows) {
      if (Scene::is_drop(row.mark) && (latest == nullptr || row.lateness > latest->lateness)) latest = &row;
    }
    if (latest == nullptr) return;
    const double x = axes_.x(latest->arrival());
    const bool goes_left = x > Axes::kWidth / 2;
    const std::string file =
        scene_.files.size() > 1 ? scene_.files[file_of_line(latest->line)] + ':' : "line ";
    canvas_.label("bounds pane", x + (goes_left ? -8 : 8), y_of(latest->lateness) + 4,
                  fmt::format("{}{}, {} late", file, number_of_line(latest->line),
                              scale_.duration_text(latest->lateness)),
                  goes_left ? 1 : 0);
  }

  const Scene& scene_;
  const Axes& axes_;
  Canvas& canvas_;
  const TimeScale& scale_ = scene_.legend.times;
  Moment most_ = 1;
  Moment usual_ = 1;
};

}  // namespace

bool shows_lateness(const Scene& scene) {
  const auto is_late = [](const Scene::Point& point) { return point.lateness > 0; };
  return scene.row_count > RowMarks::kMostLarge && any_of(scene.points, is_late);
}

void draw_lateness(const Scene& scene, const Axes& axes, Canvas& canvas) {
  LatenessFigure(scene, axes, canvas).draw();
}

}  // namespace windowcli
