#include <map>
#include <unordered_map>

#include "base/make_as.h"
#include "dataflow/nodes.h"
#include "dataflow/row_operator.h"
#include "table/packed_row.h"

namespace windowcli {
namespace {

class TopNOperator final : public RowOperator {
 public:
  TopNOperator(const TopNNode& node, Operator& next) : RowOperator(output_types(node), next), node_(node) {}

 private:
  // By sort key and then by arrival, or its reverse. With retractions, also the rows below the limit.
  using Position = std::pair<std::string, int64_t>;
  using Ranking = std::map<Position, std::string>;

  static std::vector<Type> output_types(const TopNNode& node) {
    std::vector<Type> types = node.row_types;
    types.push_back({Kind::BigInt});
    return types;
  }

  void take(const Block& input, size_t row) override {
    const std::string_view key = input.keys.empty() ? "" : input.keys[row];
    const std::string_view encoded = input.columns[0]->values<std::string_view>()[row];
    Position position{input.columns[1]->values<std::string_view>()[row],
                      node_.newest_first ? -++arrivals_ : ++arrivals_};
    const auto entry = rankings_.try_emplace(std::string(key)).first;
    Ranking& ranking = entry->second;
    if (!node_.takes_retractions) return add_within_limit(key, ranking, std::move(position), encoded);

    const std::string identity = fmt::format("{}{}{}{}", key, kRowBreak, position.first, encoded);
    if (input.kinds[row] == RowKind::Add) {
      arrivals_of_.emplace(identity, position.second);
      return add(key, ranking, std::move(position), encoded);
    }
    position.second = arrivals_of_.extract(identity).mapped();
    const auto gone = ranking.find(position);
    const int64_t number = number_of(ranking, gone);
    emit_row(RowKind::Retract, key, encoded, number);
    shift(key, ranking, ranking.erase(gone), number + 1, -1);
    if (ranking.empty()) rankings_.erase(entry);
  }

  void add(std::string_view key, Ranking& ranking, Position position, std::string_view encoded) {
    const auto added = ranking.try_emplace(std::move(position), encoded).first;
    const int64_t number = number_of(ranking, added);
    shift(key, ranking, std::next(added), number, 1);
    emit_row(RowKind::Add, key, encoded, number);
  }

  // With no retractions, a row that falls below the limit never comes back.
  void add_within_limit(std::string_view key, Ranking& ranking, Position position, std::string_view encoded) {
    if (std::ssize(ranking) == node_.limit) {
      const auto last = std::prev(ranking.end());
      if (last->first < position) return;
      emit_row(RowKind::Retract, key, last->second, node_.shows_numbers ? node_.limit : 1);
      ranking.erase(last);
    }
    if (node_.shows_numbers) return add(key, ranking, std::move(position), encoded);
    ranking.try_emplace(std::move(position), encoded);
    emit_row(RowKind::Add, key, encoded, 1);
  }

  // From 1, and no more than one past the limit.
  int64_t number_of(const Ranking& ranking, Ranking::const_iterator row) const {
    int64_t number = 1;
    for (auto at = ranking.begin(); at != row && number <= node_.limit; ++at) ++number;
    return number;
  }

  // The rows from this one on, which had this number, move by one place.
  void shift(std::string_view key, const Ranking& ranking, Ranking::const_iterator row, int64_t number,
             int step) {
    for (; row != ranking.end() && std::min(number, number + step) <= node_.limit; ++row, ++number) {
      if (!node_.shows_numbers && std::max(number, number + step) <= node_.limit) continue;
      emit_row(RowKind::Retract, key, row->second, number);
      emit_row(RowKind::Add, key, row->second, number + step);
    }
  }

  // Unless it is past the limit.
  void emit_row(RowKind kind, std::string_view key, std::string_view encoded, int64_t number) {
    if (number > node_.limit) return;
    emit(kind, key, encoded, width() - 1);
    output_column(width() - 1).push(number);
  }

  TopNNode node_;
  std::unordered_map<std::string, Ranking> rankings_;
  std::unordered_multimap<std::string, int64_t> arrivals_of_;  // by key and row, for retractions
  int64_t arrivals_ = 0;
};

}  // namespace

std::unique_ptr<Operator> make_operator(const TopNNode& node, Operator& next) {
  return make_as<Operator, TopNOperator>(node, next);
}

}  // namespace windowcli
