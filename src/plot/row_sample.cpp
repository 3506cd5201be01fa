#include "plot/row_sample.h"

#include "base/stable_order.h"

namespace windowcli {

void PointSample::offer(const Scene::Point& point) {
  if (!bounds_) bounds_ = {point, point, point, point};
  bounds_->last = point;
  if (point.time < bounds_->lowest.time) bounds_->lowest = point;
  if (point.time > bounds_->highest.time) bounds_->highest = point;
  EvenSample<Scene::Point>& stratum = Scene::is_drop(point.mark) ? drops_ : kept_;
  if (stratum.make_room_for(point.order)) stratum.items.push_back(point);
}

std::vector<Scene::Point> PointSample::take(std::span<const Scene::Row> rows) {
  std::vector<Scene::Point> points = std::move(kept_.items);
  points.insert(points.end(), drops_.items.begin(), drops_.items.end());
  points.insert(points.end(), rows.begin(), rows.end());
  if (bounds_)
    points.insert(points.end(), {bounds_->first, bounds_->last, bounds_->lowest, bounds_->highest});
  using Point = const Scene::Point&;
  sort_stably(points, [](Point a, Point b) { return a.order < b.order; });
  points.erase(std::unique(points.begin(), points.end(), [](Point a, Point b) { return a.order == b.order; }),
               points.end());
  return points;
}

void RowSample::offer(const Scene::Point& point, Moment standout, absl::FunctionRef<Scene::Row()> describe) {
  const Scene::Mark mark = point.mark;
  EvenSample<Scene::Row>& stratum = Scene::is_drop(mark)        ? drops_
                                    : mark == Scene::Mark::Late ? late_
                                                                : on_time_;
  Extremes<Scene::Row>& extremes = Scene::is_drop(mark) ? worst_drops_ : oddest_;
  const bool is_sampled = stratum.make_room_for(point.order);
  if (!is_sampled && !extremes.wants(standout)) return;
  Scene::Row row = describe();
  if (extremes.wants(standout)) extremes.add(standout, row);
  if (is_sampled) stratum.items.push_back(std::move(row));
}

std::vector<Scene::Row> RowSample::take() {
  std::map<int64_t, Scene::Row*> in_order;
  for (EvenSample<Scene::Row>* stratum : {&on_time_, &late_, &drops_}) {
    for (Scene::Row& row : stratum->items) in_order[row.order] = &row;
  }
  for (Extremes<Scene::Row>* extremes : {&worst_drops_, &oddest_}) {
    for (auto& entry : extremes->items) in_order[entry.second.order] = &entry.second;
  }
  std::vector<Scene::Row> rows;
  rows.reserve(in_order.size());
  for (const auto& entry : in_order) rows.push_back(std::move(*entry.second));
  return rows;
}

}  // namespace windowcli
