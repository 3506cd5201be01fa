#pragma once

// fast-cpp-csv-parser, whose header lacks these includes and would start a thread for every reader.
#include <cstdint>
#include <limits>

#define CSV_IO_NO_THREAD
#include <csv.h>
