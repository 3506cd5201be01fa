#pragma once

#include "window/replayer.h"

namespace windowcli {

using MakeReplayer = std::function<std::unique_ptr<Replayer>(PartitionId, Listener&)>;

// Gives each partition a replay of its own. The listener hears them as one, batch by batch.
std::unique_ptr<Replayer> replay_separately(MakeReplayer make_one, Listener& listener);

}  // namespace windowcli
