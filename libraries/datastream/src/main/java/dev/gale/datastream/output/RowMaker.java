package dev.gale.datastream.output;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.flink.types.RowUtils;
import org.apache.flink.util.OutputTag;

/** Makes one stream's rows, whose fields can be read by name or by position. */
final class RowMaker {
  final OutputTag<Row> tag;
  private final Export export;
  private final Class<?>[] classes;
  private final LinkedHashMap<String, Integer> positions = new LinkedHashMap<>();

  RowMaker(Export export) {
    this.export = export;
    tag = export.tag();
    classes =
        Stream.of(export.type().getFieldTypes())
            .map(TypeInformation::getTypeClass)
            .toArray(Class<?>[]::new);
    for (String field : export.type().getFieldNames()) {
      positions.put(field, positions.size());
    }
  }

  Row rowOf(List<Object> values) {
    if (values.size() != classes.length) {
      throw new IllegalArgumentException(
          "%s declares the fields %s, but a tuple has %d values."
              .formatted(export, positions.keySet(), values.size()));
    }
    Object[] fields = values.toArray(new Object[0]);
    for (int i = 0; i < fields.length; i++) {
      if (fields[i] != null && !classes[i].isInstance(fields[i])) {
        throw new IllegalArgumentException(
            "The field '%s' of %s holds a %s, but its type is given as %s. Correct the type in output()."
                .formatted(
                    export.type().getFieldNames()[i],
                    export,
                    fields[i].getClass().getName(),
                    export.type().getTypeAt(i)));
      }
    }
    return RowUtils.createRowWithNamedPositions(RowKind.INSERT, fields, positions);
  }
}
