#include "base/stable_order.h"
#include "plot/drawing.h"
#include "plot/row_marks.h"

namespace windowcli {
namespace {

constexpr size_t kMostTracksLabelled = 8;

// As the data of two paths.
struct Staircase {
  std::string counting;
  std::string idle;
};

Staircase staircase_of(const std::vector<Scene::Reading>& readings, const Axes& axes, double narrowest_step) {
  Staircase stairs;
  std::string* path = nullptr;
  double last_x = -narrowest_step;
  for (const Scene::Reading& reading : readings) {
    const double x = axes.x(reading.stamp);
    if (x - last_x < narrowest_step && &reading != &readings.back()) continue;
    last_x = x;
    const double y = axes.y(reading.watermark);
    if (path != nullptr) *path += fmt::format("H{:.1f}V{:.1f}", x, y);
    std::string* next = reading.is_idle ? &stairs.idle : &stairs.counting;
    if (std::exchange(path, next) != next) *path += fmt::format("M{:.1f} {:.1f}", x, y);
  }
  if (path != nullptr) *path += fmt::format("H{}", Axes::kBreakX);
  return stairs;
}

Moment last_reading(const Scene::Track* track) {
  return track->readings.empty() ? kBeforeAll : track->readings.back().watermark;
}

}  // namespace

std::vector<const Scene::Track*> slowest_tracks(const Scene& scene) {
  std::vector<const Scene::Track*> tracks;
  tracks.reserve(scene.tracks.size());
  for (const Scene::Track& track : scene.tracks) tracks.push_back(&track);
  sort_stably(tracks,
              [](const Scene::Track* a, const Scene::Track* b) { return last_reading(a) < last_reading(b); });
  tracks.resize(std::min(tracks.size(), kMostTracksDrawn));
  return tracks;
}

std::vector<Scene::Reading> watermark_rises(const Scene& scene) {
  std::vector<Scene::Reading> rises;
  for (const Scene::Step& step : scene.steps) {
    if (is_finite(step.watermark) && (rises.empty() || step.watermark > rises.back().watermark))
      rises.push_back({step.stamp, step.watermark});
  }
  return rises;
}

void draw_watermarks(const Scene& scene, const Axes& axes, Canvas& canvas) {
  const std::vector<Scene::Reading> rises = watermark_rises(scene);
  for (size_t i = 0; i < rises.size(); ++i) {
    const double y = axes.y(rises[i].watermark);
    canvas.avoid_line(axes.x(rises[i].stamp), y,
                      i + 1 < rises.size() ? axes.x(rises[i + 1].stamp) : Axes::kBreakX, y);
  }
  const std::vector<const Scene::Track*> tracks = slowest_tracks(scene);
  const bool are_few = tracks.size() <= kMostTracksLabelled;
  for (const Scene::Track* track : tracks) {
    const Staircase stairs = staircase_of(track->readings, axes, are_few ? 1 : 3);
    canvas.path("track", stairs.counting, track->name);
    canvas.path("track idle", stairs.idle, track->name);
    // Under the end of its line, since its rows are above it. Among many rows, only if it trails them.
    const bool has_begun = !track->readings.empty();
    const double y = has_begun ? axes.y(last_reading(track)) + 14 : Axes::kBottom - 4;
    if (are_few && (scene.row_count <= RowMarks::kMostLarge || y > Axes::kTop + 60))
      canvas.label("track-name", Axes::kBreakX - 3, y,
                   track->name + (has_begun ? "" : " has no watermark yet"), 1);
  }
  canvas.path("watermark", staircase_of(rises, axes, 1).counting);
}

}  // namespace windowcli
