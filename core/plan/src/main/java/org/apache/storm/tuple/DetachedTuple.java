package org.apache.storm.tuple;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.task.GeneralTopologyContext;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * A tuple's values and origin without its tree and its worker, so that it can be a value itself.
 * Storm 3 emits late tuples as these. The fields have Storm's names, which serialized ones hold.
 */
public class DetachedTuple implements Tuple, Serializable {
  private static final long serialVersionUID = 1;

  private String srcComponent = "";
  private String srcStream = "";
  private int srcTask;
  private final List<String> fieldNames = new ArrayList<>();
  private final List<Object> values = new ArrayList<>();

  public DetachedTuple(Tuple original) {
    srcComponent = original.getSourceComponent();
    srcStream = original.getSourceStreamId();
    srcTask = original.getSourceTask();
    original.getFields().forEach(fieldNames::add);
    values.addAll(original.getValues());
  }

  /** For Kryo. */
  DetachedTuple() {}

  @Override
  public String getSourceComponent() {
    return srcComponent;
  }

  @Override
  public String getSourceStreamId() {
    return srcStream;
  }

  @Override
  public GlobalStreamId getSourceGlobalStreamId() {
    return Utils.getGlobalStreamId(srcComponent, srcStream);
  }

  @Override
  public int getSourceTask() {
    return srcTask;
  }

  @Override
  public MessageId getMessageId() {
    return MessageId.makeUnanchored();
  }

  @Override
  public GeneralTopologyContext getContext() {
    throw new UnsupportedOperationException("A DetachedTuple belongs to no worker.");
  }

  @Override
  public Fields getFields() {
    return new Fields(fieldNames);
  }

  @Override
  public boolean contains(String field) {
    return fieldNames.contains(field);
  }

  @Override
  public int fieldIndex(String field) {
    int index = fieldNames.indexOf(field);
    return index >= 0 ? index : getFields().fieldIndex(field); // That throws Storm's own error.
  }

  @Override
  public List<Object> select(Fields selector) {
    return getFields().select(selector, values);
  }

  @Override
  public List<Object> getValues() {
    return values;
  }

  @Override
  public int size() {
    return values.size();
  }

  @Override
  public Object getValue(int index) {
    return values.get(index);
  }

  @Override
  public Object getValueByField(String field) {
    return getValue(fieldIndex(field));
  }

  @Override
  public String getString(int index) {
    return (String) getValue(index);
  }

  @Override
  public String getStringByField(String field) {
    return getString(fieldIndex(field));
  }

  @Override
  public Integer getInteger(int index) {
    return (Integer) getValue(index);
  }

  @Override
  public Integer getIntegerByField(String field) {
    return getInteger(fieldIndex(field));
  }

  @Override
  public Long getLong(int index) {
    return (Long) getValue(index);
  }

  @Override
  public Long getLongByField(String field) {
    return getLong(fieldIndex(field));
  }

  @Override
  public Boolean getBoolean(int index) {
    return (Boolean) getValue(index);
  }

  @Override
  public Boolean getBooleanByField(String field) {
    return getBoolean(fieldIndex(field));
  }

  @Override
  public Short getShort(int index) {
    return (Short) getValue(index);
  }

  @Override
  public Short getShortByField(String field) {
    return getShort(fieldIndex(field));
  }

  @Override
  public Byte getByte(int index) {
    return (Byte) getValue(index);
  }

  @Override
  public Byte getByteByField(String field) {
    return getByte(fieldIndex(field));
  }

  @Override
  public Double getDouble(int index) {
    return (Double) getValue(index);
  }

  @Override
  public Double getDoubleByField(String field) {
    return getDouble(fieldIndex(field));
  }

  @Override
  public Float getFloat(int index) {
    return (Float) getValue(index);
  }

  @Override
  public Float getFloatByField(String field) {
    return getFloat(fieldIndex(field));
  }

  @Override
  public byte[] getBinary(int index) {
    return (byte[]) getValue(index);
  }

  @Override
  public byte[] getBinaryByField(String field) {
    return getBinary(fieldIndex(field));
  }

  private List<Object> parts() {
    return List.of(srcComponent, srcTask, srcStream, fieldNames, values);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof DetachedTuple tuple && parts().equals(tuple.parts());
  }

  @Override
  public int hashCode() {
    return parts().hashCode();
  }

  @Override
  public String toString() {
    return "source: %s:%d, stream: %s, fields: %s, %s"
        .formatted(srcComponent, srcTask, srcStream, fieldNames, values);
  }
}
