package com.acme;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.storm.ICredentialsListener;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;

/** Empties the inbox, a tuple for each line, and notes each turn of its life. */
@SuppressWarnings("NullAway.Init") // Storm fills the fields in.
final class InboxSpout extends BaseRichSpout implements ICredentialsListener {
  private final Desk desk;
  private transient SpoutOutputCollector out;

  InboxSpout(Desk desk) {
    this.desk = desk;
  }

  @Override
  public void open(Map<String, Object> conf, TopologyContext context, SpoutOutputCollector out) {
    this.out = out;
    desk.note("opened as %s with mood %s".formatted(context.getStormId(), conf.get("mood")));
    if (conf.get("complaint") instanceof String complaint) {
      out.reportError(new IllegalStateException(complaint));
    }
    if (conf.get("reads") instanceof String file) {
      desk.note("read " + linesOf(Path.of(file)));
    }
  }

  @Override
  public void nextTuple() {
    if (Files.exists(desk.inbox())) {
      List<String> words = linesOf(desk.inbox());
      if (desk.inbox().toFile().delete()) {
        words.forEach(word -> out.emit(new Values(word), word));
      }
    }
  }

  private static List<String> linesOf(Path file) {
    try {
      return Files.readAllLines(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void ack(Object word) {
    desk.note("acked " + word);
  }

  @Override
  public void activate() {
    desk.note("activated");
  }

  @Override
  public void setCredentials(Map<String, String> credentials) {
    desk.note("credentials " + new TreeMap<>(credentials));
  }

  @Override
  public void close() {
    desk.note("closed");
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(new Fields("word"));
  }
}
