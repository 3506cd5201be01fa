#include "base/make_as.h"
#include "dataflow/key_shards.h"

namespace windowcli {
namespace {

class ShardFilter final : public Relay {
 public:
  ShardFilter(KeyShard shard, Operator& next) : Relay(next), shard_(shard) {}

  Subscription subscription() const override { return next_.subscription(); }

  void load(const BlockPtr& block, size_t begin, size_t end) override {
    own_rows_.resize(end - begin + 1);
    own_before_.resize(end + 1);
    uint32_t own = 0;
    for (size_t row = begin; row < end; ++row) {
      own_before_[row] = own;
      own_rows_[own] = static_cast<uint32_t>(row);
      const uint64_t hash = key_hash(block->key_codes[row], block->keys[row]);
      own += (hash >> 32) * shard_.count >> 32 == shard_.number ? 1 : 0;
    }
    own_before_[end] = own;
    loaded_ = select_rows(block, {own_rows_.data(), own});
    next_.load(loaded_, 0, own);
  }
  void process(size_t begin, size_t end, Moment watermark) override {
    if (own_before_[begin] < own_before_[end]) next_.process(own_before_[begin], own_before_[end], watermark);
  }
  void unload() override {
    next_.unload();
    loaded_.reset();
  }

 private:
  KeyShard shard_;
  RawVector<uint32_t> own_rows_;
  RawVector<uint32_t> own_before_;  // how many, for each row of the block
  BlockPtr loaded_;
};

}  // namespace

std::unique_ptr<Operator> make_operator(KeyShard shard, Operator& next) {
  return make_as<Operator, ShardFilter>(shard, next);
}

}  // namespace windowcli
