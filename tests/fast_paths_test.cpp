// Each quick way of reading or sorting against a plain one.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include "base/sorter.h"
#include "input/byte_scan.h"
#include "input/csv.h"
#include "input/fccp.h"
#include "input/table_reader.h"
#include "support/property.h"
#include "support/sandbox.h"
#include "table/key_table.h"
#include "table/packed_row.h"
#include "time/date_time.h"
#include "time/timer_wheel.h"

#ifdef __x86_64__
#include <cpuid.h>
#include <immintrin.h>
#endif

namespace windowcli::testing {
namespace {

std::string draw_text(std::string_view alphabet, int64_t longest) {
  std::string text(draw(0, longest), ' ');
  for (char& c : text) c = alphabet[draw(0, std::ssize(alphabet) - 1)];
  return text;
}

// Mostly as it is; sometimes with one byte wrong.
std::string with_slips(std::string text) {
  if (!text.empty() && one_in(3))
    text[draw(0, std::ssize(text) - 1)] = pick({'0', '9', '-', '.', ':', '/', ' ', 'Z', 'e', '+', '\xB0'});
  return text;
}

// Each line is then parsed in full, as none has an earlier one to match.
std::vector<Chunk> line_by_line(const Chunk& chunk) {
  std::vector<Chunk> lines;
  for (std::string_view rest = chunk.text; !rest.empty(); rest.remove_prefix(lines.back().text.size()))
    lines.push_back({rest.substr(0, rest.find('\n') + 1), chunk.first_line + std::ssize(lines), 1});
  return lines;
}

std::string read_json_lines(const std::string& text, bool is_kcat, bool uses_patterns) {
  Arena arena;
  const Chunk chunk{arena.copy(text), 1, std::count(text.begin(), text.end(), '\n')};
  JsonFields fields(is_kcat);
  fields.discover(chunk, {}, true);
  const JsonLinesFormat format(fields, {}, false);
  std::vector<size_t> wanted;
  for (const std::string name : {"c", "a", "n.b"}) wanted.push_back(fields.find(name).value());
  std::string rows;
  std::string faults;
  std::string have_strings(wanted.size(), '-');
  for (const Chunk& part : uses_patterns ? std::vector{chunk} : line_by_line(chunk)) {
    const Cells cells = format.split(part, wanted);
    for (const BadRow& row : cells.bad_rows) faults += row.describe(FileNames(Names{"input"})) + '\n';
    for (size_t row = 0; row < cells.size(); ++row) {
      rows += fmt::format("\n{}", cells.lines[row]);
      for (const TextColumn& column : cells.columns)
        rows += column[row].data() == nullptr ? " NULL" : fmt::format(" <{}>", column[row]);
    }
    for (size_t i = 0; i < wanted.size(); ++i) have_strings[i] = cells.has_strings(i) ? 's' : have_strings[i];
  }
  return faults + have_strings + rows;
}

std::string draw_json_line() {
  const auto value = [] {
    if (one_in(8)) return '"' + draw_text("an\\\\\"u0/\t", 20) + '"';
    if (one_in(8))
      return pick<std::string>({"null", "true", "NaN", "1e5", "1.", "-", "nul", "[]", R"([1, "a",null])",
                                "[1,]", "[[1]]", "{}", R"({"b":2})", R"("\u00e9")", R"("\u0000")",
                                R"("null")"});
    return one_in(2) ? '"' + draw_text("ab ,:{}", 20) + '"'
                     : pick<std::string>({"1", "-2", "0.5"}) + draw_text("0123456789", 20);
  };
  std::string line = one_in(10) ? R"({ "a" : )" : R"({"a":)";
  line += value() + R"(,"a longer name":)";
  line += value() + R"(,"n":{"b":)";
  line += value() + '}';
  if (!one_in(5)) line += (one_in(20) ? R"(,"a":)" : R"(,"c":)") + value();
  return line + (one_in(20) ? pick<std::string>({"", "}}", "} ", "},"}) : "}");
}

std::string read_with_scanner(const std::string& path, size_t chunk_size) {
  Source source(File::open(path), false);
  JsonFields fields;
  TableReader table(source, {.delimiter = ',', .wanted_names = {"a", "b", "c"}}, fields, chunk_size);
  std::string rows;
  while (const std::optional<Chunk> chunk = table.next_chunk()) {
    const Cells cells = table.format()->split(*chunk, std::vector<size_t>{0, 1, 2});
    for (const BadRow& row : cells.bad_rows) rows += row.describe(FileNames(Names{"input"})) + '\n';
    for (size_t row = 0; row < cells.size(); ++row)
      rows += fmt::format("{}|{}|{}\n", cells.columns[0][row], cells.columns[1][row], cells.columns[2][row]);
  }
  return rows;
}

std::string read_with_library(const std::string& text) {
  io::CSVReader<3, io::trim_chars<>, io::double_quote_escape<',', '"'>> reader("input", text.data(),
                                                                               text.data() + text.size());
  reader.read_header(io::ignore_no_column, "a", "b", "c");
  std::string rows;
  for (std::string a, b, c; reader.read_row(a, b, c);) rows += fmt::format("{}|{}|{}\n", a, b, c);
  return rows;
}

#ifdef __x86_64__
__attribute__((target("xsave"))) bool wide_registers_are_in_use() {
  constexpr unsigned kUpperHalves = 1 << 2;
  return (_xgetbv(1) & kUpperHalves) != 0;
}

// A processor need not tell, and may go on calling them used once they are cleared.
bool processor_tells_when_wide_registers_are_clear() {
  constexpr unsigned kTellsWhatIsInUse = 1 << 2;
  unsigned features = 0;
  unsigned unused = 0;
  __get_cpuid_count(0xD, 1, &features, &unused, &unused, &unused);
  __builtin_cpu_init();  // this runs before main
  if (!__builtin_cpu_supports("avx2") || (features & kTellsWhatIsInUse) == 0) return false;
  asm volatile("vpcmpeqb %%ymm0, %%ymm0, %%ymm0; vzeroupper" ::: "xmm0");
  return !wide_registers_are_in_use();
}
#endif

}  // namespace

TEST_CASE("the CSV scanner reads what fast-cpp-csv-parser does, wherever its blocks end") {
  const Sandbox box;
  CHECK(holds_for(150, [&] {
    const auto line_end = pick<std::string>({"\n", "\r\n"});
    const bool has_quotes = !one_in(3);
    const auto draw_cell = [&] {
      return has_quotes && one_in(2) ? '"' + replace_all(draw_text("ab,\"~ ", 70), "\"", "\"\"") + '"'
                                     : draw_text("ab 1", 9);
    };
    std::string text = "a,b,c" + line_end;
    for (int64_t rows = draw(0, 30); rows > 0; --rows) {
      text += draw_cell() + ",x,";
      text += draw_cell() + line_end;
    }
    // The library cannot read a line break inside quotes, so it is given a ~ in the place of each.
    box.write("input.csv", replace_all(text, "~", line_end));
    expect_equal(read_with_scanner(box.path("input.csv"), draw(1, 200)),
                 replace_all(read_with_library(text), "~", line_end), text);
  }));
}

TEST_CASE("a chunk of CSV is cut and split as its records are, read one by one") {
  int regular = 0;
  CHECK(holds_for(600, [&] {
    CsvFormat format(',', false);
    format.header = header_from({"a", "b"}, Field::Use::Data);
    const auto line_end = pick<std::string>({"\n", "\r\n"});
    const int64_t rows = one_in(4) ? draw(100, 200) : draw(1, 6);
    const std::string_view in_quotes = pick<std::string_view>({"abc", "ab, "});
    const auto draw_cell = [&] {
      if (one_in(4 * rows)) return draw_text("a,\"\"\" \r\n", 4);
      return one_in(4) ? draw_text("abc", 9) : '"' + draw_text(in_quotes, 9) + '"';
    };
    std::string text;
    for (int64_t row = 0; row < rows; ++row) {
      text += draw_cell() + ',';
      text += draw_cell() + line_end;
    }
    Arena arena;
    const Chunk chunk{arena.copy(text), 1, std::count(text.begin(), text.end(), '\n')};
    const std::vector<size_t> wanted = {1, 0};
    Cells expected = cells_for(chunk, 2);
    size_t whole = 0;
    bool is_faultless = true;
    format.for_each_record(chunk, arena, [&](const CsvFormat::Record& record) {
      if (record.fault != CsvFormat::Record::Fault::UnclosedQuote) whole = record.end;
      is_faultless &= record.fault == CsvFormat::Record::Fault::None;
      if (record.fault == CsvFormat::Record::Fault::None)
        add_row(expected, record.line, record.cells, format.header, wanted, "");
      return true;
    });
    const Cells cells = format.split(chunk, wanted);
    expect(cells.lines == expected.lines && cells.columns == expected.columns, text);
    if (is_faultless) expect(format.cut(chunk.text, false).size == whole, text);
    regular += cells.bad_rows.empty() ? 1 : 0;
  }));
  CHECK(regular > among_tried(200));
}

TEST_CASE("JSON lines that match a pattern give what the parser gives") {
  CHECK(holds_for(200, [&] {
    const bool is_kcat = one_in(2);
    const auto line_end = pick<std::string>({"\n", "\r\n"});
    std::string text;
    for (int64_t row = 0, rows = draw(1, 40); row < rows; ++row) {
      std::string line = row == 0 ? R"({"a":1,"n":{"b":2},"c":3})" : draw_json_line();
      if (is_kcat && (row == 0 || !one_in(8)))
        line =
            '"' + replace_all(replace_all(replace_all(line, "\\", "\\\\"), "\"", "\\\""), "\t", "\\t") + '"';
      if (is_kcat)
        line = fmt::format(R"({{"ts":{},"payload":{}}})", row, row > 0 && one_in(9) ? "null" : line);
      text += line + line_end;
    }
    expect_equal(read_json_lines(text, is_kcat, true), read_json_lines(text, is_kcat, false), text);
  }));
}

TEST_CASE("each vector scanner equals the portable one") {
  CHECK(holds_for(300, [&] {
    Arena arena;
    const std::string_view text =
        arena.copy(draw_text(pick<std::string_view>({{"ab,\"\n\0\xC3", 7}, "abcdefgh,\n", ",,,,,a"}), 300));
    arena.copy(",,,,\n\n\"\"");  // what lies past the end must not count
    for (const ByteScanner& scanner : usable_scanners()) {
      expect(scanner.count_bytes(text) == usable_scanners().front().count_bytes(text), std::string(text));
      const std::array bytes = {',', '\n', '"'};
      std::vector<ByteMarks> marks((text.size() + 63) / 64);
      scanner.mark(text, bytes, marks.data());
      for (size_t i = 0; i < bytes.size(); ++i) {
        std::vector<uint64_t> bits;
        bits.reserve(marks.size());
        for (const ByteMarks& word : marks) bits.push_back(word[i]);
        std::vector<uint32_t> positions(text.size() + kReadPadding);
        positions.resize(scanner.locate(bits, positions.data()));
        std::vector<uint32_t> expected;
        for (uint32_t at = 0; at < text.size(); ++at) {
          if (text[at] == bytes[i]) expected.push_back(at);
        }
        expect(positions == expected, std::string(text));
      }
    }

    std::vector<std::string_view> cells(draw(0, 14));
    for (std::string_view& cell : cells)
      cell =
          arena.copy(one_in(6) ? with_slips(draw_text("0123456789", 18)) : '1' + draw_text("0123456789", 15));
    std::vector<int64_t> expected;
    for (const std::string_view cell : cells) {
      if (!all_digits(cell) || cell.size() > 16) break;
      expected.push_back(std::stoll(std::string(cell)));
    }
    for (const ByteScanner& scanner : usable_scanners()) {
      std::vector<int64_t> values(cells.size());
      values.resize(scanner.read_digits(cells, values.data()));
      expect(values == expected, join({cells.begin(), cells.end()}, " "));
    }
  }));
}

#ifdef __x86_64__
TEST_CASE("the vector scanner leaves the wide registers clear" *
          doctest::skip(!processor_tells_when_wide_registers_are_clear())) {
  Arena arena;
  const std::string_view text = arena.copy(std::string(200, '1'));
  std::vector<uint32_t> positions(text.size() + kReadPadding);
  const std::vector<std::string_view> cells(8, text.substr(0, 13));
  std::vector<int64_t> values(cells.size());
  std::array<ByteMarks, 4> marks{};

  for (const ByteScanner& scanner : usable_scanners()) {
    scanner.count_bytes(text);
    CHECK_FALSE(wide_registers_are_in_use());
    scanner.mark(text, {',', '\n', '"'}, marks.data());
    CHECK_FALSE(wide_registers_are_in_use());
    scanner.locate(marks[0], positions.data());
    CHECK_FALSE(wide_registers_are_in_use());
    scanner.read_digits(cells, values.data());
    CHECK_FALSE(wide_registers_are_in_use());
  }
}
#endif

TEST_CASE("the quick readers of numbers and date-times agree with the full parsers") {
  QuickIsoReader iso;
  // A quick reader may decline any text, so each must be seen to take its share.
  int integers = 0;
  int decimals = 0;
  int date_times = 0;
  CHECK(holds_for(2000, [&] {
    Arena arena;
    const std::string_view number =
        arena.copy(with_slips(pick<std::string>({"", "-"}) + draw_text("0123456789", 19) +
                              (one_in(2) ? '.' + draw_text("0123456789", 6) : "")));
    if (int64_t whole = 0; quick_integer(number, whole)) {
      ++integers;
      expect(parse_integer(number) == whole, std::string(number));
    }
    if (Int128 units = 0; quick_decimal(number, 20, 5, units)) {
      ++decimals;
      expect(in_units(parse_number(number).value_or(Number{1, 99}), 5) == units, std::string(number));
    }

    const std::string_view text = arena.copy(with_slips(fmt::format(
        "{}-02-{}T{:02}:59:{:02}{}{}", pick({1900, 2024}), draw(27, 30), draw(22, 24), draw(55, 60),
        one_in(2) ? '.' + draw_text("0123456789", 11) : "", pick<std::string>({"", "Z", "+01:00"}))));
    QuickIsoReader::Time time{};
    if (!iso.read(text, time)) return;
    ++date_times;
    const std::optional<DateTime> full = parse_date_time(text);
    expect(full && full->seconds == time.seconds &&
               full->offset == (time.is_utc ? std::optional(0) : std::nullopt) &&
               full->nanos == time.fraction * kPowersOfTen[kNanoDigits - time.fraction_digits],
           std::string(text));
  }));
  CHECK(integers > among_tried(100));
  CHECK(decimals > among_tried(100));
  CHECK(date_times > among_tried(100));
}

TEST_CASE("the date-times of one minute are read together as they are one by one") {
  size_t together = 0;
  CHECK(holds_for(300, [&] {
    const auto digits = pick<int>({0, 1, 3, 6, 8, 9});
    const auto zone = pick<std::string>({"", "Z"});
    const auto year = pick<int>({1969, 2024});
    Arena arena;
    std::vector<std::string_view> texts(8);
    for (std::string_view& text : texts) {
      const std::string fraction =
          fmt::format(".{:09}", draw(0, 999'999'999)).substr(0, digits > 0 ? digits + 1 : 0);
      const std::string whole = fmt::format("{}-02-27T22:59:{:02}{}{}", year, draw(0, 60), fraction, zone);
      text = arena.copy(one_in(2) ? with_slips(whole) : whole);
    }
    const auto nanos_of = [](const DateTime& time) { return time.seconds * 1'000'000'000 + time.nanos; };
    QuickIsoReader::Time first{};
    if (!QuickIsoReader().read(texts[0], first) || std::abs(first.seconds) > 4'000'000'000) return;
    std::vector<int64_t> ticks(texts.size(), nanos_of(parse_date_time(texts[0]).value()));
    ticks.resize(QuickIsoReader::read_rest_of_minute(texts, first, kNanoDigits, ticks.data()));
    for (size_t i = 1; i < ticks.size(); ++i, ++together) {
      const std::optional<DateTime> full = parse_date_time(texts[i]);
      expect(full && nanos_of(*full) == ticks[i] && full->offset.has_value() == first.is_utc,
             std::string(texts[i]));
    }
  }));
  CHECK(together > static_cast<size_t>(among_tried(300)));
}

TEST_CASE("a whole number is written as the standard library writes it") {
  CHECK(holds_for(2000, [&] {
    const auto power = static_cast<int64_t>(kPowersOfTen[draw(0, 18)]);
    const int64_t value = one_in(2) ? power + draw(-2, 1) : draw(-power / 8, power);
    std::string text;
    append_integer(text, value);
    expect_equal(text, std::to_string(value), "");
  }));
}

TEST_CASE("the timing wheel gives its timers in the order of a heap") {
  CHECK(holds_for(200, [&] {
    TimerWheel wheel;
    std::priority_queue<TimerWheel::Timer, std::vector<TimerWheel::Timer>, std::greater<>> heap;
    const auto reach = pick<int64_t>({3, 100, 1'000'000, int64_t{1} << 61});
    Moment watermark = pick<int64_t>({-50, 1'700'000'000'000, std::numeric_limits<Tick>::min()});
    for (uint64_t number = 1; number <= 200; ++number) {
      const TimerWheel::Timer timer{watermark + draw(-reach / 3, reach), number * 7 % 401, number};
      wheel.add(timer);
      heap.push(timer);
      if (number < 100 || (!one_in(5) && number < 200)) continue;
      watermark = number < 200 ? watermark + draw(0, reach / 2) : kNever;
      std::string expected;
      for (; !heap.empty() && heap.top().time <= watermark; heap.pop())
        expected += fmt::format("{} ", heap.top().subject);
      std::string got;
      for (const TimerWheel::Timer& each : wheel.take_due(watermark)) got += fmt::format("{} ", each.subject);
      expect_equal(got, expected, std::to_string(reach));
    }
  }));
}

TEST_CASE("a key keeps its id while it is held, however many others come and go") {
  KeyTable table;
  std::map<std::string, KeyId> held;
  Arena arena;
  int mistakes = 0;
  for (int64_t step = 0; step < 100'000; ++step) {
    const bool is_kept = step % 8 == 0;
    const std::string_view text = arena.copy(
        fmt::format("{}{}", step % 3 == 0 ? "a long key " : "k", is_kept ? -(step % 20'000) : step));
    KeyId key = 0;
    table.intern(std::array{key_code(text)}, &text, &key);
    mistakes += table.text(key) == text ? 0 : 1;
    if (!is_kept) continue;
    table.hold(key);
    mistakes += held.try_emplace(std::string(text), key).first->second == key ? 0 : 1;
    mistakes += key < 50'000 ? 0 : 1;  // the others' ids are used again
  }
  CHECK(mistakes == 0);
}

TEST_CASE("the sorter, by radix or through the disk, equals a stable sort") {
  CHECK(holds_for(100, [&] {
    Sorter sorter(compare_rows, one_in(2) ? draw(1, 400) : Sorter::kDefaultMemory);
    const auto last_rank = pick<int64_t>({0, 1, 3, int64_t{1} << 50});
    const auto step = pick<int64_t>({1, 4001});
    const auto longest = pick<int64_t>({4, 12});
    std::vector<std::pair<int64_t, std::string>> items(draw(0, 400));
    for (auto& [rank, text] : items) {
      rank = draw(-last_rank, last_rank) * step;
      text = draw_text("-.019ex", longest) + kCellBreak + draw_text("12", longest / 2);
      sorter.add({rank, rank / 2, first_cell_rank(text)}, text);
    }
    std::stable_sort(items.begin(), items.end(), [](const auto& a, const auto& b) {
      return a.first != b.first ? a.first < b.first : compare_rows(a.second, b.second) < 0;
    });
    std::vector<std::pair<int64_t, std::string>> sorted;
    sorter.drain(
        [&](const Sorter::Rank& rank, std::string_view text) { sorted.emplace_back(rank.first, text); });
    expect(sorted == items, "the orders differ");
  }));
}

}  // namespace windowcli::testing
