#include "plot/canvas.h"

#include "base/ranges.h"
#include "format/markup.h"

namespace windowcli {
namespace {

std::string text_element(std::string_view style, double x, double y, std::string_view content) {
  return fmt::format("<text class=\"{}\" x=\"{:.1f}\" y=\"{:.1f}\">{}</text>\n", style, x, y,
                     escape_xml(content));
}

}  // namespace

double Canvas::width_of(std::string_view text) {
  const auto is_letter = [](char byte) { return !is_continuation_byte(byte); };
  return kLetterWidth * static_cast<double>(count_if(text, is_letter));
}

void Canvas::path(std::string_view style, std::string_view data, std::string_view title) {
  if (data.empty()) return;
  add(fmt::format(R"(<path class="{}" d="{}"{})", style, data,
                  title.empty() ? "/>" : "><title>" + escape_xml(title) + "</title></path>"));
}

void Canvas::text(std::string_view style, double x, double y, std::string_view content) {
  svg_ += text_element(style, x, y, content);
}

double Canvas::key(std::string_view style, std::string_view shape, double x, double y,
                   std::string_view name) {
  path(style, fmt::format("M{:.1f} {}{}", x, y, shape));
  text("legend", x + 13, y + 4, name);
  return x + 40 + width_of(name);
}

void Canvas::axis_up(std::span<const Axis::Label> labels, std::string_view title, double top, double bottom) {
  for (const Axis::Label& label : labels) {
    path("grid", fmt::format("M{} {:.1f}H{}", Axes::kLeft, label.position, Axes::kRight));
    text("tick end", Axes::kLeft - 8, label.position + 4, label.text);
  }
  path("axis", fmt::format("M{} {}V{}", Axes::kLeft, top, bottom));
  add(fmt::format(R"svg(<text class="label" transform="translate(22 {}) rotate(-90)">{} →</text>)svg", bottom,
                  escape_xml(title)));
}

void Canvas::axis_across(std::span<const Axis::Label> labels, std::string_view title, double bottom) {
  std::string line = fmt::format("M{} {}H{}", Axes::kLeft, bottom, Axes::kRight);
  for (const Axis::Label& label : labels) {
    line += fmt::format("M{:.1f} {}v5", label.position, bottom);
    text("tick middle", label.position, bottom + 19, label.text);
  }
  path("axis", line);
  text("label", Axes::kLeft, bottom + 41, std::string(title) + " →");
}

void Canvas::reserve(double x, double y) { taken_.push_back({x - 5, y - 5, x + 5, y + 5}); }

void Canvas::avoid_line(double from_x, double from_y, double to_x, double to_y) {
  lines_.push_back({std::min(from_x, to_x) - 1, std::min(from_y, to_y) - 1, std::max(from_x, to_x) + 1,
                    std::max(from_y, to_y) + 1});
}

void Canvas::label(std::string_view style, double x, double y, std::string_view content, double share) {
  constexpr int kFurthest = 48;
  constexpr int kFurthestFromLines = 16;
  const double width = width_of(content);
  const double left = std::max(std::min(x - share * width, Axes::kRight - width), Axes::kLeft + 2);
  const auto box_at = [&](double baseline) { return Box{left, baseline - 10, left + width, baseline + 2}; };
  const auto is_clear_of = [](const std::vector<Box>& others, const Box& box) {
    return none_of(others, [&box](const Box& other) {
      return other.left < box.right && box.left < other.right && other.top < box.bottom &&
             box.top < other.bottom;
    });
  };
  const auto least_shift = [&](int furthest, bool avoids_lines) -> std::optional<int> {
    for (int shift = 0; shift <= furthest; shift = shift > 0 ? -shift : 2 - shift) {
      const Box box = box_at(y + shift);
      if (is_clear_of(taken_, box) && (!avoids_lines || is_clear_of(lines_, box))) return shift;
    }
    return std::nullopt;
  };
  y += least_shift(kFurthestFromLines, true).value_or(least_shift(kFurthest, false).value_or(0));
  taken_.push_back(box_at(y));
  const char* anchor = share == 0 ? "" : share == 1 ? " end" : " middle";
  labels_ += text_element(std::string(style) + anchor, left + share * width, y, content);
}

std::string box_path(double left, double top, double right, double bottom) {
  return fmt::format("M{0:.1f} {1:.1f}H{2:.1f}V{3:.1f}H{0:.1f}z", left, top, right, bottom);
}

}  // namespace windowcli
