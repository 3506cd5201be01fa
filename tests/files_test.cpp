// Files as people save them, and inputs too large or too odd for a markdown case.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include "base/text.h"
#include "support/property.h"
#include "support/sandbox.h"

namespace windowcli::testing {
namespace {

using namespace std::string_literals;

const std::string kClean = "event_time,city,value\n1,Köln,1.5\n5,Köln,2.25\n12,Oslo,4\n";
const std::string kFlags = "--tumbling 10 --key city --agg 'total=sum(value)' --format csv --quiet";
const Outcome kAnswer = {0, "window_start,window_end,city,total\n0,10,Köln,3.75\n10,20,Oslo,4\n", ""};

// Several chunks of rows that show nothing new, so that what follows is beyond any sample.
std::string many(std::string_view row) {
  std::string rows;
  while (rows.size() < 700'000) rows += row;
  return rows;
}

}  // namespace

TEST_CASE("a file gives the same result however it was saved or packed") {
  const Sandbox box;
  box.write("clean.csv", kClean);
  for (const std::string save : {"cat",
                                 "head -c -1",
                                 "sed 's/$/\\r/'",
                                 "tr '\\n' '\\r'",
                                 "sed '1s/^/\\xEF\\xBB\\xBF/'",
                                 "iconv -f utf-8 -t utf-16",
                                 "iconv -f utf-8 -t utf-16be",
                                 "iconv -f utf-8 -t utf-32",
                                 "iconv -f utf-8 -t cp1252",
                                 "gzip",
                                 "zstd",
                                 "iconv -f utf-8 -t utf-16 | gzip",
                                 "{ read -r header; echo $header | gzip; gzip; }",
                                 "{ read -r header; echo $header | gzip; head -c 100 /dev/zero; gzip; }",
                                 "{ read -r header; echo $header | bzip2; bzip2; }",
                                 "{ read -r header; echo $header | xz; xz; }",
                                 "zip -q",
                                 "zstd --long=31",
                                 "{ printf 'Q*M\\x18\\4\\0\\0\\0meta'; zstd; }",
                                 "iconv -f utf-8 -t utf-16le",
                                 "iconv -f utf-8 -t utf-32be"}) {
    CAPTURE(save);
    CHECK(box.shell(fmt::format("cat clean.csv | {} >saved; windowcli replay saved {}", save, kFlags)) ==
          kAnswer);
    CHECK(box.shell("cat saved | windowcli replay " + kFlags) == kAnswer);
  }
  CHECK(box.shell("iconv -f utf-8 -t cp850 clean.csv | windowcli replay --encoding cp850 " + kFlags) ==
        kAnswer);
  CHECK(box.shell("mkdir -p Köln __MACOSX; cp clean.csv Köln/; cp clean.csv __MACOSX/._clean.csv; zip -qr "
                  "mac.zip Köln __MACOSX; windowcli replay mac.zip " +
                  kFlags) == kAnswer);
}

TEST_CASE("every byte of an encoding arrives, the last one too") {
  const Sandbox box;
  const std::string flags = "--tumbling 10 --key k --format csv --quiet";
  CHECK(rows_of(box.run("replay", "event_time,k\n1,\x80\x81\x9F\xFF\n", flags).out)[0][2] == "€\u0081Ÿÿ");
  // This encoding holds a letter back until it knows that no accent follows.
  CHECK(box.run("replay", "event_time,k\n1,Hanoi\n2,Hanoi", flags + " --encoding windows-1258").out ==
        "window_start,window_end,k,count\n0,10,Hanoi,2\n");
}

TEST_CASE("kcat's binary keys stay apart, and leave the payload as UTF-8") {
  std::string dump;
  for (const std::string key : {"\xC8\xC3\x89", "\xC3\x88\xC9", "abc"})
    dump += R"({"topic":"t","offset":0,"ts":1,"key":")" + key + R"(","payload":"Köln"})" + '\n';
  CHECK(Sandbox()
            .run("replay", dump,
                 "--event-time ts --tumbling 10 --key payload --agg 'n=count_distinct(key)' --format csv")
            .out == "window_start,window_end,payload,n\n0,10,Köln,3\n");
}

TEST_CASE("JSON of any size gives the same result however it is laid out") {
  const Sandbox box;
  const std::string row = R"({"event_time":1,"note":")" + std::string(1000, '}') + "\"}";
  constexpr int kRows = 17'000;  // on one line, more than the longest row
  for (const auto& [open, between, close] :
       {std::tuple("[", ",", "]"), {"[\n", ",\n\n", "\n]\n"}, {"", "", ""}}) {
    std::string input = open + row;
    for (int i = 1; i < kRows; ++i) input += between + row;
    CHECK(box.run("replay", input + close, "--tumbling 10 --format csv").out ==
          "window_start,window_end,count\n0,10,17000\n");
  }
  CHECK(box.run("replay", "[\n" + many("{\"event_time\":1},\n") + "{},{}]", "--tumbling 10")
            .is_refusal_with({"two objects", "jq -c"}));
}

TEST_CASE("--live reads an indented object as soon as it ends") {
  CHECK(Sandbox()
            .shell(R"(
      coproc windowcli replay --tumbling 10 --stream --live --format csv --quiet
      exec 3<&"${COPROC[0]}" 4>&"${COPROC[1]}"
      printf '{\n  "event_time": 1\n}' >&4
      timeout 30 head -2 <&3)")
            .out == "window_start,window_end,count,__time__,__diff__\n0,10,1,1,1\n");
}

TEST_CASE("compressed input that is cut off or damaged is refused") {
  const Sandbox box;
  box.write("big.csv", kClean + many("1,Oslo,1\n"));
  const auto replay = [&](const std::string& bytes) { return box.run("replay", bytes, kFlags); };
  for (const std::string tool : {"gzip", "zstd", "xz", "bzip2"}) {
    CAPTURE(tool);
    const std::string whole = box.shell(tool + " <big.csv").out;
    REQUIRE(replay(whole).status == 0);
    CHECK(replay(whole.substr(0, whole.size() - 5)).is_refusal_with({tool, "cut off"}));
    if (tool == "gzip") CHECK(replay(whole.substr(0, 8)).is_refusal_with({tool, "cut off"}));
    CHECK(replay(whole + whole.substr(0, 6)).is_refusal_with({tool, "cut off"}));
    CHECK(replay(whole + "13,Oslo,1\n14,Oslo,1\n").is_refusal_with({tool}));
    std::string wrong_checksum = whole;
    wrong_checksum[whole.size() - (tool == "gzip" ? 6 : 3)] ^= 1;
    CHECK(replay(wrong_checksum).is_refusal_with({tool}));
  }
  const std::string stored = box.shell("zip -q0 big.zip big.csv; cat big.zip").out;
  CHECK(replay(replace_all(stored, "12,Oslo", "13,Oslo")).is_refusal_with({"zip", "CRC"}));
  CHECK(replay(stored.substr(0, stored.size() / 2)).is_refusal_with({"zip", "cut off"}));
}

TEST_CASE("--live reads compressed rows as they come") {
  const Sandbox box;
  for (const std::string tool : {"gzip", "zstd"}) {
    CHECK(box.shell("pack=" + tool + R"(
      coproc windowcli replay --tumbling 10 --stream --live --format csv --quiet
      exec 3<&"${COPROC[0]}" 4>&"${COPROC[1]}"
      printf 'event_time\n1\n' | $pack >&4
      timeout 30 head -2 <&3)")
              .out == "window_start,window_end,count,__time__,__diff__\n0,10,1,1,1\n");
  }
}

TEST_CASE("what is no table is named for what it is") {
  const Sandbox box;
  CHECK(box.shell("windowcli replay . " + kFlags).is_refusal_with({"folder"}));
  CHECK(box.shell("windowcli replay missing.csv " + kFlags).is_refusal_with({"missing.csv", "No such file"}));
  CHECK(box.run("replay", "", kFlags).is_refusal_with({"empty"}));
  CHECK(
      box.run("replay", kClean, kFlags + " --key city value").is_refusal_with({"no file 'value'", "quotes"}));
  CHECK(box.run("replay",
                "\x7F"
                "ELF\2\1\1\0\0\0\0\0"s,
                kFlags)
            .is_refusal_with({"binary"}));
  CHECK(box.run("replay", "PAR1\x15\0\x15"s, kFlags).is_refusal_with({"binary", "Parquet"}));
  CHECK(box.shell("touch a.csv b.csv; zip -q - a.csv b.csv | windowcli replay " + kFlags)
            .is_refusal_with({"zip archive of 2 files", "'a.csv' and 'b.csv'"}));
  CHECK(
      box.shell("touch '[Content_Types].xml'; zip -q -nw book.xlsx *.xml a.csv; windowcli replay book.xlsx " +
                kFlags)
          .is_refusal_with({"binary", "spreadsheet"}));
  CHECK(box.shell("echo 1 >a.csv; zip -q -P word locked.zip a.csv; windowcli replay locked.zip " + kFlags)
            .is_refusal_with({"encrypted"}));
  CHECK(box.run("replay", kClean + "13,K\xF6ln,1\n", kFlags).is_refusal_with({"line 5", "--encoding"}));
}

TEST_CASE("each limit is a clear refusal") {
  const Sandbox box;
  CHECK(box.run("replay", kClean + std::string(17 << 20, 'x'), kFlags).is_refusal_with({"line 5", "16 MiB"}));
  CHECK(box.shell("{ echo event_time,note; echo '1,\"open'; yes \"2,$(seq -s ' ' 300)\"; } | windowcli "
                  "replay --tumbling 1")
            .is_refusal_with({"line 2", "quote"}));
  CHECK(box.run("replay", "event_time" + replace_all(std::string(100'001, ','), ",", ",c") + '\n',
                "--tumbling 1")
            .is_refusal_with({"100,000"}));
  CHECK(box.run("replay",
                "{\"event_time\":1}\n{\"a\":" + std::string(5000, '[') + std::string(5000, ']') + "}\n",
                "--tumbling 1")
            .is_refusal_with({"line 2", "200"}));
  for (const auto& [before, after] :
       {std::pair("(", ")"), {"NOT ", ""}, {"- ", ""}, {"abs(", ")"}, {"", "+1"}}) {
    const std::string condition = replace_all(std::string(5000, '#'), "#", before) + "value" +
                                  replace_all(std::string(5000, '#'), "#", after) + " > 0";
    CHECK(box.run("replay", kClean, fmt::format("--tumbling 1 --where '1 = 1 AND {}'", condition))
              .is_refusal_with({"200"}));
  }
  CHECK(box.run("replay", kClean,
                kFlags + " --where '" + std::string(190, '(') + "value > 0" + std::string(190, ')') + "'") ==
        kAnswer);
}

TEST_CASE("what the last line shows counts as if it had been known from the start") {
  struct Surprise {
    std::string header, usual, last, flags;
  };
  const Sandbox box;
  for (const Surprise& surprise : std::vector<Surprise>{
           {"event_time", "1", "2.5", "--tumbling 2"},
           {"event_time,__time__", "30,5", "1,2", "--tumbling 10 --cutoff 0 --stream"},
           {"event_time,v", "1,2", "1,0.25", "--tumbling 10 --agg 'sum(v)'"},
           {"event_time,v", "1,2", "1,1e300", "--tumbling 10 --agg 'max(v)'"},
           {"event_time,v", "1,2000000000", "1,3000000000", "--tumbling 10 --where 'v + v > 0'"},
           {"event_time,v", "1,", "1,text", "--tumbling 10 --agg 'count(v)'"},
           {"event_time,v", "1,7", "1,007", "--tumbling 10 --agg 'count_distinct(v)'"},
           {"event_time,v", "1,9000000000000000000", "1,0.5", "--tumbling 10 --agg 'max(v * 2)'"},
           {"event_time;v", "1;1.250", "1;2,5", "--tumbling 10 --agg 'sum(v)'"},
           {"event_time", "03/04/2024", "04/13/2024", "--tumbling 1d"},
           {"event_time", "2024-01-01T00:00:00", "2024-01-01T00:00:00.0005", "--session 1s"},
           {"event_time,__time__,__diff__", "1,4,1\n2,4,-1\n2,5,1\n1,6,-1\n1,6,1\n2,6,-1\n2,6,1", "2,1,1",
            "--tumbling 10 --on-bad-row skip"},
           {"", R"({"event_time":1})", R"({"event_time":2,"key":"new"})", "--tumbling 10 --key key"},
           {"body", R"("{""at"":1}")", R"("{""at"":2.5}")",
            "--tumbling 2 --event-time \"get_json_object(body, '$.at')\""},
       }) {
    CAPTURE(surprise.last);
    const std::string rows = many(surprise.usual + '\n');
    box.write("first", surprise.header + '\n' + surprise.last + '\n' + rows);
    box.write("last", surprise.header + '\n' + rows + surprise.last + '\n');
    const Outcome known = box.shell("windowcli replay first --quiet " + surprise.flags);
    CHECK(known.status == 0);
    CHECK(box.shell("cat last | windowcli replay --quiet " + surprise.flags) == known);
  }
}

TEST_CASE("--live prints a batch before the next is written, and follows a column that turns decimal") {
  const Sandbox box;
  const Outcome outcome = box.shell(R"(
    coproc windowcli replay --tumbling 10 --agg 'sum(v)' --stream --live --format csv
    exec 3<&"${COPROC[0]}" 4>&"${COPROC[1]}"
    hear() { for _ in $(seq "$1"); do read -r -t 30 line <&3 && echo "$line"; done; }
    printf 'event_time,v,__time__\n1,1,2\n2,2,4\n' >&4; hear 2
    echo sent more
    printf '3,0.5,6\n' >&4; hear 2
    printf '4,1,5\n' >&4; wait)");
  CHECK(outcome.out ==
        "window_start,window_end,sum_v,__time__,__diff__\n0,10,1,2,1\nsent more\n0,10,1,4,-1\n0,10,3,4,1\n");
  CHECK(contains(outcome.err, "line 5, column '__time__': '5' steps back"));
}

TEST_CASE("any text reads back from every format that we write") {
  const Sandbox box;
  CHECK(holds_for(200, [&] {
    std::string input = "event_time,key\n";
    for (int row = 0; row < 4; ++row) {
      std::string key;
      for (int64_t parts = draw(0, 5); parts > 0; --parts) {
        key += pick<std::string>({"|", "\\", "\"\"", ",", "\n", " ", "\t", "<br>", "&amp;", "`", "*", "_",
                                  "--", "é", "\x1B[31m", "a", "](", "┴", "# "});
      }
      input += fmt::format("{},\"{}\"\n", row, key);
    }
    const std::string flags = "--tumbling 1 --key key --format ";
    const Outcome direct = box.run("replay", input, flags + "csv");
    for (const std::string format : {"markdown", "csv", "jsonl"}) {
      const std::string written = box.run("replay", input, flags + format).out;
      expect_equal(box.run("replay", written, "--event-time window_start " + flags + "csv").out, direct.out,
                   written);
    }
    expect(rows_of(direct.out).size() >= 4, direct.err);
  }));
}

TEST_SUITE("threads") {
  TEST_CASE("the number of threads changes no byte, and no error") {
    const Sandbox box;
    std::string rows;
    for (int i = 0; i < 25'000; ++i)
      rows += fmt::format("{},\"key\n{}\",{}.{},{},padding to fill more chunks\n", i - i * 7919 % 300,
                          i * 31 % 17, i % 1000, i % 7, i / 50);
    const std::string header = "event_time,key,value,__time__,note\n";
    box.write("good.csv", header + rows);
    box.write("unsorted.csv", header + rows + "5,a,0.125,0,\n");
    box.write("bad.csv", header + replace_all(rows, "padding to fill more chunks\n2", "x\nsoon2"));
    const std::string flags =
        " --sliding 1000,500 --cutoff 10 --key key --agg 'sum(value)' --agg 'last(value)' --where 'value > "
        "1'";
    for (const std::string command : {"replay good.csv --stream", "replay unsorted.csv", "replay bad.csv",
                                      "replay bad.csv --on-bad-row skip", "tune good.csv"}) {
      CAPTURE(command);
      const Outcome alone = box.shell(fmt::format("windowcli {} {} --threads 1", command, flags));
      CHECK(alone.status == (command == "replay bad.csv" ? 2 : 0));
      for (const int threads : {2, 7})
        CHECK((box.shell(fmt::format("windowcli {} {} --threads {}", command, flags, threads)) == alone));
    }
    // A file is written by a thread of its own.
    const std::string stream = "windowcli replay good.csv --stream --format csv" + flags;
    const Outcome to_file = box.shell(stream + " --threads 2 -o out.csv && cat out.csv");
    CHECK(to_file.out.size() > 1 << 20);
    CHECK((to_file == box.shell(stream + " --threads 1")));
  }

  TEST_CASE("a table of many keys, which a thread of its own sorts and prints, is the sum of its rows") {
    const Sandbox box;
    std::string rows = "event_time,key,value\n";
    std::map<std::pair<int, int>, int> totals;
    for (int i = 0; i < 40'000; ++i) {
      const int time = i % 1000 == 999 ? i / 2 : i;  // into a slice that has freed its index
      rows += fmt::format("{},{},{}\n", time, i * 7919 % 20'011, i % 100);
      totals[{time / 8000 * 8000, i * 7919 % 20'011}] += i % 100;
    }
    box.write("keys.csv", rows);
    std::string expected = "window_start,window_end,key,total\n";
    for (const auto& [id, total] : totals)
      expected += fmt::format("{},{},{},{}\n", id.first, id.first + 8000, id.second, total);
    for (const int threads : {1, 2}) {
      const Outcome outcome = box.shell(fmt::format(
          "windowcli replay keys.csv --tumbling 8000 --key key --agg 'total=sum(value)' --format csv --threads {}",
          threads));
      CHECK(outcome.status == 0);
      CHECK((outcome.out == expected));
    }
  }
}

}  // namespace windowcli::testing
