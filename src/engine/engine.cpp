#include "engine/engine.h"

#include <absl/functional/function_ref.h>

#include <array>

#include "base/error.h"
#include "base/phrases.h"
#include "base/ranges.h"

namespace windowcli {
namespace {

Names engines_where(absl::FunctionRef<bool(const Engine&)> holds) {
  Names names;
  for (const Engine& engine : engines()) {
    if (holds(engine)) names.push_back(engine.name());
  }
  return names;
}

// What the source decides is the same for every engine that lets it.
void apply_source(WatermarkStrategy& watermark, const InputRule& input, const Request& request,
                  bool takes_batches_whole = false) {
  watermark.partitions = input.partitions;
  watermark.idle_timeout = request.get(Setting::IdleTimeout);
  refuse_if(request.has(Setting::AllIdle) && !watermark.idle_timeout,
            "takes --all-idle only with --idle-timeout: without one, no partition is ever idle");
  watermark.all_idle = static_cast<WatermarkStrategy::AllIdle>(request.or_zero(Setting::AllIdle));
  if (request.has(Setting::Watermark)) {
    watermark.reads = WatermarkStrategy::Reads::WatermarkColumn;
    // A tree of triggers takes a batch whole.
    if (!takes_batches_whole) watermark.moves = WatermarkStrategy::Moves::AfterEachRow;
    watermark.extra_lag = 0;
    watermark.least_step = request.or_zero(Setting::WatermarkGap);
  }
}

Rules checked_rules(const Engine& engine, const Request& request) {
  Rules rules = engine.rules(request);
  apply_source(rules.watermark, engine.input, request, rules.trigger.tree != nullptr);
  rules.validate();
  return rules;
}

bool offers_row_gaps(const Engine& engine) { return engine.input.row_gaps != InputRule::RowGaps::NotOffered; }
JoinRules checked_join_rules(const Engine& engine, const Request& request) {
  JoinRules rules = engine.join_rules(request);
  apply_source(rules.watermark, engine.input, request);
  return rules;
}

bool takes(const Engine& engine, const Request& request) {
  if (request.has_row_gaps && !offers_row_gaps(engine)) return false;
  for (const auto& given : request.values) {
    if (!engine.has(given.first)) return false;
  }
  try {
    request.join ? void(checked_join_rules(engine, request)) : void(checked_rules(engine, request));
    return true;
  } catch (const Refusal&) {
    return false;
  }
}

[[noreturn]] void fail_for(const Refusal& refusal, const Engine& engine, const Request& request) {
  const Names others = engines_where([&](const Engine& other) { return takes(other, request); });
  if (others.empty()) fail<RefusedRequest>("{} {}", engine.name(), refusal.reason);
  fail<RefusedRequest>("{} {}. These settings work with --engine {}", engine.name(), refusal.reason,
                       listed(others, "or"));
}

}  // namespace

void refuse_if(bool condition, std::string_view reason) {
  if (condition) throw Refusal{std::string(reason)};
}

void refuse_negative(const Request& request, Setting setting) {
  if (request.or_zero(setting) < 0) throw Refusal{fmt::format("refuses a negative {}", flag_of(setting))};
}

bool Engine::has(Setting setting) const {
  using Scope = SettingInfo::Scope;
  if (const Scope scope = info_of(setting).scope; scope != Scope::EnginesThatOfferIt)
    return scope == Scope::AllEngines || !input.has_only_processing_time();
  return any_of(offers, [setting](const Offer& offer) { return offer.setting == setting; });
}

const std::vector<Engine>& engines() {
  static const std::vector<Engine> all = {pathway_0_16(),  pathway(), flink(),       flink_sql(),
                                          kafka_streams(), spark(),   ibm_streams(), thingworx(),
                                          streamsets(),    beam()};
  return all;
}

const Engine& find_engine(std::string_view name) {
  Names known;
  for (const Engine& engine : engines()) {
    for (const std::string& candidate : engine.names) {
      if (same_ignoring_case(candidate, name)) return engine;
    }
    known.push_back(engine.name());
  }
  fail("there is no engine {}.{} The engines are {}", quote(name), did_you_mean(name, known), listed(known));
}

void require_setting(const Engine& engine, Setting setting) {
  if (engine.has(setting)) return;
  fail<MissingSetting>(
      "{} has no {}. Choose an --engine that has it: {}", engine.name(), flag_of(setting),
      listed(engines_where([setting](const Engine& other) { return other.has(setting); }), "or"));
}

void require_row_gaps(const Engine& engine, std::string_view gap) {
  if (offers_row_gaps(engine)) return;
  fail<MissingSetting>(
      "--session {} is not a duration, such as 10 or 5m, and {} has one gap for all rows. "
      "An expression gives each row its own with --engine {}",
      quote(gap), engine.name(), listed(engines_where(offers_row_gaps), "or"));
}

Rules rules_for(const Engine& engine, const Request& request) {
  try {
    return checked_rules(engine, request);
  } catch (const Refusal& refusal) {
    fail_for(refusal, engine, request);
  }
}

JoinRules join_rules_for(const Engine& engine, const Request& request) {
  try {
    return checked_join_rules(engine, request);
  } catch (const Refusal& refusal) {
    fail_for(refusal, engine, request);
  }
}

}  // namespace windowcli
