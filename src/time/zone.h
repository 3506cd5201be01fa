#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace windowcli {

// A time zone from the system's data, or a fixed offset.
class Zone {
 public:
  // A reading of the zone's wall clock, which the change to or from summer time can skip or repeat.
  struct Local {
    enum class Occurs { Once, Never, Twice } occurs = Occurs::Once;
    int32_t offset = 0;        // if Twice, the first time
    int32_t other_offset = 0;  // and the second
  };

  // "Europe/Berlin", "UTC" or "+05:30". Fails on any other name.
  explicit Zone(const std::string& name);

  int32_t offset_at(int64_t utc_seconds) const;
  Local locate(int64_t local_seconds) const;
  const std::string& name() const { return name_; }

 private:
  struct Rules;
  std::string name_;
  std::shared_ptr<const Rules> rules_;
};

}  // namespace windowcli
