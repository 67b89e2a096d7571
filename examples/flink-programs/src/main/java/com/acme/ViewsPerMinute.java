package com.acme;

import dev.gale.datastream.SpoutSource;
import java.time.ZoneOffset;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;

/** A Storm spout feeds an event-time window in Flink SQL. */
public final class ViewsPerMinute {
  private ViewsPerMinute() {}

  public static void main(String[] args) {
    query(StreamExecutionEnvironment.getExecutionEnvironment()).execute().print();
  }

  static Table query(StreamExecutionEnvironment flink) {
    DataStream<Row> views =
        SpoutSource.of("page-views", new PageViewSpout(), 1)
            .output("views", Types.STRING, Types.LONG)
            .addTo(flink)
            .get("views");

    StreamTableEnvironment sql = StreamTableEnvironment.create(flink);
    sql.getConfig().setLocalTimeZone(ZoneOffset.UTC);
    sql.createTemporaryView(
        "page_views",
        views,
        Schema.newBuilder()
            .columnByExpression("viewed_at", "TO_TIMESTAMP_LTZ(millis, 3)")
            .watermark("viewed_at", "viewed_at - INTERVAL '5' SECOND")
            .build());
    return sql.sqlQuery(
        """
        SELECT window_start, page, COUNT(*) AS total
        FROM TUMBLE(TABLE page_views, DESCRIPTOR(viewed_at), INTERVAL '1' MINUTE)
        GROUP BY window_start, window_end, page
        """);
  }
}
