package com.acme;

import java.util.ArrayList;
import java.util.List;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.topology.base.BaseStatefulWindowedBolt;
import org.apache.storm.windowing.TupleWindow;

/** Notes each window, and counts them. */
@SuppressWarnings("NullAway.Init") // Storm fills the fields in.
final class WindowBolt extends BaseStatefulWindowedBolt<KeyValueState<String, Long>> {
  private final Desk desk;
  private transient KeyValueState<String, Long> state;

  WindowBolt(Desk desk) {
    this.desk = desk;
  }

  @Override
  public void initState(KeyValueState<String, Long> state) {
    this.state = state;
  }

  @Override
  public void execute(TupleWindow window) {
    List<String> words = new ArrayList<>();
    window.getIter().forEachRemaining(tuple -> words.add(tuple.getString(0)));
    long number = state.get("windows", 0L) + 1;
    state.put("windows", number);
    desk.note("window " + number + " " + words);
  }
}
