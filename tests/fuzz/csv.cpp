#include "table.h"

void fuzz(std::string_view input) {
  // Under a fixed header, where the chunks are cut must change nothing.
  const windowcli::ReadOptions options{.delimiter = ',', .wanted_names = {"a", "b"}};
  const std::string table = "a,b\n1,2\n" + std::string(input);
  require(read_table(table, options, 1 + input.size() % 13) == read_table(table, options, 4096));
  read_table(input, {.format = windowcli::ReadOptions::FileFormat::Csv, .wanted_names = {"a"}}, 4096);
}
