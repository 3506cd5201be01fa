# What keeps the build from clean short. docs/performance.md has the figures.
set(hot_flags -O2 -ftree-vectorize)
set(cold_flags -Og)
set(collector_flags "")

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # These passes are a quarter of the hot unit's time, and gain the benchmark a few percent at most.
  list(APPEND hot_flags -fno-cprop-registers -fno-crossjumping -fno-cse-follow-jumps -fno-devirtualize-speculatively
       -fno-dse -fno-gcse -fno-inline-functions -fno-ipa-cp -fno-ipa-icf -fno-ipa-modref -fno-ipa-pure-const
       -fno-ipa-reference -fno-ipa-sra -fno-isolate-erroneous-paths-dereference -fno-optimize-strlen
       -fno-partial-inlining -fno-rerun-cse-after-loop -fno-schedule-insns2 -fno-ssa-backprop -fno-tree-pta
       -fno-tree-sink -fno-tree-slp-vectorize -fno-tree-slsr -fno-tree-tail-merge)
  # Likewise an eighth of the cold unit's, most of whose functions are a line of the standard library.
  list(APPEND cold_flags -fno-combine-stack-adjustments -fno-compare-elim -fno-cprop-registers -fno-dce
       -fno-forward-propagate -fno-ipa-profile -fno-ipa-pure-const -fno-ipa-reference -fno-reorder-blocks
       -fno-shrink-wrap -fno-split-wide-types -fno-thread-jumps -fno-tree-copy-prop -fno-tree-fre
       --param=ira-max-conflict-table-size=0)
  # g++ collects its garbage from 128 MiB on, however large the machine is, and that is an eighth of its time.
  cmake_host_system_information(RESULT memory_mib QUERY TOTAL_PHYSICAL_MEMORY)
  if(memory_mib GREATER 12000)
    set(collector_flags --param=ggc-min-heapsize=4000000)
  endif()
endif()
