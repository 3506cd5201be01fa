#pragma once

#include <string>
#include <vector>

namespace windowcli::testing {

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;

  bool operator==(const Outcome&) const = default;
  // Exit status 2, nothing printed, and these words in the error.
  bool is_refusal_with(std::initializer_list<std::string_view> words) const;
};

// A temporary folder to run things in.
class Sandbox {
 public:
  Sandbox();
  Sandbox(const Sandbox&) = delete;
  ~Sandbox();

  std::string path(const std::string& name) const { return folder_ + '/' + name; }
  void write(const std::string& name, std::string_view content) const;
  // A table of event_time and key, in which no two rows share either.
  void write_distinct_keys(const std::string& name, int rows) const;
  std::string read(const std::string& name) const;

  // A shell script, in which `windowcli` is the real binary and $ROOT is the top of the project.
  Outcome shell(const std::string& script) const;
  // One command on this input, inside the test's own process: quick enough for thousands of runs.
  Outcome run(const std::string& command, std::string_view input, const std::string& flags) const;

 private:
  std::string folder_;
};

// The cells of CSV that has no quotes, without its header.
std::vector<std::vector<std::string>> rows_of(const std::string& csv);

}  // namespace windowcli::testing
