#pragma once

#include "output/table.h"

namespace windowcli {

// A golden table in any format that windowcli reads, or as Pathway prints it. `wanted` are the columns that
// it should have; those that it does have come in that order, and take their headings from there.
Table read_golden(const std::string& path, const Headings& wanted);

}  // namespace windowcli
