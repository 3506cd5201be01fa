#include "run/bad_rows.h"

#include "base/error.h"
#include "base/phrases.h"
#include "base/ranges.h"

namespace windowcli {

void BadRows::report(const BadRow& row) {
  constexpr size_t kShown = 5;
  if (row.is_fatal) throw Error(row.describe(files_));
  if (!skips_) fail("{}. --on-bad-row skip leaves such rows out", row.describe(files_));
  ++count_;
  on_skip_(row);
  first_.insert(find_if(first_, [&](const BadRow& kept) { return kept.line > row.line; }), row);
  if (first_.size() > kShown) first_.pop_back();
}

Names BadRows::notices() const {
  if (count_ == 0) return {};
  std::string notice = fmt::format("skipped {}{}", counted(count_, "bad row"),
                                   count_ > std::ssize(first_) ? ". The first are:" : ":");
  for (const BadRow& row : first_) notice += "\n  " + row.describe(files_);
  return {notice};
}

}  // namespace windowcli
