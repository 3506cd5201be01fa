#include "support/sandbox.h"

#include <doctest/doctest.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <filesystem>

#include "cases/page.h"
#include "cli/command.h"

namespace windowcli::testing {

bool Outcome::is_refusal_with(std::initializer_list<std::string_view> words) const {
  const bool holds =
      status == 2 && out.empty() &&
      std::all_of(words.begin(), words.end(), [&](std::string_view word) { return contains(err, word); });
  if (!holds) MESSAGE(fmt::format("status {}, output {:.300}, error {:.600}", status, out, err));
  return holds;
}

Sandbox::Sandbox() : folder_(std::filesystem::temp_directory_path() / "windowcli-test-XXXXXX") {
  REQUIRE(mkdtemp(folder_.data()) != nullptr);
}

Sandbox::~Sandbox() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

void Sandbox::write(const std::string& name, std::string_view content) const {
  write_file(path(name), content);
}

void Sandbox::write_distinct_keys(const std::string& name, int rows) const {
  shell(fmt::format(R"({{ echo event_time,key; seq {} | awk '{{ print $1 ",key number " $1 }}'; }} >{})",
                    rows, name));
}

std::string Sandbox::read(const std::string& name) const { return read_file(path(name)); }

Outcome Sandbox::shell(const std::string& script) const {
  const char* other_build = std::getenv("WINDOWCLI_BINARY");
  const std::string folder =
      std::filesystem::path(other_build != nullptr ? other_build : WINDOWCLI_BINARY).parent_path();
  std::string whole = fmt::format("cd '{}' && PATH='{}':$PATH ROOT='{}' && {{ {}\n}} </dev/null >.out 2>.err",
                                  folder_, folder, WINDOWCLI_ROOT, script);
  std::string shell = "bash";
  std::string flag = "-c";
  const std::array<char*, 4> arguments = {shell.data(), flag.data(), whole.data(), nullptr};
  pid_t child = 0;
  int status = 0;
  REQUIRE(posix_spawnp(&child, "bash", nullptr, nullptr, arguments.data(), environ) == 0);
  REQUIRE(waitpid(child, &status, 0) == child);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read(".out"), read(".err")};
}

Outcome Sandbox::run(const std::string& command, std::string_view input, const std::string& flags) const {
  write("input", input);
  Names arguments = split_words(flags, 0);
  arguments.insert(arguments.begin(), {command, path("input")});
  Outcome outcome;
  const Console console{[&](std::string_view text) { outcome.out += text; },
                        [&](std::string_view text) { outcome.err += text; }};
  outcome.status = static_cast<int>(run_command_line(arguments, console));
  return outcome;
}

std::vector<Names> rows_of(const std::string& csv) {
  std::vector<Names> rows;
  std::string_view rest = csv;
  for (take_line(rest); !rest.empty();) {
    const auto cells = split(take_line(rest), ',');
    rows.emplace_back(cells.begin(), cells.end());
  }
  return rows;
}

}  // namespace windowcli::testing
