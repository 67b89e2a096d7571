package dev.gale.flink.control;

import java.io.Serializable;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.util.OutputTag;

/**
 * Names one vertex of a topology's job. Components cannot take the names that Gale uses, since
 * Storm reserves those that start with two underscores.
 */
public record VertexName(String name) implements Serializable {

  /** Where workers start, and where acks, credits and loops leave them. */
  public static final VertexName HEAD = new VertexName("__head");

  /** Where acks, credits and loops arrive. */
  public static final VertexName FEEDBACK = new VertexName("__way-back");

  /** Holds the managed state of all the worker's bolts. */
  public static final VertexName STATE = new VertexName("__state");

  /** Leads out of a topology, into the Flink program around it. */
  public static final VertexName BORDER = new VertexName("__border");

  /** Every Flink record is a frame with the index of the worker that it is for. */
  public static final TypeInformation<Tuple2<Integer, byte[]>> RECORD_TYPE =
      Types.TUPLE(Types.INT, PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO);

  /** The side output that leads to this vertex. */
  public OutputTag<Tuple2<Integer, byte[]>> tag() {
    return new OutputTag<>("to " + name, RECORD_TYPE);
  }

  /** Comes from the user's names alone, so that it is the same in every submission. */
  public String uid() {
    return "gale:" + name;
  }
}
