#include "base/phrases.h"
#include "base/ranges.h"
#include "format/markup.h"
#include "plot/drawing.h"
#include "plot/row_marks.h"
#include "table/packed_row.h"

namespace windowcli {
namespace {

constexpr std::string_view kPictureStyle =
#include "plot.css.inc"
    ;

// At most `most` bytes, and an ellipsis if that is not all.
std::string with_ellipsis(std::string_view text, size_t most) {
  size_t end = std::min(text.size(), most);
  while (end < text.size() && end > 0 && is_continuation_byte(text[end])) --end;
  return std::string(text.substr(0, end)) + (end < text.size() ? "..." : "");
}

// A long one takes a second line, from the start of a flag.
void draw_picture_title(std::string_view title, Canvas& canvas) {
  constexpr size_t kLongestLine = 100;
  const size_t cut = title.size() > kLongestLine ? title.rfind(" --", kLongestLine) : std::string_view::npos;
  if (cut == std::string_view::npos) {
    canvas.text("title", 20, 28, with_ellipsis(title, kLongestLine));
    return;
  }
  canvas.text("title", 20, 20, title.substr(0, cut));
  canvas.text("title", 20, 36, with_ellipsis(title.substr(cut + 1), kLongestLine));
}

// What all figures have. Each explains the rest of its marks below its axis.
void draw_picture_legend(const Scene& scene, Canvas& canvas) {
  constexpr double kY = 55;
  constexpr std::string_view kStair = "m-9 4h9v-8h9";
  double x = 27;
  for (size_t i = 0; i < Scene::kMarks; ++i) {
    const auto mark = static_cast<Scene::Mark>(i);
    int64_t count = 0;
    for (const Scene::Step& step : scene.steps) count += step.rows.at(i);
    if (count > 0)
      x = canvas.key(RowMarks::style_of(mark), RowMarks::shape_of(mark), x, kY,
                     fmt::format("{} {}", with_commas(count), scene.name_of(mark)));
  }
  if (scene.has_one_watermark()) x = canvas.key("watermark", kStair, x, kY, scene.legend.watermark.name);
  if (!scene.tracks.empty()) {
    x = canvas.key("track", kStair, x, kY,
                   scene.tracks.size() > kMostTracksDrawn
                       ? fmt::format("slowest {} partitions", kMostTracksDrawn)
                   : scene.has_joins() ? "each side"
                                       : "partitions");
  }
  constexpr size_t kLongestKey = 12;
  for (const auto& [key, colour] : RowMarks::key_colours(scene)) {
    const std::string name = with_ellipsis(row_text(key), kLongestKey);
    if (x + Canvas::width_of(name) > Axes::kRight) break;
    x = canvas.key(fmt::format("counted key{}", colour), RowMarks::shape_of(Scene::Mark::Counted), x, kY,
                   name);
  }
}

void note_strays(const Scene& scene, const Axes& axes, Canvas& canvas) {
  const auto is_stray = [&axes](const Scene::Point& point) {
    return (point.arrival() != kEndOfInput && !axes.across.holds(point.stamp)) || !axes.up.holds(point.time);
  };
  const int64_t strays = count_if(scene.points, is_stray);
  if (strays == 0) return;
  canvas.label("bounds", Axes::kLeft + 8, Axes::kTop,
               (std::ssize(scene.points) < scene.row_count ? "at least " : "") + counted(strays, "row") +
                   " far off the scale, drawn on its edge",
               0);
}

}  // namespace

std::string draw_svg(const Scene& scene) {
  const bool has_lateness = shows_lateness(scene);
  const double height = Axes::kHeight + (has_lateness ? kLatenessHeight : 0);
  Canvas canvas;
  canvas.add(fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" class="plot{2}" viewBox="0 0 {0} {1}" width="{0}" height="{1}" role="img" aria-label="{3}">)",
      Axes::kWidth, height, scene.is_crowded() ? " crowded" : "", escape_xml(scene.title)));
  canvas.add(fmt::format("<style>\n{}</style>", kPictureStyle));
  canvas.add(fmt::format(R"(<rect class="paper" width="{}" height="{}" rx="8"/>)", Axes::kWidth, height));
  draw_picture_title(scene.title, canvas);
  if (scene.points.empty()) {
    canvas.text("label middle", Axes::kWidth / 2, height / 2, "The input has no rows to draw.");
    return canvas.finish() + "</svg>\n";
  }
  const Axes axes(scene);
  draw_picture_legend(scene, canvas);
  note_strays(scene, axes, canvas);
  shows_panes(scene) ? draw_panes(scene, axes, canvas) : draw_timeline(scene, axes, canvas);
  if (has_lateness) draw_lateness(scene, axes, canvas);
  return canvas.finish() + "</svg>\n";
}

}  // namespace windowcli
