#pragma once

#include <absl/functional/function_ref.h>

#include "plot/scene.h"

namespace windowcli {

// At most so many items, chosen by their `order` alone.
template <class Item>
struct EvenSample {
  size_t most;
  uint64_t stride = 1;
  std::vector<Item> items;

  bool leaves_out(int64_t order) const { return (scrambled(order) & (stride - 1)) != 0; }
  // Whether that item is to be added.
  bool make_room_for(int64_t order) {
    while (!leaves_out(order) && items.size() >= most) {
      stride *= 2;
      std::erase_if(items, [this](const Item& item) { return leaves_out(item.order); });
    }
    return !leaves_out(order);
  }
};

// The items that stand out most.
template <class Item>
struct Extremes {
  size_t most;
  Moment bar = 0;
  std::multimap<Moment, Item> items;

  bool wants(Moment standout) const { return standout > bar; }
  void add(Moment standout, Item item) {
    items.emplace(standout, std::move(item));
    if (items.size() > most) items.erase(items.begin());
    if (items.size() == most) bar = items.begin()->first;
  }
};

// Chooses the rows that a picture's densities are drawn from: all of them, or once they are too many, an even
// sample, and those that bound the axes.
class PointSample {
 public:
  void offer(const Scene::Point& point);
  // In order, and with all of `rows` among them.
  std::vector<Scene::Point> take(std::span<const Scene::Row> rows);

 private:
  struct Bounds {
    Scene::Point first, last, lowest, highest;
  };

  EvenSample<Scene::Point> kept_{250'000}, drops_{100'000};
  std::optional<Bounds> bounds_;
};

// Chooses the rows that a plot can explain: all of them, or once they are too many, an even sample of each
// verdict and the rows that stand out.
class RowSample {
 public:
  // `standout` is how late or how far ahead the row is. `describe` is called only if it is chosen.
  void offer(const Scene::Point& point, Moment standout, absl::FunctionRef<Scene::Row()> describe);
  std::vector<Scene::Row> take();

 private:
  EvenSample<Scene::Row> on_time_{20'000}, late_{4000}, drops_{5000};
  Extremes<Scene::Row> worst_drops_{500}, oddest_{100};
};

}  // namespace windowcli
