#include "plot/scene_listener.h"

#include "explain/stages.h"

namespace windowcli {

SceneListener::SceneListener(Scene& scene, SceneWants wants)
    : scene_(scene),
      wants_(wants),
      steps_(scene, wants.page, [this](Scene::Step& step) { end_step(step); }) {}

int64_t SceneListener::windows_per_row(const WindowRule& rule) {
  return rule.shape == WindowRule::Shape::Grid && rule.hop > 0 ? ceil_div(rule.size, rule.hop) : 1;
}

void SceneListener::add_row(const Scene::Point& point, absl::FunctionRef<void(Scene::Row&)> describe) {
  ++scene_.row_count;
  points_.offer(point);
  ++steps_.step().rows.at(static_cast<size_t>(point.mark));
  // A row that leaps ahead of all others is as much to be seen as the rows that it makes late.
  const Moment leap = is_finite(latest_) ? point.time - latest_ : 0;
  latest_ = std::max<Moment>(latest_, point.time);
  if (!wants_.page && scene_.is_crowded() && !Scene::is_drop(point.mark)) return;
  rows_.offer(point, std::max(point.lateness, leap), [&] {
    Scene::Row row{point};
    describe(row);
    return row;
  });
}

void SceneListener::finish_rows() {
  scene_.rows = rows_.take();
  scene_.points = points_.take(scene_.rows);
}

void SceneListener::passed(size_t tap, const Block& block, size_t row) {
  const RowKind kind = block.kinds[row];
  if (!has_diff(kind) && kind != RowKind::Upsert) return;
  Scene::Flow& flow = steps_.step().flows[tap];
  ++(kind == RowKind::Retract ? flow.retracted : flow.added);
  const StageLegend& stage = legend_.stages[tap];
  if (Scene::Note* note = stage.repeats_firings || stage.join ? nullptr : steps_.add_note(Kind::Stage))
    note->sentence = stage_sentence(legend_, tap, block, row).value_or("");
}

}  // namespace windowcli
