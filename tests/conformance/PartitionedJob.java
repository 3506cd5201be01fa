import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.eventtime.BoundedOutOfOrdernessWatermarks;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.eventtime.WatermarksWithIdleness;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource.NumberSequenceSplit;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.streaming.api.datastream.DataStreamUtils;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.windowing.WindowFunction;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.util.clock.ManualClock;

/**
 * Runs the case in each folder that it is given, and writes firings.csv there.
 *
 * <p>The watermarks, their timer, idleness and windows are Flink's own. Only the clock that idleness reads is
 * ours: it is stepped through the table's processing times, and waits for the timer at each step. The whole
 * job is one chain on one thread, so it can share static fields.
 */
public final class PartitionedJob {
  private record Row(String partition, long time) {}

  /** What comes at a processing time, and the batch under which its firings are listed. */
  private record Step(double time, String batch, List<Row> rows) {}

  private static final Queue<Step> steps = new ArrayDeque<>();
  private static final List<String> firings = new ArrayList<>();
  private static CompletableFuture<Void> timerHasRun;
  private static ManualClock clock;
  private static String batch;
  private static int partitions;
  private static int probesToWaitFor;

  private static final class Reader implements SourceReader<Long, NumberSequenceSplit> {
    @Override
    public InputStatus pollNext(ReaderOutput<Long> output) {
      if (!timerHasRun.isDone()) {
        return InputStatus.NOTHING_AVAILABLE;
      }
      for (int partition = 0; partition < partitions; partition++) {
        output.createOutputForSplit(String.valueOf(partition));
      }
      Step step = steps.poll();
      if (step == null) {
        batch = "18446744073709551614";
        return InputStatus.END_OF_INPUT;
      }
      clock.advanceTime(Duration.ofNanos(nanos(step.time()) - clock.relativeTimeNanos()));
      batch = step.batch();
      step.rows().forEach(
          row -> output.createOutputForSplit(row.partition()).collect(row.time(), row.time()));
      // One round sees the rows, the next starts to count the quiet time, and a third makes sure of both.
      probesToWaitFor = 3 * (partitions + 1);
      timerHasRun = new CompletableFuture<>();
      return InputStatus.NOTHING_AVAILABLE;
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
      return timerHasRun;
    }

    @Override
    public List<NumberSequenceSplit> snapshotState(long checkpoint) {
      return List.of();
    }

    @Override
    public void start() {}

    @Override
    public void addSplits(List<NumberSequenceSplit> splits) {}

    @Override
    public void notifyNoMoreSplits() {}

    @Override
    public void close() {}
  }

  /** Only its reader matters. */
  private static final class Topic extends NumberSequenceSource {
    Topic() {
      super(0, 0);
    }

    @Override
    public SourceReader<Long, NumberSequenceSplit> createReader(SourceReaderContext context) {
      return new Reader();
    }
  }

  private record Probed(WatermarkGenerator<Long> generator) implements WatermarkGenerator<Long> {
    @Override
    public void onEvent(Long event, long time, WatermarkOutput output) {
      generator.onEvent(event, time, output);
    }

    @Override
    public void onPeriodicEmit(WatermarkOutput output) {
      generator.onPeriodicEmit(output);
      if (--probesToWaitFor == 0) {
        timerHasRun.complete(null);
      }
    }
  }

  private static long nanos(double milliseconds) {
    return Math.round(milliseconds * 1_000_000);
  }

  private static void plan(List<String> lines) {
    TreeMap<Long, List<Row>> batches = new TreeMap<>();
    for (String line : lines.subList(1, lines.size())) {
      String[] cells = line.split(",");
      batches.computeIfAbsent(Long.parseLong(cells[2]), stamp -> new ArrayList<>())
          .add(new Row(cells[0], Long.parseLong(cells[1])));
    }
    for (long time = batches.firstKey(); time <= batches.lastKey(); time++) {
      String next = String.valueOf(batches.ceilingKey(time));
      steps.add(new Step(time, next, batches.getOrDefault(time, List.of())));
      steps.add(new Step(time + 0.5, next, List.of()));
    }
    clock = new ManualClock(nanos(batches.firstKey()));
    timerHasRun = CompletableFuture.completedFuture(null);
    probesToWaitFor = 0;
    firings.clear();
  }

  private static void run(Path folder) throws Exception {
    Duration[] settings = Arrays.stream(Files.readString(folder.resolve("settings.txt")).split(" "))
                              .map(word -> Duration.ofMillis(Long.parseLong(word)))
                              .toArray(Duration[] ::new);
    partitions = (int) settings[0].toMillis();
    Duration size = settings[1];
    Duration lag = settings[2];
    Duration cutoff = settings[3];
    Duration idleTimeout = settings[4];
    plan(Files.readAllLines(folder.resolve("input.csv")));

    WatermarkStrategy<Long> watermarks = context -> {
      WatermarkGenerator<Long> bounded = new BoundedOutOfOrdernessWatermarks<>(lag);
      return new Probed(
          idleTimeout.isZero() ? bounded : new WatermarksWithIdleness<>(bounded, idleTimeout, clock));
    };
    WindowFunction<Long, Long, Integer, TimeWindow> note = (key, window, rows, out) -> {
      int count = 0;
      for (Long unused : rows) {
        count++;
      }
      firings.add(window.getStart() + "," + window.getEnd() + "," + count + "," + batch);
    };
    StreamExecutionEnvironment environment = StreamExecutionEnvironment.createLocalEnvironment(1);
    environment.getConfig().setAutoWatermarkInterval(1);
    DataStreamUtils
        .reinterpretAsKeyedStream(
            environment.fromSource(new Topic(), watermarks, "topic"), time -> 0, Types.INT)
        .window(TumblingEventTimeWindows.of(size))
        .allowedLateness(cutoff)
        .apply(note, Types.LONG);
    environment.execute();
    Files.write(folder.resolve("firings.csv"), firings);
  }

  public static void main(String[] folders) throws Exception {
    for (String folder : folders) {
      run(Path.of(folder));
    }
  }
}
