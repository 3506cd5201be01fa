// Event time against processing time: rows, the watermark's staircase, and windows as bands or pairs as
// lines.
#include "base/phrases.h"
#include "base/ranges.h"
#include "format/markup.h"
#include "plot/drawing.h"
#include "plot/row_marks.h"
#include "table/packed_row.h"

namespace windowcli {
namespace {

class TimelineFigure {
 public:
  TimelineFigure(const Scene& scene, const Axes& axes, Canvas& canvas)
      : scene_(scene), axes_(axes), canvas_(canvas) {}

  void draw() {
    canvas_.axis_up(axes_.up.labels(), axes_.event_title, Axes::kTop, Axes::kBottom);
    canvas_.axis_across(axes_.labels_across(), axes_.arrival_title, Axes::kBottom);
    canvas_.path("grid break", fmt::format("M{} {}V{}", Axes::kBreakX, Axes::kTop, Axes::kBottom));
    scene_.has_joins() ? draw_legend_of_join() : draw_legend_of_windows();
    for (const Scene::Band& band : scene_.bands) draw_band(band);
    draw_links(Scene::Link::Kind::Paired, "pair");
    draw_links(Scene::Link::Kind::Lost, "lost");

    // The watermark goes above many rows that follow it, which would hide it, and below a few.
    const bool are_few = scene_.row_count <= kMostRowsAboveWatermark;
    if (are_few) draw_watermarks(scene_, axes_, canvas_);
    scene_.is_crowded() ? marks_.draw_density() : marks_.draw_each(false);
    if (!are_few) draw_watermarks(scene_, axes_, canvas_);
    scene_.is_crowded() ? marks_.draw_crowded_drops("row") : marks_.draw_each(true);

    const auto is_final = [](const Scene::Band& band) { return !band.was_replaced; };
    if (count_if(scene_.bands, is_final) > kMostBandsLabelled) return;
    for (const Scene::Band& band : scene_.bands) label_band(band);
  }

 private:
  static constexpr ptrdiff_t kMostBandsLabelled = 14;
  static constexpr int64_t kMostRowsAboveWatermark = 30;
  static constexpr double kThinnest = 4;

  struct BandBox {
    double opened, first_result, closed, top, bottom;
  };

  void draw_legend_of_windows() {
    if (scene_.bands.empty()) return;
    const double x =
        canvas_.key("filling", "m-7-5h14v10h-14z", Axes::kRight - 295, Axes::kLegendY, "filling");
    const int64_t stride = scene_.thinned.bands_per_band;
    canvas_.key(
        "band", "m-7-5h14v10h-14z", x, Axes::kLegendY,
        stride > 1 ? fmt::format("window (1 in {})", with_commas(stride)) : "window, first result to close");
  }

  void draw_legend_of_join() {
    int64_t pairs = 0;
    int64_t lost = 0;
    for (const Scene::Step& step : scene_.steps) {
      pairs += step.pairs;
      lost += step.lost_pairs;
    }
    double x = Axes::kRight - 400;
    if (!scene_.is_crowded()) {
      x = canvas_.key("counted key0", RowMarks::shape_of(Scene::Mark::Counted), x, Axes::kLegendY, "left");
      x = canvas_.key("counted key1", RowMarks::shape_of(Scene::Mark::Counted), x, Axes::kLegendY, "right");
    }
    x = canvas_.key("pair", "m-7 0h14", x, Axes::kLegendY, counted(pairs, "pair"));
    canvas_.key("lost", "m-7 0h14", x, Axes::kLegendY, with_commas(lost) + " lost");
  }

  void draw_links(Scene::Link::Kind kind, std::string_view style) {
    constexpr size_t kMostLinks = 600;
    const auto is_wanted = [kind](const Scene::Link& link) { return link.kind == kind; };
    const size_t stride = count_if(scene_.links, is_wanted) / kMostLinks + 1;
    size_t seen = 0;
    for (const Scene::Link& link : scene_.links) {
      if (!is_wanted(link) || seen++ % stride != 0) continue;
      std::string line;
      for (const std::optional<Scene::Link::End>& end : link.ends) {
        if (end)
          line += fmt::format("{}{:.1f} {:.1f}", line.empty() ? 'M' : 'L', axes_.x(end->arrival),
                              axes_.y(end->time));
      }
      canvas_.path(style, line, link.sentence);
    }
  }

  BandBox box_of(const Scene::Band& band) const {
    const Window window = scene_.legend.windows.instants_of(band.window);
    const double middle = (axes_.y(window.start) + axes_.y(window.end)) / 2;
    const double height =
        std::max(axes_.y(window.start) - axes_.y(window.end), scene_.is_crowded() ? 1 : kThinnest);
    const double closed = band.closed ? axes_.x(*band.closed) : Axes::kRight;
    return {axes_.x(band.opened), band.results.empty() ? closed : axes_.x(band.results.front().stamp), closed,
            middle - height / 2, middle + height / 2};
  }

  std::string owner_of(const Scene::Band& band) const {
    if (band.key) return row_text(*band.key);
    return scene_.legend.runs_apart() ? scene_.tracks[band.partition].name : "";
  }

  Names parts_of(const Scene::Band& band) const {
    Names parts;
    for (const Window& part : band.parts) parts.push_back(scene_.legend.window_text(part));
    return parts;
  }

  void draw_band(const Scene::Band& band) {
    const BandBox box = box_of(band);
    const std::string owner = owner_of(band);
    canvas_.add(fmt::format(
        R"(<g class="window{}"><title>{}</title>)", marks_.colour_of(band.key.value_or("")),
        escape_xml(scene_.legend.window_text(band.window) + (owner.empty() ? "" : " for " + owner) +
                   (band.parts.empty() ? "" : ", merged from " + listed(parts_of(band))))));
    if (!band.parts.empty())
      canvas_.path("merge", fmt::format("M{:.1f} {:.1f}h6V{:.1f}h-6", box.opened - 6, box.top, box.bottom));
    if (box.opened < box.first_result)
      canvas_.path("filling", box_path(box.opened, box.top, box.first_result, box.bottom));
    if (!band.results.empty()) {
      canvas_.path(band.was_replaced ? "band replaced" : "band",
                   box_path(box.first_result, box.top, std::max(box.closed, box.first_result + kThinnest),
                            box.bottom));
      std::string strokes;
      std::optional<Moment> last;
      for (const Scene::Result& result :
           std::span(band.results).first(scene_.is_crowded() ? 1 : band.results.size())) {
        if (std::exchange(last, result.stamp) != result.stamp)
          strokes += fmt::format("M{:.1f} {:.1f}V{:.1f}", axes_.x(result.stamp), box.top, box.bottom);
      }
      canvas_.path("result", strokes);
    }
    canvas_.add("</g>");
  }

  // Date-times are too long for a label, and the axis has them.
  void label_band(const Scene::Band& band) {
    const BandBox box = box_of(band);
    const std::string bounds =
        scene_.legend.bounds.is_date_time ? "" : scene_.legend.window_text(band.window);
    if (!band.parts.empty()) {
      canvas_.label("bounds pane", box.opened - 9, (box.top + box.bottom) / 2,
                    bounds.empty() ? "sessions merge" : join(parts_of(band), " + ") + " → " + bounds, 1);
    }
    const std::string owner = owner_of(band);
    const std::string text = owner + (owner.empty() || bounds.empty() ? "" : " ") + bounds;
    const double room = Canvas::width_of(text) + 10;
    const bool fits = box.closed - box.opened > room;
    // A band that is too narrow has its label before its first result, and before the lines at the end of
    // input.
    const bool goes_before = !band.results.empty() && box.closed - box.first_result < room;
    const double right = goes_before ? std::min(box.first_result, axes_.x(axes_.across.high())) : box.closed;
    if (!band.was_replaced && !text.empty() && (fits || !owner.empty()))
      canvas_.label("bounds", right - 7, box.bottom + (box.bottom - box.top > 16 ? -4 : 12), text, 1);
  }

  const Scene& scene_;
  const Axes& axes_;
  Canvas& canvas_;
  RowMarks marks_{scene_, canvas_, [this](const Scene::Point& point) {
                    return RowMarks::Spot{axes_.x(point.arrival()), axes_.y(point.time)};
                  }};
};

}  // namespace

void draw_timeline(const Scene& scene, const Axes& axes, Canvas& canvas) {
  TimelineFigure(scene, axes, canvas).draw();
}

}  // namespace windowcli
