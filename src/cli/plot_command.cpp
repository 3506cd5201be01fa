#include "base/phrases.h"
#include "base/ranges.h"
#include "cli/invocation.h"
#include "explain/join_explanation.h"
#include "job/script.h"
#include "plot/drawing.h"
#include "plot/plot_page.h"
#include "plot/scene_builder.h"
#include "tune/tuning.h"

namespace windowcli {
namespace {

bool wants_page(const Options& options) {
  if (!options.output)
    fail("plot needs -o FILE.svg for a picture, or -o FILE.html for a page that plays the batches");
  const std::string path = ascii_lower(*options.output);
  if (path.ends_with(".html") || path.ends_with(".htm")) return true;
  if (path != "-" && !path.ends_with(".svg"))
    fail("plot writes .svg or .html, and -o {} is neither", quote(*options.output));
  return false;
}

// Returns the run's report. The windows are gone by then, and so take no memory while the plot is drawn.
Report build_scene(const Job& job, Invocation& invocation, const std::string& title, SceneWants wants,
                   PlotPage& page) {
  SceneBuilder builder(title, wants);
  Report report = invocation.replay(job, builder);
  page.table = builder.table();
  page.scene = builder.take_scene();
  return report;
}

// Empty if the run is too long to tell batch by batch.
std::string explanation_for_page(const Job& job, const Scene& scene, Invocation& invocation) {
  constexpr int64_t kMostPlacementsTold = 20'000;
  constexpr size_t kLongestExplanation = 3 << 20;
  if (scene.is_crowded() || scene.placements > kMostPlacementsTold || scene.thinned.windows_per_row > 0)
    return "";
  std::string text;
  const auto open_output = [&text]() -> ByteSink {
    text.clear();
    return [&text](std::string_view more) {
      if (text.append(more).size() > kLongestExplanation) throw ExplanationTooLong();
    };
  };
  const JoinFocus on_all_rows;
  Explanation of_windows({}, Explanation::Length::Whole, {}, open_output);
  JoinExplanation of_joins(on_all_rows, Explanation::Length::Whole, {}, open_output);
  try {
    invocation.replay(job, job.has_joins() ? static_cast<Observer&>(of_joins) : of_windows);
  } catch (const ExplanationTooLong&) {
    text.clear();
  }
  return text;
}

// What tune would print, unless no row is late or there is no setting to wait by.
std::optional<LossCurve> loss_curve(const Job& job, const Scene& scene, Invocation& invocation) {
  const Legend& legend = scene.legend;
  const auto is_late = [](const Scene::Row& row) { return row.lateness > 0; };
  if (job.has_joins() || !legend.patience || !legend.windows.follows_watermark() ||
      legend.windows.shape == WindowRule::Shape::Global || scene.thinned.windows_per_row > 0 ||
      none_of(scene.rows, is_late))
    return std::nullopt;
  const bool has_lag = job.engine->has(Setting::Lag) && !job.has(Setting::Watermark);
  LossCurve curve{has_lag ? Setting::Lag : *legend.patience};
  Recording recording;
  invocation.replay(job, recording);
  try {
    const Tuning tuning = tune(job, recording, curve.setting, LossLimit::parse("0"));
    for (const Trial& trial : tuning.trials) curve.points.push_back({trial.value, trial.dropped});
    curve.recommended = tuning.recommended;
  } catch (const Error&) {
    return std::nullopt;  // the engine refuses that setting for these windows
  }
  if (scene.limit) curve.given = recording.timing().request.or_zero(curve.setting);
  return curve;
}

Status run_plot(const Options& options, const Console& console) {
  Invocation invocation(options, console);
  const Job job = invocation.check(options.spec);
  const bool is_page = wants_page(options);
  if (!job.has_joins()) require_windows(job, "there are no windows to draw");
  Destination destination = invocation.destination();
  JobSpec shown = options.spec;
  shown.set(Setting::Engine, job.engine->name());

  PlotPage page;
  Report report;
  SceneWants wants{.page = is_page,
                   .values = is_page || job.has_joins() || job.engine->has(Setting::Trigger)};
  try {
    report = build_scene(job, invocation, as_flags(shown), wants, page);
  } catch (const TooManyWindows& many) {
    invocation.notice(
        fmt::format("each row is in {} windows, too many to draw their results. A longer hop makes fewer",
                    with_commas(many.per_row)));
    wants.too_many_windows = many.per_row;
    report = build_scene(job, invocation, as_flags(shown), wants, page);
  }
  page.notices = report.notices;
  page.notices.insert(page.notices.end(), report.loss_notices.begin(), report.loss_notices.end());
  // These read the input again.
  if (is_page && !job.is_live()) {
    page.explanation = explanation_for_page(job, page.scene, invocation);
    page.loss = loss_curve(job, page.scene, invocation);
  }
  destination.begin()(is_page ? draw_html(page) : draw_svg(page.scene));
  destination.commit();
  invocation.notices(page.notices);
  return Status::Done;
}

}  // namespace

Command plot_command() {
  return {"plot",
          kInput,
          "Draw event time against processing time, as SVG or HTML.",
          "Draws rows as points by their verdict, the watermark as a staircase, "
          "and windows as bands from their first result to their close. "
          "The HTML page also plays the batches beside the result table, "
          "and explains the row that you point at. It needs no network.",
          "  windowcli plot logs.md --sliding 10,4 --cutoff 4 -o logs.svg\n"
          "  windowcli plot orders.csv --engine flink --tumbling 1m --lag 30s -o orders.html\n",
          with_settings({Group::Output}),
          run_plot};
}

}  // namespace windowcli
