#pragma once

#include "plot/scene.h"

namespace windowcli {

// A picture that stands alone, in light and dark, and reads without colour.
std::string draw_svg(const Scene& scene);
// One page, which needs no network, that plays the batches of that picture beside the result table.
std::string draw_html(const Scene& scene);

}  // namespace windowcli
